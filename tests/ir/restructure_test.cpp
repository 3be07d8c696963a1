#include "sample.h"

namespace weft::test {
namespace {

/// A local of `size` values, where value k is `f(k)`.
template <class F>
Value filled(Sample& s, DType type, Value size, F f) {
  const Value local = s.local(type, size);
  const Value k = s.begin_for(size);
  s.store_local(local, k, f(k));
  s.end();
  return local;
}

Value snapshot(Sample& s, Value local, Value size) {
  return s.emit(Op::snapshot, s.type_of(local), {local, size});
}

TEST(Snapshots, AreElidedWhenReadBeforeTheNextWrite) {
  Sample s;
  s.elements(3);
  const Value size = s.integer(16);
  const Value counts = filled(s, i64, size, [](Value k) { return k; });
  const Value bin = s.op(Op::rem, s.begin_for(s.input(i64)), size);
  s.store_local(counts, bin, s.plus(s.load_local(snapshot(s, counts, size), bin), 1));
  s.end();
  s.output(s.load_local(counts, s.integer(2)));
  EXPECT_EQ(count(s.optimised(), Op::local), 1);
}

TEST(Snapshots, AreCopiedWhenALoopWritesAfterReading) {
  Sample s;
  s.elements(3);
  const Value size = s.plus(s.input(i64), 2);
  const Value values = filled(s, i64, size, [](Value k) { return k; });
  const Value before = snapshot(s, values, size);
  const Value k = s.begin_for(size);
  s.store_local(values, k, s.load_local(before, s.sub(s.plus(size, -1), k)));
  s.end();
  s.output(s.load_local(values, s.plus(size, -1)));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::local), 2);
  EXPECT_EQ(count(kernel, Op::snapshot), 0);
}

/// Sums a local's first `size` values.
Value total_of(Sample& s, Value local, Value size) {
  const Value total = s.var(s.number(f64, 0));
  const Value term = s.load_local(local, s.begin_for(size));
  s.write(total, s.add(s.read(total), term));
  s.end();
  return s.read(total);
}

TEST(FusedLoops, NeedNoLocalsBetweenThem) {
  Sample s;
  s.elements(3);
  const Value size = s.bounded(40);
  const Value x = s.input(f64);
  const Value first = filled(s, f64, size, [&](Value k) { return s.mul(x, s.cast(k, f64)); });
  const Value second = filled(s, f64, size, [&](Value k) { return s.plus(s.load_local(first, k), 0.5); });
  s.output(total_of(s, second, size));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::local), 0);
  EXPECT_EQ(count(kernel, Op::for_), 1);
}

TEST(FusedLoops, DoNotPassAWriteOfWhatTheyRead) {
  Sample s;
  s.elements(3);
  const Value size = s.bounded(40);
  const Value scale = s.var(s.input(f64));
  s.begin_for(size);
  s.write(scale, s.plus(s.read(scale), 0.25));
  s.end();
  const Value first = filled(s, f64, size, [&](Value k) { return s.mul(s.read(scale), s.cast(k, f64)); });
  const Value second = filled(s, f64, size, [&](Value k) { return s.plus(s.load_local(first, k), 0.5); });
  const Value term = s.load_local(second, s.begin_for(size));
  s.write(scale, s.add(s.read(scale), term));
  s.end();
  s.output(s.read(scale));
  EXPECT_EQ(count(s.optimised(), Op::local), 1);
}

/// sum(x(list)), after a loop that checks the list against `extent`.
Kernel sum_through_list(std::int64_t extent, bool reversed) {
  Sample s;
  s.elements(2);
  const Value size = s.integer(100);
  const std::uint32_t list = s.data(i64, 100);
  const std::uint32_t x = s.data(f64, extent);
  s.checked(s.load(list, s.begin_for(size)), s.integer(extent));
  s.end();
  const Value k = s.begin_reduce(Op::add, size);
  s.output(s.yield(s.load(x, s.load(list, reversed ? s.sub(s.integer(99), k) : k))));
  return s.optimised();
}

TEST(SubscriptChecks, JoinTheReduceOnlyIfItKeepsStep) {
  // The list's values go up to 15, so the smaller extent fails.
  for (const std::int64_t extent : {16, 12}) {
    EXPECT_EQ(count(sum_through_list(extent, false), Op::for_), 1);
    EXPECT_EQ(count(sum_through_list(extent, true), Op::for_), 2);
  }
}

