// Masked selections, as `x(mask)` makes them inside a kernel.
#include "sample.h"

namespace weft::test {
namespace {

/// Each element has a column of `rows` values, and selects those that are above a threshold.
class Selections : public testing::Test, public Sample {
 protected:
  static constexpr std::int64_t columns = 37;

  struct List {
    Value positions;
    Value length;
  };

  void make_columns(std::int64_t count) {
    rows = count;
    first_ = times(elements(columns), static_cast<double>(rows));
    table_ = data(f64, rows * columns);
  }

  Value at(Value position) { return load(table_, add(first_, position)); }
  Value selected(const List& list, Value rank) { return at(load_local(list.positions, rank)); }

  List above(double threshold) {
    const Value positions = local(i64, integer(rows));
    const Value next = var(integer(0));
    const Value position = begin_for(integer(rows));
    const Value chosen = op(Op::lt, number(f64, threshold), at(position));
    const Value rank = read(next);
    begin_if(chosen);
    store_local(positions, rank, position);
    end();
    write(next, add(rank, cast(chosen, i64)));
    end();
    return {positions, read(next)};
  }

  template <class F>
  Value folded(Op combine, const List& list, F term) {
    const Value rank = begin_reduce(combine, list.length);
    return yield(term(selected(list, rank), rank));
  }
  Value sum(const List& list) {
    return folded(Op::add, list, [](Value x, Value) { return x; });
  }

  static std::int64_t lists_in(const Kernel& code) {
    return std::ranges::count_if(
        code.insts, [](const ir::Inst& inst) { return inst.op == Op::local && inst.type == i64; });
  }

  std::int64_t rows = 0;

 private:
  Value first_ = ir::no_value;
  std::uint32_t table_ = 0;
};

TEST_F(Selections, IndependentSumsShareOneLoopAndNeedNoList) {
  make_columns(64);
  const List list = above(9);
  const Value ranked = folded(Op::add, list, [&](Value x, Value rank) { return mul(x, cast(rank, f64)); });
  const Value largest = folded(Op::max, above(9), [](Value x, Value) { return x; });
  output(add(add(ranked, largest), sum(list)));
  const Kernel result = optimised();
  EXPECT_EQ(lists_in(result), 0);
  EXPECT_EQ(count(result, Op::for_), 2);
}

TEST_F(Selections, ASumThatNeedsAnotherWaitsForIt) {
  make_columns(64);
  const List list = above(9);
  const Value mean = div(sum(list), cast(list.length, f64));
  output(folded(Op::add, list, [&](Value x, Value) { return op(Op::abs, sub(x, mean)); }));
  const Kernel result = optimised();
  EXPECT_EQ(lists_in(result), 0);
  EXPECT_EQ(count(result, Op::for_), 3);
}

TEST_F(Selections, DifferentMasksStayApart) {
  make_columns(40);
  const Value many = sum(above(2));
  output(sub(many, sum(above(15))));
  const Kernel result = optimised();
  EXPECT_EQ(lists_in(result), 0);
  EXPECT_EQ(count(result, Op::for_), 4);
}

TEST_F(Selections, TheFirstAndLastNeedNoList) {
  make_columns(40);
  const List list = above(15);
  const Value span = var(number(f64, 0));
  begin_if(op(Op::lt, integer(0), list.length));
  write(span, sub(selected(list, plus(list.length, -1)), times(selected(list, integer(0)), 3)));
  end();
  output(read(span));
  EXPECT_EQ(lists_in(optimised()), 0);
}

TEST_F(Selections, ALoopUnderAMaskStopsAndFailsWhereItDid) {
  make_columns(40);
  const List list = above(5);
  const Value total = var(number(f64, 0));
  const Value rank = begin_for(list.length);
  const Value x = selected(list, rank);
  exit(rank, op(Op::lt, number(f64, 14.5), x));
  checked(rank, integer(12));
  write(total, add(read(total), x));
  end();
  output(read(total));
  EXPECT_EQ(lists_in(optimised()), 0);
}

TEST_F(Selections, ALongSumKeepsItsListAndItsOrder) {
  make_columns(300);
  output(sum(above(3)));
  EXPECT_EQ(lists_in(optimised()), 1);
}

TEST_F(Selections, TheLoopThatMakesAListIsNotUnrolled) {
  make_columns(16);
  const List list = above(3);
  output(selected(list, div(list.length, integer(2))));
  EXPECT_EQ(count(optimised(), Op::store_local), 1);
}

}  // namespace
}  // namespace weft::test
