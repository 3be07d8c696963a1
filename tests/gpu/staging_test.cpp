// Runs and squares are chosen where they should be, and give the interpreter's bits.
#include <gmock/gmock.h>

#include "gpu/entries.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;
using testing::ElementsAre;

struct Columns {
  DType type = f64;
  std::int64_t length = 37;
  std::int64_t count = 70;
  bool backwards = false;
  /// Column i has only i % 41 values.
  bool ragged = false;
  /// The values of a column are pairs, as complex numbers are.
  std::int64_t parts = 1;
};

/// Running sums down each column, and the totals. The first and last results are overwritten out of turn.
Program running_sums(const Columns& columns) {
  Draft b;
  const Value length = b.size(columns.length, false);
  const Value i = b.axis(b.size(columns.count, false));
  const std::int64_t size = columns.parts * columns.length * columns.count;
  const std::uint32_t in = b.noise(columns.type, size);
  const std::uint32_t out = b.output(columns.type, size);
  const Value parts = b.integer(columns.parts);
  const Value start = b.mul(b.mul(i, length), parts);
  b.store(out, start, b.number(columns.type, 7));
  const Value total = b.var(b.number(columns.type, 0));
  const Value k = b.begin_for(columns.ragged ? b.op(Op::rem, i, b.integer(41)) : length);
  const Value step = columns.backwards ? b.sub(b.sub(length, b.integer(1)), k) : k;
  for (std::int64_t part = 0; part < columns.parts; ++part) {
    const Value at = b.add(b.add(start, b.mul(step, parts)), b.integer(part));
    b.write(total, b.add(b.read(total), b.load(in, at)));
    b.store(out, at, b.read(total));
  }
  b.end();
  b.store(out, b.add(start, b.mul(b.sub(length, b.integer(1)), parts)), b.number(columns.type, 9));
  b.atomic(Op::max, b.output(columns.type, columns.count), i, b.read(total));
  b.atomic(Op::add, b.output(i32, 1), b.integer(0), b.number(i32, 1));
  return b.program();
}

TEST(Runs, MoveColumnsThroughSharedMemory) {
  for (const Columns& columns :
       {Columns{}, Columns{.type = i16, .length = 16, .count = 64}, Columns{.backwards = true},
        Columns{.length = 40, .ragged = true}, Columns{.type = f32, .parts = 2}}) {
    WatchedDevice& device = WatchedDevice::make();
    EXPECT_THAT(entries_for(running_sums(columns), device), ElementsAre("weft_runs"));
    EXPECT_THAT(device.last_source, testing::HasSubstr(columns.parts == 1 ? "starts1[" : "starts3["));
  }
}

TEST(Runs, LeaveShortOrFewColumnsToThreads) {
  WatchedDevice& device = WatchedDevice::make();
  EXPECT_THAT(entries_for(running_sums({.length = 5}), device), ElementsAre("weft_threads"));
  EXPECT_THAT(entries_for(running_sums({.count = 3}), device), ElementsAre("weft_threads"));
}

TEST(Runs, TouchNothingInABranchThatIsNotTaken) {
  Draft b;
  const Value i = b.axis(b.size(200));
  const Value length = b.size(20, false);
  const std::uint32_t in = b.noise(f32, 90 * 20);
  const Value total = b.var(b.number(f32, 1));
  b.begin_if(b.op(Op::lt, i, b.size(90, false)));
  const Value first = b.load(in, b.mul(i, length));
  b.begin_if(b.op(Op::lt, first, b.number(f32, 0)));
  b.write(total, first);
  b.begin_else();
  b.store(b.output(f32, 90), i, first);
  b.end();
  b.begin_if(b.op(Op::lt, first, b.number(f32, 50)));
  const Value x = b.load(in, b.add(b.mul(i, length), b.begin_for(length)));
  b.write(total, b.add(b.read(total), x));
  b.end();
  b.write(total, b.mul(b.read(total), b.number(f32, 3)));
  b.end();
  b.end();
  b.store(b.output(f32, 200), i, b.read(total));
  EXPECT_THAT(entries_for(b.program()), ElementsAre("weft_runs"));
}

TEST(Runs, KeepTheOrderOfStoresThatMeet) {
  Draft b;
  const Value i = b.axis(b.size(64));
  const std::uint32_t in = b.noise(f32, 64 * 41);
  const std::uint32_t out = b.output(f32, 64 * 41);
  const Value at = b.add(b.mul(i, b.integer(41)), b.begin_for(b.size(40, false)));
  b.store(out, at, b.load(in, at));
  b.store(out, b.add(at, b.integer(1)), b.number(f32, 1));
  b.end();
  EXPECT_THAT(entries_for(b.program()), ElementsAre("weft_runs"));
}

struct Swap {
  DType type = f64;
  std::int64_t rows = 45;
  std::int64_t columns = 70;
  /// Along an axis between the two that are swapped.
  std::int64_t pages = 1;
  /// The source ends this many values early.
  std::int64_t missing = 0;
  std::int64_t failing_column = -1;
};

/// A matrix minus another's transpose.
Program swapped(const Swap& swap) {
  Draft b;
  const Value rows = b.size(swap.rows, false);
  const Value pages = b.size(swap.pages);
  const Value columns = b.size(swap.columns, false);
  const Value i = b.axis(rows);
  const Value page = b.axis(pages);
  const Value j = b.axis(columns);
  const std::int64_t size = swap.rows * swap.pages * swap.columns;
  const Value here = b.add(i, b.mul(rows, b.add(page, b.mul(pages, j))));
  const Value there = b.add(j, b.mul(columns, b.add(page, b.mul(pages, i))));
  b.begin_if(b.op(Op::lt, there, b.size(size - swap.missing, false)));
  const Value x = b.load(b.noise(swap.type, size - swap.missing), there);
  b.check(b.op(Op::ne, j, b.size(swap.failing_column, false)), 1, x);
  b.store(b.output(swap.type, size), here, b.sub(b.load(b.noise(swap.type, size), here), x));
  b.atomic(Op::add, b.output(i32, swap.rows), i, b.number(i32, 1));
  b.end();
  return b.program();
}

TEST(Squares, TransposeAnyTwoAxes) {
  for (const Swap& swap :
       {Swap{}, Swap{.type = u8, .rows = 32, .columns = 17, .pages = 3}, Swap{.missing = 100}})
    EXPECT_THAT(entries_for(swapped(swap)), ElementsAre("weft_squares"));
}

TEST(Squares, LeaveThinMatricesAndFailuresToThreads) {
  WatchedDevice& device = WatchedDevice::make();
  EXPECT_THAT(entries_for(swapped({.rows = 3}), device), ElementsAre("weft_threads"));
  EXPECT_THAT(entries_for(swapped({.failing_column = 40}), device),
              ElementsAre("weft_squares", "weft_threads"));
}

}  // namespace
}  // namespace weft::test
