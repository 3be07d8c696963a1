#include "analysis/local_sizes.h"
#include "sample.h"

namespace weft::test {
namespace {

TEST(Simplify, FoldsConstantsButNotMathFunctions) {
  Sample s;
  s.elements(3);
  s.output(s.op(Op::exp, s.op(Op::sqrt, s.plus(s.number(f64, 1), 2))));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::sqrt) + count(kernel, Op::add), 0);
  EXPECT_EQ(count(kernel, Op::exp), 1);
}

TEST(Simplify, UsesOnlyExactFloatIdentities) {
  Sample s;
  s.elements(3);
  const Value x = s.input(f64);
  s.output(s.div(s.times(x, 1), s.number(f64, 8)));
  s.output(s.div(x, s.number(f64, 3)));
  s.output(s.plus(x, 0));
  s.output(s.times(x, 0));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::div), 1);
  EXPECT_EQ(count(kernel, Op::mul), 2);
  EXPECT_EQ(count(kernel, Op::add), 1);
}

TEST(Simplify, SharesLoadsUnlessTheBufferIsWritten) {
  Sample s;
  const Value i = s.elements(3);
  const std::uint32_t source = s.data(f32, 3);
  const std::uint32_t target = s.data(f32, 3, true);
  for (int twice = 0; twice < 2; ++twice) s.store(target, i, s.add(s.load(source, i), s.load(target, i)));
  EXPECT_EQ(count(s.optimised(), Op::load), 3);
}

TEST(Simplify, SettlesBranchesAndForwardsVars) {
  Sample s;
  const Value i = s.elements(5);
  const Value var = s.var(s.input(f32));
  s.begin_if(s.op(Op::lt, i, s.integer(5)));
  s.write(var, s.times(s.read(var), 3));
  s.begin_else();
  s.write(var, s.op(Op::sqrt, s.read(var)));
  s.end();
  s.output(s.read(var));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::if_) + count(kernel, Op::var) + count(kernel, Op::sqrt), 0);
}

TEST(Simplify, FindsTheLengthOfARangeAroundAnUnknownCentre) {
  Sample s;
  s.elements(3);
  const Value r = s.input(i64);
  s.output(s.sub(s.plus(r, 8), s.plus(r, -7)));
  EXPECT_EQ(count(s.optimised(), Op::load), 0);
}

TEST(Simplify, DropsChecksThatLoopsAndBranchesProve) {
  Sample s;
  const Value n = s.bounded(9);
  const Value i = s.elements(n, 9);
  const std::uint32_t x = s.data(f64, 9);
  const Value total = s.var(s.number(f64, 0));
  s.begin_if(s.op(Op::bit_and, s.op(Op::lt, s.integer(0), i), s.op(Op::lt, i, s.plus(n, -1))));
  s.write(total, s.load(x, s.checked(s.plus(i, -1), n)));
  s.write(total, s.add(s.read(total), s.load(x, s.checked(s.plus(i, 1), n))));
  s.end();
  const Value j = s.add(i, s.begin_for(s.sub(n, i)));
  s.write(total, s.add(s.read(total), s.load(x, s.checked(j, n))));
  s.end();
  s.output(s.read(total));
  EXPECT_EQ(count(s.optimised(), Op::check), 0);

  s.checked(s.plus(i, 1), n);
  EXPECT_EQ(count(s.optimised(), Op::check), 1);
}

TEST(Simplify, NeverLetsACheckChangeAnExtent) {
  Sample s;
  const Value n = s.bounded(0, 0);
  s.checked(s.integer(4), n);
  s.output(s.elements(s.op(Op::max, n, s.integer(2)), 2));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(kernel[kernel.domain[0]].op, Op::max);
}

TEST(Simplify, DropsIdleSaturations) {
  Sample s;
  const Value i = s.elements(200);
  s.output(s.cast(i, u8));
  s.output(s.cast(i, i8));
  EXPECT_EQ(count(s.optimised(), Op::cast), 1);
}

