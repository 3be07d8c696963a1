// Merging variables after branches, blocks and loops, for a toy language.
#include <gtest/gtest.h>

#include "array/trace.h"
#include "support/arrays.h"
#include "toy_language.h"

namespace weft::test::toy {
namespace {

using frontend::Merge;
using frontend::Path;
using frontend::RegionKey;
using testing::ElementsAre;

RegionKey key(std::uint64_t number) { return {.role = number}; }

Path arriving(const std::function<Values()>& make_values) {
  return [make_values](Merge& merge) { merge.arrive(make_values()); };
}

/// The variables after a region that some path gets through.
Values after(const std::optional<Values>& variables) {
  if (!variables) throw std::logic_error("no path got through the region");
  return *variables;
}

/// Runs a function for the i64 elements 0 to 3.
std::vector<double> for_four(const std::function<Array(Tracer&, const Array&)>& f) {
  return values(arrayfun(
      [&](const Array& k) {
        Tracer tracer;
        return cast(f(tracer, k), f64);
      },
      iota(4)));
}

/// The number in whichever case of a variant holds.
Array selected_number(const Value& value) {
  const frontend::Variant& variant = object(value).variant;
  detail::NodePtr sum = Array(0.0).node();
  for (const frontend::Case& each : variant.cases)
    sum = select(Array(variant.tag) == each.number, cast(numbers(each.value), f64), Array(sum)).node();
  return Array(sum);
}

TEST(Branch, LeavesAnUnchangedVariableAsItWasAfterOneTrace) {
  int traces = 0;
  const auto f = [&](Tracer& tracer, const Array& k) {
    const Values entry{array(k * 2), word("same")};
    const Path path = arriving([&] { return ++traces, Values{entry[0], word("same")}; });
    const Values out = after(tracer.flow.branch(key(0), entry, k > 1, path, path));
    EXPECT_EQ(out[0].object, entry[0].object);
    EXPECT_EQ(object(out[1]).word, "same");
    return numbers(out[0]);
  };
  EXPECT_THAT(for_four(f), ElementsAre(0, 2, 4, 6));
  EXPECT_EQ(traces, 2);
}

TEST(Branch, GivesEachElementTheLengthOfItsOwnPath) {
  const auto f = [](Tracer& tracer, const Array& k) {
    const Values out = after(tracer.flow.branch(key(0), {Value()}, k > 1,
                                                arriving([&] { return Values{array(iota(k) + 1)}; }),
                                                arriving([&] { return Values{array(k + 7)}; })));
    return 100 * numel(numbers(out[0])) + sum(numbers(out[0]));
  };
  EXPECT_THAT(for_four(f), ElementsAre(107, 108, 203, 306));
}

TEST(Branch, KeepsTypesApartInAVariant) {
  const auto f = [](Tracer& tracer, const Array& k) {
    const Values out = after(tracer.flow.branch(key(0), {Value()}, k > 1,
                                                arriving([&] { return Values{array(cast(k, f64) / 4)}; }),
                                                arriving([&] { return Values{array(k - 5)}; })));
    EXPECT_EQ(object(out[0]).variant.cases.size(), 2);
    return selected_number(out[0]);
  };
  EXPECT_THAT(for_four(f), ElementsAre(-5, -4, 0.5, 0.75));
}

TEST(Branch, SaysWhereAVariableIsSet) {
  const auto f = [](Tracer& tracer, const Array& k) {
    const Values out =
        after(tracer.flow.branch(key(0), {Value()}, k > 1, arriving([&] { return Values{array(k * 10)}; }),
                                 arriving([] { return Values{Value()}; })));
    return select(Array(out[0].is_set), numbers(out[0]), -1);
  };
  EXPECT_THAT(for_four(f), ElementsAre(-1, -1, 20, 30));
}

TEST(Branch, MergesARecordPartByPart) {
  const auto f = [](Tracer& tracer, const Array& k) {
    const auto path = [&](int factor, const char* text) {
      return arriving(
          [&k, factor, text] { return Values{tuple({array(k * factor), word("same"), word(text)})}; });
    };
    const Values out = after(tracer.flow.branch(key(0), {Value()}, k > 1, path(3, "one"), path(5, "other")));
    const Values& parts = object(out[0]).parts;
    EXPECT_EQ(parts[1].kind, Kind::opaque);
    EXPECT_EQ(parts[2].kind, Kind::conflict);
    return numbers(parts[0]);
  };
  EXPECT_THAT(for_four(f), ElementsAre(0, 5, 6, 9));
}

TEST(Block, IsLeftFromInsideABranch) {
  const auto f = [](Tracer& tracer, const Array& k) {
    const auto body = [&](Merge& end) {
      const auto jump = [&](Merge&) {
        end.arrive({array(-k)});
        end.leave();
      };
      EXPECT_TRUE(tracer.flow.branch(key(1), {}, k > 1, jump, arriving([] { return Values{}; })));
      end.arrive({array(k + 10)});
    };
    return numbers(after(tracer.flow.block(key(0), {Value()}, body))[0]);
  };
  EXPECT_THAT(for_four(f), ElementsAre(10, 11, -2, -3));
}

TEST(Loop, FindsAChangeThatTakesSeveralIterationsToSpread) {
  const auto f = [](Tracer& tracer, const Array& k) {
    const Value zero = array(std::int64_t{0});
    const auto shift = [](Merge& merge, const Values& x) { merge.arrive({x[1], x[2], array(iota(2) + 4)}); };
    const Values out = after(tracer.flow.loop(key(0), {zero, zero, zero}, {k, shift}));
    return 10 * numel(numbers(out[0])) + sum(numbers(out[0])) + 100 * sum(numbers(out[1]));
  };
  EXPECT_THAT(for_four(f), ElementsAre(10, 10, 910, 929));
}

TEST(Loop, DropsTheInitialTypeOnlyIfItIsSureToRun) {
  for (const bool runs : {false, true}) {
    const auto f = [&](Tracer& tracer, const Array& k) {
      const auto body = [](Merge& merge, const Values&) { merge.arrive({array(merge.counter())}); };
      const Values out = after(tracer.flow.loop(key(0), {array(0.5)}, {k + 1, body, [&] { return runs; }}));
      EXPECT_EQ(out[0].kind, runs ? Kind::array : Kind::variant);
      return runs ? numbers(out[0]) : selected_number(out[0]);
    };
    EXPECT_THAT(for_four(f), ElementsAre(0, 1, 2, 3));
  }
}

TEST(Loop, RefusesARecordThatWrapsItself) {
  const auto f = [](Tracer& tracer, const Array& k) {
    const auto wrap = [](Merge& merge, const Values& x) { merge.arrive({tuple(x)}); };
    (void)tracer.flow.loop(key(0), {array(k)}, {k, wrap});
    return k;
  };
  EXPECT_REFUSED(for_four(f), unsupported, "nested more deeply in each iteration");
}

// The variables are a count, a constant that only the innermost loop sets, and a variant with a constant
// case.
TEST(Loop, NestingDoesNotMultiplyTheTraces) {
  constexpr int depth = 12;
  int traces = 0;
  const auto f = [&](Tracer& tracer, const Array& k) {
    const std::function<Values(int, const Values&)> nest = [&](int level, const Values& x) -> Values {
      if (level == depth) return ++traces, Values{array(numbers(x[0]) + 1), word("set"), word("case")};
      const auto body = [&](Merge& merge, const Values& top) { merge.arrive(nest(level + 1, top)); };
      return after(tracer.flow.loop(key(static_cast<std::uint64_t>(level)), x, {minimum(k, 2), body}));
    };
    return numbers(nest(0, {array(k), Value(), array(k)})[0]);
  };
  EXPECT_THAT(for_four(f), ElementsAre(0, 2, 4098, 4099));
  EXPECT_LE(traces, 3 * depth);
}

TEST(InPlace, OneLocalArrayServesALoopAndTheBranchInIt) {
  const auto f = [](Tracer& tracer, const Array& k) {
    const Value start = tracer.assigned(array(zeros({5}, i64)), std::int64_t{4}, k);
    const auto body = [&](Merge& merge, const Values& x) {
      const Array j = merge.counter();
      merge.arrive(after(tracer.flow.branch(
          key(1), x, j != 1, arriving([&] { return Values{tracer.assigned(x[0], j, j + 10)}; }),
          arriving([&] { return x; }))));
    };
    const Values out = after(tracer.flow.loop(key(0), {start}, {k, body}));
    EXPECT_EQ(std::ranges::count(detail::Trace::current()->kernel.insts, ir::Op::local, &ir::Inst::op), 1);
    return 100 * sum(numbers(out[0])) + sum(numbers(start));
  };
  EXPECT_THAT(for_four(f), ElementsAre(0, 1101, 1202, 2503));
}

// The jump is traced before the write, but runs after the writes of earlier iterations.
TEST(InPlace, AJumpOutOfALoopCountsTheWritesThatFollowIt) {
  const auto f = [](Tracer& tracer, const Array& k) {
    const Value start = tracer.assigned(array(zeros({5}, i64)), std::int64_t{4}, k);
    const auto function = [&](Merge& end) {
      const auto body = [&](Merge& merge, const Values& x) {
        const Array j = numbers(x[1]);
        const auto jump = [&](Merge&) {
          end.arrive({});
          end.leave();
        };
        (void)tracer.flow.branch(key(2), {}, j >= k, jump, arriving([] { return Values{}; }));
        merge.arrive({tracer.assigned(x[0], j, j + 10), array(j + 1)});
      };
      EXPECT_FALSE(tracer.flow.loop(key(1), {start, array(k * 0)}, {std::nullopt, body}));
    };
    EXPECT_TRUE(tracer.flow.block(key(0), {}, function));
    return sum(numbers(tracer.assigned(start, std::int64_t{3}, std::int64_t{100})));
  };
  EXPECT_THAT(for_four(f), ElementsAre(100, 101, 102, 103));
}

}  // namespace
}  // namespace weft::test::toy
