// Other spellings of one computation reach the same code. Each sample is also compared with the interpreter.
#include <cmath>

#include "ir/sample.h"
#include "passes/speculate_whole_loads.h"
#include "support/kernels.h"

namespace weft::test {
namespace {

Value whole_input(Sample& s, DType type) { return s.cast(s.cast(s.input(f64), i8), type); }

TEST(Split, StartsAnywhereInARow) {
  for (const std::int64_t first : {0, 1, 16, 17, 40, 51}) {
    for (const std::int64_t count : {5, 34, 70}) {
      for (const bool baked : {false, true}) {
        Sample s;
        const Value k = s.add(s.elements(count), baked ? s.integer(first) : s.bounded(first, 0));
        const Value n = baked ? s.integer(17) : s.bounded(17);
        s.output(s.add(s.times(s.div(k, n), 100), s.op(Op::rem, k, n)));
        const Kernel kernel = s.optimised();
        EXPECT_TRUE(kernel.domain.size() == 2 || (baked && count < 17)) << first << " " << count;
      }
    }
  }
}

TEST(Split, LeavesThePaddingOutOfTheFailingElementsNumber) {
  for (const std::int64_t first : {3, 20}) {
    Sample s;
    const Value k = s.add(s.elements(2000), s.bounded(first));
    s.checked(s.add(s.div(s.div(k, s.integer(17)), s.integer(5)), s.op(Op::rem, k, s.integer(17))),
              s.integer(19));
    const Kernel kernel = s.optimised();
    EXPECT_EQ(kernel.domain.size(), 3);
    EXPECT_NE(kernel.padding, ir::no_value);
  }
}

TEST(Split, RecoversThreeAxesAndACeiling) {
  Sample s;
  const Value k = s.elements(20 * 3 * 4);
  const Value page = s.cast(s.op(Op::ceil, s.div(s.cast(s.plus(k, 1), f64), s.number(f64, 60))), i64);
  const Value column = s.op(Op::rem, s.div(k, s.integer(20)), s.integer(3));
  s.output(s.add(s.add(s.times(page, 1000), s.times(column, 100)), s.op(Op::rem, k, s.integer(20))));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(kernel.domain.size(), 3);
  EXPECT_EQ(count(kernel, Op::div) + count(kernel, Op::rem) + count(kernel, Op::if_), 0) << to_string(kernel);
}

/// Sums a var that moves by `step` while it passes a test, which comes first or last in each step.
Kernel counting_loop(DType type, Op comparison, int step, bool tests_first) {
  Sample s;
  s.elements(60);
  const Value start = whole_input(s, type);
  const Value limit = s.cast(s.op(Op::rem, s.times(whole_input(s, i64), 7), s.integer(13)), type);
  const Value k = s.var(start);
  const Value total = s.var(s.number(f64, 0));
  const Value loop = s.begin_loop();
  const Value now = s.read(k);
  const Value stops =
      s.op(Op::bit_not, step > 0 ? s.op(comparison, now, limit) : s.op(comparison, limit, now));
  if (tests_first) s.exit(loop, stops);
  s.write(total, s.add(s.times(s.read(total), 1.5), s.cast(now, f64)));
  s.write(k, s.plus(now, step));
  if (!tests_first) s.exit(loop, stops);
  s.end();
  s.output(s.read(total));
  s.output(s.read(k));
  return s.optimised();
}

TEST(Inductions, TurnWhileIntoFor) {
  for (const DType type : {i32, i64, f64}) {
    for (const Op comparison : {Op::lt, Op::le}) {
      for (const int step : {1, 3, -1, -4}) {
        for (const bool tests_first : {true, false}) {
          const Kernel kernel = counting_loop(type, comparison, step, tests_first);
          EXPECT_EQ(count(kernel, Op::loop), 0) << to_string(kernel);
          if (tests_first) {
            EXPECT_EQ(count(kernel, Op::exit), 0);
          }
        }
      }
    }
  }
}

TEST(Inductions, FollowAnIndexThroughNestedLoops) {
  for (const std::int64_t length : {8, 50}) {
    Sample s;
    s.elements(5);
    const std::uint32_t table = s.data(f64, 20 * length);
    const Value position = s.var(s.number(f64, 0));
    const Value total = s.var(s.input(f64));
    s.begin_for(s.integer(20));
    s.begin_for(s.integer(length));
    const Value subscript = s.checked(s.cast(s.read(position), i64), s.integer(20 * length));
    s.write(total, s.add(s.read(total), s.load(table, subscript)));
    s.write(position, s.plus(s.read(position), 1));
    s.end();
    s.end();
    s.output(s.add(s.read(total), s.read(position)));
    const Kernel kernel = s.optimised();
    EXPECT_EQ(count(kernel, Op::check), 0);
    EXPECT_EQ(count(kernel, Op::var), 1) << to_string(kernel);
  }
}

TEST(Inductions, LeaveAVarThatMayWrap) {
  Sample s;
  s.elements(20);
  const Value k = s.var(s.number(i8, 100));
  const Value limit = s.op(Op::max, s.cast(s.times(s.input(f64), 9), i8), s.number(i8, 101));
  const Value loop = s.begin_loop();
  s.exit(loop, s.op(Op::lt, s.read(k), s.number(i8, -100)));
  s.exit(loop, s.op(Op::lt, limit, s.read(k)));
  s.write(k, s.plus(s.read(k), 3));
  s.end();
  s.output(s.read(k));
  EXPECT_EQ(count(s.optimised(), Op::loop), 1);
}

TEST(Inductions, KeepAStartOfMinusZero) {
  Sample s;
  s.elements(20);
  const Value k = s.var(s.times(s.cast(s.op(Op::lt, s.input(f64), s.number(f64, 5)), f64), -1));
  const Value total = s.var(s.number(f64, 0));
  s.begin_for(s.op(Op::rem, s.bounded(3), s.integer(1000)));
  s.write(total, s.add(s.read(total), s.op(Op::copysign, s.number(f64, 1), s.read(k))));
  s.write(k, s.plus(s.read(k), 1));
  s.end();
  s.output(s.read(total));
  EXPECT_EQ(count(s.optimised(), Op::var), 1);
}

TEST(Flags, BecomeExits) {
  for (const DType type : {boolean, f64}) {
    Sample s;
    s.elements(30);
    const Value x = s.var(s.input(f64));
    const Value done = s.var(s.number(type, 0));
    const Value loop = s.begin_loop();
    s.exit(loop, s.cast(s.read(done), boolean));
    s.begin_if(s.op(Op::lt, s.number(f64, 100), s.read(x)));
    s.write(done, s.number(type, 1));
    s.begin_else();
    s.write(x, s.times(s.read(x), 1.7));
    s.end();
    s.end();
    s.output(s.read(x));
    const Kernel kernel = s.optimised();
    EXPECT_EQ(count(kernel, Op::select) + count(kernel, Op::if_), 0) << to_string(kernel);
    EXPECT_EQ(count(kernel, Op::var), 1);
  }
}

TEST(Branches, BecomeSelectsIfTheyOnlyCompute) {
  Sample s;
  s.elements(30);
  const Value x = s.input(f64);
  const Value y = s.var(x);
  const Value rest = s.begin_block();
  s.begin_if(s.op(Op::lt, x, s.number(f64, 4)));
  s.write(y, s.times(x, 3));
  s.exit(rest, s.truth(true));
  s.end();
  s.exit(rest, s.op(Op::lt, s.number(f64, 9), x));
  s.write(y, s.plus(s.read(y), 2));
  s.end();
  s.output(s.read(y));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::if_) + count(kernel, Op::block) + count(kernel, Op::var), 0)
      << to_string(kernel);
}