TEST(Simplify, SaturatesOnlyOnTheSideThatIsReached) {
  Sample s;
  const Value i = s.elements(200);
  s.output(s.cast(s.cast(i, i8), i64));
  s.output(s.cast(s.cast(s.plus(i, -50), u8), i64));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::cast), 0);
  EXPECT_EQ(count(kernel, Op::min), 1);
  EXPECT_EQ(count(kernel, Op::max), 1);
}

TEST(Simplify, ComputesWholeDoublesAsIntegers) {
  Sample s;
  const Value k = s.plus(s.cast(s.elements(30), f64), -11);
  const Value n = s.bounded(7, 1, f64);
  const Value quotient = s.op(Op::floor, s.div(k, n));
  s.output(s.cast(s.plus(quotient, 1), i64));
  s.output(s.op(Op::lt, s.sub(k, s.mul(n, quotient)), s.number(f64, 3)));
  const Kernel kernel = s.optimised();
  // Only the param itself is left.
  EXPECT_EQ(std::ranges::count(kernel.insts, f64, &ir::Inst::type), 1);
}

TEST(Simplify, KeepsTheSignOfZeroAndTheRoundingOfLargeDoubles) {
  Sample s;
  const Value k = s.cast(s.elements(4), f64);
  s.output(s.times(k, -1));
  s.output(s.op(Op::rem, s.plus(k, -4), s.number(f64, 2)));
  s.output(s.cast(s.plus(s.plus(k, 0x1p53 - 1), -0x1p52), i64));
  EXPECT_EQ(count(s.optimised(), Op::add), 4);
}

TEST(Simplify, CountsWithAnIntegerWhenADoubleIndexes) {
  Sample s;
  s.elements(3);
  const Value limit = s.input(f64);
  const std::uint32_t x = s.data(f64, 200);
  const Value position = s.var(s.number(f64, 0));
  const Value loop = s.begin_loop();
  const Value index = s.checked(s.cast(s.read(position), i64), s.integer(200));
  s.exit(loop, s.op(Op::lt, limit, s.load(x, index)));
  s.write(position, s.plus(s.read(position), 1));
  s.end();
  s.output(s.cast(s.read(position), i64));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::cast), 0);
  EXPECT_EQ(count(kernel, Op::var), 1);
}

TEST(Simplify, CarriesSitesAndTheFastFlag) {
  Sample s;
  s.elements(3);
  const Value x = s.input(f32);
  s.site = 42;
  s.fast = true;
  s.output(s.yield(s.mul(x, s.cast(s.begin_reduce(Op::add, s.bounded(5)), f32))));
  const Kernel kernel = s.optimised();
  EXPECT_GT(count(kernel, Op::mul), 0);
  for (const ir::Inst& inst : kernel.insts) {
    if (inst.type != f32 || (inst.op != Op::add && inst.op != Op::mul)) continue;
    EXPECT_TRUE(inst.fast);
    EXPECT_EQ(inst.site, 42);
  }
}

TEST(DeadCode, TakesWholeLoopsButNoCheckAndNoLoopThatMayNotEnd) {
  Sample s;
  const Value i = s.elements(3);
  const Value size = s.input(i64);
  const Value unread = s.local(i64, size);
  s.store_local(unread, s.begin_for(size), i);
  s.end();
  s.checked(size, s.integer(5));
  const Value loop = s.begin_loop();
  s.exit(loop, s.op(Op::lt, s.number(f64, 0), s.input(f64)));
  s.end();
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::local) + count(kernel, Op::for_), 0);
  EXPECT_EQ(count(kernel, Op::check), 1);
  EXPECT_EQ(count(kernel, Op::loop), 1);
}

TEST(LocalSizes, AreFixedWhenEveryReserveIsBounded) {
  Sample s;
  const Value i = s.elements(10);
  s.reserve(s.local(f32, s.integer(4)), s.plus(i, 1));
  s.reserve(s.local(f32, s.integer(4)), s.input(i64));
  const std::vector<analysis::LocalSize> sizes = analysis::find_local_sizes(s.kernel);
  ASSERT_EQ(sizes.size(), 2);
  EXPECT_FALSE(sizes[0].in_scratch);
  EXPECT_EQ(sizes[0].size, 10);
  EXPECT_TRUE(sizes[1].in_scratch);
}

}  // namespace
}  // namespace weft::test