TEST(Clamps, WrittenAsChoicesNeedNoCheck) {
  Sample s;
  s.elements(5);
  const Value low = s.integer(0);
  const Value high = s.integer(9);
  Value x = s.input(i64);
  x = s.select(s.op(Op::lt, high, x), high, x);
  s.output(s.checked(s.select(s.op(Op::le, low, x), x, low), s.integer(10)));
  EXPECT_EQ(count(s.optimised(), Op::check), 0);
}

Kernel sum_of(std::int64_t terms, bool is_known) {
  Sample s;
  s.elements(1);
  const std::uint32_t x = s.data(f32, terms);
  s.output(s.yield(s.load(x, s.begin_reduce(Op::add, is_known ? s.integer(terms) : s.bounded(terms, 0)))));
  return s.optimised();
}

TEST(Reduces, KeepTheirOrderAtEveryLength) {
  for (const std::int64_t terms : {0, 1, 128, 129, 2048, 2049, 4096, 3 * 2048 + 1, 7 * 2048, 8 * 2048 + 33}) {
    EXPECT_EQ(count(sum_of(terms, true), Op::local) > 0, terms > 128) << terms;
    // For a short sum, a long one, and a long one that is not finite.
    EXPECT_EQ(count(sum_of(terms, false), Op::load), 3) << terms;
  }
}

TEST(Reduces, OfUnknownLengthNestWithoutBlowingUp) {
  Sample s;
  s.elements(1);
  const Value n = s.bounded(2, 0);
  Value term = s.integer(0);
  for (int depth = 0; depth < 6; ++depth) term = s.add(term, s.begin_reduce(Op::add, n));
  term = s.load(s.data(f32, 7), term);
  for (int depth = 0; depth < 6; ++depth) term = s.yield(term);
  s.output(term);
  EXPECT_EQ(count(s.optimised(), Op::load), 3);
}

TEST(Reduces, AreKeptIfLongForBackEndsThatAsk) {
  Sample s;
  s.elements(2);
  for (const std::int64_t terms : {100, 1000}) {
    s.output(s.yield(s.cast(s.begin_reduce(Op::add, s.integer(terms)), f32)));
  }
  const Kernel kernel = passes::restructure(s.kernel);
  EXPECT_EQ(count(kernel, Op::reduce), 1);
  EXPECT_EQ(count(passes::finish(kernel, [](auto&&...) { return true; }), Op::reduce), 1);
  EXPECT_EQ(count(passes::finish(kernel), Op::reduce), 0);
}

TEST(Unroll, TurnsWindowsIntoLoadsAtConstantOffsets) {
  Sample s;
  const Value r = s.plus(s.elements(5), 10);
  const std::uint32_t image = s.data(f32, 30L * 21);
  const Value side = s.integer(7);
  const Value rows = s.integer(30);
  const Value total = s.var(s.number(f32, 0));
  const Value j = s.plus(s.begin_for(s.integer(15)), 3);
  const Value i = s.add(s.plus(r, -7), s.begin_for(s.integer(15)));
  s.checked(s.plus(i, -3), rows);
  s.checked(s.plus(i, 3), rows);
  const Value k = s.begin_reduce(Op::add, s.integer(49));
  const auto window = [&](Value row, Value column) {
    const Value down = s.add(s.plus(row, -3), s.op(Op::rem, k, side));
    return s.load(image, s.add(down, s.mul(s.add(s.plus(column, -3), s.div(k, side)), rows)));
  };
  const Value centre = window(r, s.integer(10));
  const Value difference = s.sub(centre, window(i, j));
  const Value distance = s.yield(s.mul(difference, difference));
  s.write(total, s.add(s.read(total), distance));
  s.end();
  s.end();
  s.output(s.read(total));

  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::for_), 2);
  EXPECT_EQ(count(kernel, Op::check) + count(kernel, Op::div) + count(kernel, Op::rem), 0);
  EXPECT_EQ(count_in_loops(kernel, Op::load), 49);
  // One addition for each address and each term, and a few for the loops.
  EXPECT_LE(count_in_loops(kernel, Op::add), 2 * 49 + 3);
}