TEST(Branches, StayAroundALoadThatOneSideMakes) {
  for (const bool both_sides : {false, true}) {
    Sample s;
    const Value i = s.elements(30);
    const std::uint32_t table = s.data(f64, both_sides ? 30 : 10);
    const Value y = s.var(s.number(f64, 0));
    s.begin_if(s.op(Op::lt, i, s.integer(10)));
    s.write(y, s.load(table, i));
    s.begin_else();
    s.write(y, both_sides ? s.times(s.load(table, i), 2) : s.number(f64, 1));
    s.end();
    s.output(s.read(y));
    EXPECT_EQ(count(s.optimised(), Op::if_), both_sides ? 0 : 1);
  }
}

TEST(Branches, ThatClampNeedNoCheck) {
  Sample s;
  s.elements(30);
  const Value k = s.var(s.plus(whole_input(s, i64), -4));
  s.begin_if(s.op(Op::lt, s.read(k), s.integer(0)));
  s.write(k, s.integer(0));
  s.begin_else();
  s.begin_if(s.op(Op::le, s.integer(8), s.read(k)));
  s.write(k, s.integer(7));
  s.end();
  s.end();
  s.output(s.checked(s.read(k), s.integer(8)));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::check) + count(kernel, Op::select), 0) << to_string(kernel);
}

