#include <gtest/gtest.h>

#include "analysis/indices.h"
#include "ir/builder.h"

namespace weft::test {
namespace {

using analysis::Affine;
using analysis::Indices;
using ir::Op;
using ir::Value;

class Analysis : public testing::Test, public ir::Builder {
 protected:
  Value plus(Value a, std::int64_t b) { return add(a, integer(b)); }
  Value times(Value a, std::int64_t b) { return mul(a, integer(b)); }
  Value store_at(Value index) {
    store(result, index, number(f64, 1));
    return kernel.size() - 1;
  }

  Value n = param({.bounded = true, .low = 1, .high = 1000});
  Value i = axis(n);
  Value j = axis(n);
  std::uint32_t data = buffer(i64, false);
  std::uint32_t result = buffer(f64, true);
};

TEST_F(Analysis, GivesEqualSubscriptsOneForm) {
  const Value a = plus(times(add(i, j), 4), 7);
  const Value b = sub(op(Op::shl, plus(j, 1), integer(2)), op(Op::neg, mul(integer(4), i)));
  const Value first = plus(load(data, plus(i, 1)), 5);
  const Value second = load(data, plus(i, 1));
  const Value other = load(data, plus(i, 2));

  const Indices indices(kernel);
  EXPECT_EQ(indices.difference(a, b), 3);
  EXPECT_EQ(indices.difference(first, second), 5);
  EXPECT_EQ(indices.difference(first, other), std::nullopt);
  EXPECT_EQ(indices.difference(a, i), std::nullopt);
}

TEST_F(Analysis, FindsStridesAlongLoopsAndAxes) {
  const Value position = var(integer(0));
  const Value k = begin_for(n);
  const Value window = add(i, times(add(j, k), 100));
  const Value row = add(i, mul(k, n));
  const Value carried = read(position);
  write(position, load(data, window));
  end();

  const Indices indices(kernel);
  const analysis::LoopStrides steps = indices.strides_in(k);
  EXPECT_EQ(steps[window].step, 100);
  EXPECT_EQ(steps[row], analysis::Stride::by(std::nullopt));
  EXPECT_TRUE(steps[carried].varying());
  EXPECT_TRUE(steps[i].uniform());
  EXPECT_TRUE(indices.slides_along(k, 1));
  EXPECT_FALSE(indices.slides_along(k, 0));
  EXPECT_EQ(indices.sources(row), (analysis::Sources{.axes = 1}));
  EXPECT_EQ(indices.sources(carried), (analysis::Sources{.axes = 3, .memory = true}));
}

TEST_F(Analysis, UsesOnlyTheConditionsThatEncloseAPoint) {
  const Value before = store_at(i);
  begin_if(op(Op::lt, plus(j, 2), i));
  const Value taken = store_at(i);
  begin_else();
  const Value other = store_at(i);
  end();
  const Value after = store_at(i);

  const Indices indices(kernel);
  const Affine is_ahead = Affine::of(i).minus(Affine::of(j)).plus(-3);
  const Affine is_behind = is_ahead.times(-1).plus(-1);
  for (const Value at : {before, taken, other, after}) {
    EXPECT_EQ(indices.holds_at(at, is_ahead), at == taken);
    EXPECT_EQ(indices.holds_at(at, is_behind), at == other);
  }
  EXPECT_FALSE(indices.holds_at(taken, is_ahead.plus(-1)));
}

TEST_F(Analysis, TellsWhichAccessesOfALoopCanMeet) {
  const Value start = mul(i, n);
  const Value k = begin_for(integer(10));
  const Value even = store_at(add(start, times(k, 2)));
  const Value odd = store_at(add(plus(times(k, 2), 3), start));
  const Value next_even = store_at(add(start, times(plus(k, 1), 2)));
  const Value beyond = store_at(add(start, plus(k, 19)));
  const Value touching = store_at(add(start, plus(k, 18)));
  const Value anywhere = store_at(load(data, k));
  end();

  const Indices indices(kernel);
  EXPECT_FALSE(indices.may_overlap(even, odd, k));
  EXPECT_TRUE(indices.may_overlap(even, next_even, k));
  EXPECT_FALSE(indices.may_overlap(even, beyond, k));
  EXPECT_TRUE(indices.may_overlap(even, touching, k));
  EXPECT_TRUE(indices.may_overlap(even, anywhere, k));
}

}  // namespace
}  // namespace weft::test