TEST(Unroll, LeavesSmallVectorsInVars) {
  Sample s;
  s.elements(4);
  const Value three = s.integer(3);
  const Value rate = s.input(f64);
  const Value u = filled(s, f64, three, [&](Value k) { return s.cast(k, f64); });
  s.begin_for(s.integer(200));
  const Value old = snapshot(s, u, three);
  const Value slope = filled(s, f64, three, [&](Value k) {
    return s.div(s.load_local(old, s.op(Op::rem, s.plus(k, 1), three)), rate);
  });
  const Value k = s.begin_for(three);
  s.store_local(u, k, s.sub(s.load_local(old, s.sub(s.integer(2), k)), s.load_local(slope, k)));
  s.end();
  s.end();
  s.output(s.load_local(u, s.integer(2)));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::local), 0);
  EXPECT_EQ(count(kernel, Op::var), 3);
  EXPECT_EQ(count(kernel, Op::for_), 1);
}

TEST(Unroll, StaysWithinItsBudget) {
  Sample s;
  s.elements(1);
  const Value x = s.var(s.input(f64));
  for (int depth = 0; depth < 5; ++depth) s.begin_for(s.integer(6));
  s.write(x, s.op(Op::sqrt, s.plus(s.read(x), 2)));
  for (int depth = 0; depth < 5; ++depth) s.end();
  s.output(s.read(x));
  EXPECT_LT(s.optimised().size(), 500);
}

TEST(Hoist, MovesALoadOnlyIfItIsSureToRun) {
  for (const std::int64_t least_trips : {0, 1}) {
    Sample s;
    s.elements(3);
    const Value x = s.input(f64);
    const Value total = s.var(x);
    s.begin_for(s.bounded(4, least_trips));
    s.write(total, s.add(s.read(total), s.mul(s.op(Op::sqrt, x), s.input(f64))));
    s.end();
    s.output(s.read(total));
    const Kernel kernel = s.optimised();
    EXPECT_EQ(count_in_loops(kernel, Op::sqrt), 0);
    EXPECT_EQ(count_in_loops(kernel, Op::load), 0);
    EXPECT_EQ(count(kernel, Op::if_), 1 - least_trips);
  }
}

TEST(Hoist, MakesNoCheckForALoopWithoutSteps) {
  Sample s;
  const Value steps = s.sub(s.integer(2), s.elements(4));
  const Value total = s.var(s.number(f64, 0));
  s.begin_for(steps);
  const Value subscript = s.checked(s.plus(s.times(steps, -1), 2), s.bounded(2));
  s.write(total, s.add(s.read(total), s.load(s.data(f64, 2), subscript)));
  s.end();
  s.output(s.read(total));
  EXPECT_EQ(count_in_loops(s.optimised(), Op::check), 0);
}

TEST(Hoist, KeepsALoadBehindItsCheck) {
  Sample s;
  s.elements(3);
  const Value size = s.integer(2);
  const Value index = s.input(i64);
  s.checked(s.add(index, s.begin_for(s.integer(100))), size);
  s.output(s.load(s.data(f64, 2), index));
  s.end();
  EXPECT_EQ(count_in_loops(s.optimised(), Op::load), 1);
}

TEST(Split, NestsALoopThatDecodesItsCounter) {
  Sample s;
  const Value height = s.elements(5);
  const std::uint32_t x = s.data(f64, 100);
  const Value k = s.begin_reduce(Op::add, s.mul(height, s.plus(height, 2)));
  s.output(s.yield(s.load(x, s.add(s.op(Op::rem, k, height), s.times(s.div(k, height), 10)))));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::div) + count(kernel, Op::rem), 0);
}