TEST(CheckLoops, FailAtTheSameStepWithNoLoop) {
  for (const int step : {1, 3, -2}) {
    for (const int extent : {9, 40, 1000}) {
      Sample s;
      s.elements(25);
      const Value first = s.plus(whole_input(s, i64), extent == 1000 ? 100 : 0);
      const Value k = s.begin_for(s.plus(whole_input(s, i64), -2));
      s.checked(s.add(first, s.times(k, step)), s.bounded(extent));
      s.checked(s.add(first, k), s.bounded(extent + 2));
      s.end();
      EXPECT_EQ(count(s.optimised(), Op::for_), 0);
    }
  }
}

TEST(Magnitudes, CompareAsTheirRootsDo) {
  constexpr double inf = std::numeric_limits<double>::infinity();
  const std::vector parts{0.0,   3.0, -4.0,     std::nextafter(4.0, 5), std::nextafter(4.0, 3), 5.0, 1e-200,
                          1e200, inf, inf - inf};
  const std::int64_t n = std::ssize(parts);
  for (const double limit : {5.0, 1e-200, 1e200, inf, -1.0}) {
    for (const bool root_first : {true, false}) {
      Program program;
      ir::Builder b;
      const std::uint32_t table = b.buffer(f64, false);
      const Value i = b.axis(b.integer(n));
      const Value j = b.axis(b.integer(n));
      const Value root = b.op(Op::hypot, b.load(table, i), b.load(table, j));
      const Value bound = b.number(f64, limit);
      const Value holds = root_first ? b.op(Op::le, root, bound) : b.op(Op::lt, bound, root);
      b.store(b.buffer(boolean, true), b.add(i, b.mul(j, b.integer(n))), holds);
      program.kernel = b.kernel;
      program.buffers = {{}, std::vector<ir::Bits>(n * n)};
      for (const double part : parts) program.buffers[0].push_back(ir::to_bits(part));
      EXPECT_TRUE(agrees_with_reference(optimised_interpreter(), program));
      EXPECT_EQ(count(passes::optimize(b.kernel).kernel, Op::if_), limit == 5 ? 1 : 0);
    }
  }
}

/// Element i gives i + offset as a subscript, and the offset's reciprocal.
TEST(Speculation, GivesWayToAnOffsetThatIsNoSmallWholeNumber) {
  for (const double offset : {2.0, -0.0, 1e-30, 0.5, 0x1p40}) {
    TestKernel k;
    const Value i = k.axis(k.integer(3));
    const Value loaded = k.load(k.input(std::vector{offset}), k.integer(0));
    const Value sum = k.add(k.cast(k.add(i, k.integer(1)), f64), loaded);
    const Value subscript = k.cast(sum, i64);
    k.emit(Op::check, boolean, {k.op(Op::eq, k.cast(subscript, f64), sum)}, 7);
    const std::uint32_t subscripts = k.output<std::int64_t>(3);
    const std::uint32_t reciprocals = k.output<double>(3);
    k.store(subscripts, i, subscript);
    k.store(reciprocals, i, k.div(k.number(f64, 1), loaded));
    ASSERT_TRUE(passes::suits_speculation(k.kernel));

    const std::optional<runtime::Failure> failure = k.launch();
    ASSERT_EQ(failure.has_value(), offset == 0.5);
    if (failure) {
      EXPECT_EQ(failure->check, 7);
      continue;
    }
    EXPECT_EQ(k.contents<std::int64_t>(subscripts)[2], static_cast<std::int64_t>(3 + offset));
    EXPECT_EQ(k.contents<double>(reciprocals)[2], 1 / offset);
  }
}

}  // namespace
}  // namespace weft::test