/// The squared distance between columns k / n and k % n of a matrix with n columns.
passes::Prepared all_pairs(bool in_doubles, bool is_known) {
  constexpr std::int64_t columns = 33;
  constexpr std::int64_t length = 20;
  Sample s;
  const auto size = [&](std::int64_t value) { return is_known ? s.integer(value) : s.bounded(value); };
  const Value n = size(columns);
  const Value rows = size(length);
  const Value k = s.cast(s.elements(size(columns * columns), columns * columns), in_doubles ? f64 : i64);
  const Value divisor = s.cast(n, s.type_of(k));
  const Value quotient = in_doubles ? s.op(Op::floor, s.div(k, divisor)) : s.div(k, n);
  const Value remainder =
      in_doubles ? s.op(Op::abs, s.sub(k, s.mul(divisor, quotient))) : s.op(Op::rem, k, n);
  const Value first = s.checked(s.cast(quotient, i64), n);
  const Value second = s.checked(s.cast(remainder, i64), n);
  const std::uint32_t matrix = s.data(f64, columns * length);
  const Value row = s.begin_reduce(Op::add, rows);
  const Value a = s.load(matrix, s.add(row, s.mul(first, rows)));
  const Value difference = s.sub(a, s.load(matrix, s.add(row, s.mul(second, rows))));
  s.output(s.yield(s.mul(difference, difference)));
  return s.prepared();
}

TEST(Split, RecoversAGridAndRepacksItsStridedSide) {
  for (const bool in_doubles : {false, true}) {
    const auto [kernel, repacks] = all_pairs(in_doubles, true);
    EXPECT_EQ(kernel.domain.size(), 2);
    EXPECT_EQ(repacks.size(), 1);
    EXPECT_EQ(count(kernel, Op::load), 2);
    EXPECT_EQ(
        count(kernel, Op::check) + count(kernel, Op::div) + count(kernel, Op::rem) + count(kernel, Op::if_),
        0);
  }
}

TEST(Split, WorksWhenTheSizesAreArguments) {
  for (const bool in_doubles : {false, true}) {
    const auto [kernel, repacks] = all_pairs(in_doubles, false);
    EXPECT_EQ(kernel.domain.size(), 2);
    EXPECT_EQ(repacks.size(), 1);
    EXPECT_EQ(
        count_in_loops(kernel, Op::check) + count_in_loops(kernel, Op::div) + count_in_loops(kernel, Op::rem),
        0)
        << to_string(kernel);
  }
}

TEST(Split, KeepsTheNumberOfTheFailingElement) {
  Sample s;
  const Value k = s.elements(100);
  const Value n = s.bounded(17);
  s.checked(s.add(s.div(k, n), s.op(Op::rem, k, n)), s.integer(19));
  EXPECT_EQ(s.optimised().domain.size(), 2);
}

TEST(Repack, IsNotWorthItForValuesThatAreReadOnce) {
  Sample s;
  const Value start = s.times(s.elements(40), 20);
  const std::uint32_t matrix = s.data(f64, 800);
  s.output(s.yield(s.load(matrix, s.add(start, s.begin_reduce(Op::add, s.integer(20))))));
  EXPECT_TRUE(s.prepared().repacks.empty());
}

TEST(Repack, FollowsOffsetsIntoOtherColumns) {
  Sample s;
  const Value i = s.elements(40);
  const std::uint32_t matrix = s.data(f32, 250);
  const Value total = s.var(s.number(f32, 0));
  s.begin_for(s.integer(20));
  s.begin_if(s.op(Op::lt, s.integer(1), i));
  const Value index = s.add(s.times(i, 5), s.plus(s.begin_for(s.bounded(30)), -8));
  s.write(total, s.add(s.read(total), s.load(matrix, index)));
  s.end();
  s.end();
  s.end();
  s.output(s.read(total));
  EXPECT_EQ(s.prepared().repacks.size(), 1);
}

TEST(Passes, CopeWithTwentyThousandInstructions) {
  Sample s;
  const Value i = s.elements(2);
  const Value x = s.var(s.input(f64));
  Value whole = s.cast(i, f64);
  while (s.kernel.size() < 20000) {
    whole = s.plus(whole, 1);
    const Value index = s.checked(s.cast(whole, i64), s.integer(100000));
    s.begin_if(s.op(Op::lt, s.read(x), whole));
    s.write(x, s.add(s.read(x), s.cast(s.add(index, s.begin_for(s.integer(2))), f64)));
    s.end();
    s.end();
  }
  s.output(s.read(x));
  const Kernel kernel = s.optimised();
  EXPECT_EQ(count(kernel, Op::check), 0);
  EXPECT_LT(kernel.size(), 30000);
}

}  // namespace
}  // namespace weft::test
