// Each schedule is chosen where it should be, and gives the interpreter's bits. Oclgrind runs these too.
#include <gmock/gmock.h>

#include "gpu/entries.h"
#include "ir/sum_order.h"
#include "weft/weft.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;
using testing::ElementsAre;

Program numbering(const std::vector<std::int64_t>& extents, bool known) {
  Draft b;
  Value number = b.integer(0);
  Value code = b.integer(0);
  std::int64_t stride = 1;
  for (const std::int64_t extent : extents) {
    const Value index = b.axis(b.size(extent, known));
    number = b.add(number, b.mul(index, b.size(stride, known)));
    code = b.add(b.mul(code, b.integer(1009)), index);
    stride *= extent;
  }
  b.store(b.output(i64, stride), number, b.add(code, b.integer(1)));
  return b.program();
}

TEST(Threads, FindTheirPositionAtAnyRank) {
  std::vector<std::int64_t> deep(32, 1);
  deep[3] = deep[17] = deep[31] = 3;
  for (const bool known : {true, false}) {
    EXPECT_THAT(entries_for(numbering({7, 1, 16, 5}, known)), ElementsAre("weft_threads"));
  }
  EXPECT_THAT(entries_for(numbering(deep, false)), ElementsAre("weft_threads"));
  EXPECT_THAT(entries_for(numbering({}, true)), ElementsAre("weft_threads"));
}

TEST(Threads, ReportTheLowestOfManyFailures) {
  Draft b;
  const Value i = b.axis(b.size(50));
  const Value j = b.axis(b.size(40));
  const Value x = b.load(b.noise(f32, 2000), b.add(i, b.mul(j, b.integer(50))));
  b.check(b.op(Op::lt, j, b.integer(30)), 1, j);
  b.check(b.op(Op::bit_or, b.op(Op::lt, j, b.integer(9)), b.op(Op::lt, x, b.number(f32, 100))), 2, x);
  EXPECT_THAT(entries_for(b.program()), ElementsAre("weft_threads"));
}

TEST(Threads, ShareScratchMemoryInSlices) {
  Draft b;
  const Value i = b.axis(b.size(150));
  const Value count = b.load(b.input(i64,
                                     [] {
                                       std::vector<ir::Bits> counts(150, 5);
                                       counts[140] = 1100;
                                       return counts;
                                     }()),
                             i);
  const Value bytes = b.local(u8, count);
  const Value doubles = b.local(f64, count);
  const Value k = b.begin_for(count);
  b.store_local(bytes, k, b.cast(b.add(i, k), u8));
  b.store_local(doubles, k, b.cast(b.mul(i, k), f64));
  b.end();
  const Value back = b.sub(b.sub(count, b.integer(1)), b.begin_reduce(Op::add, count));
  const Value total = b.yield(b.mul(b.cast(b.load_local(bytes, back), f64), b.load_local(doubles, back)));
  b.store(b.output(f64, 150), i, total);

  WatchedDevice& device = WatchedDevice::make([](simt::Target& target) { target.memory = 1 << 20; });
  EXPECT_THAT(entries_for(b.program(), device), ElementsAre("weft_threads"));
  EXPECT_GT(device.slices.size(), 5);
  EXPECT_LE(device.workspace().scratch.bytes, 1 << 18);
}

TEST(Threads, ScatterAtomicallyIntoEveryType) {
  Draft b;
  const Value i = b.axis(b.size(130));
  const Value bin = b.op(Op::rem, i, b.integer(5));
  for (const DType type : {i8, u16, i32, u32, i64, u64, f32, f64}) {
    // Whole numbers add exactly, in any order.
    const Value value = b.cast(b.load(b.noise(i16, 130), i), type);
    for (const Op combine : {Op::add, Op::min, Op::max}) {
      b.atomic(combine, b.input(type, std::vector(5, ir::convert(3, i64, type)), true), bin, value);
    }
  }
  b.atomic(Op::add, b.output(f32, 5), bin, b.constant(f32, 1));  // The least subnormal.
  EXPECT_THAT(entries_for(b.program()), ElementsAre("weft_threads"));
}

Program streaming(DType type, std::int64_t count) {
  Draft b;
  const Value i = b.axis(b.size(count, false));
  const std::uint32_t updated = b.noise(type, count, true);
  const Value scale = b.load(b.noise(type, 1), b.integer(0));
  const Value x = b.add(b.mul(b.load(updated, i), scale), b.cast(i, type));
  const Value y = b.cast(b.load(b.noise(i16, count), i), type);
  b.store(updated, i, b.select(b.load(b.noise(boolean, count), i), x, y));
  b.store(b.output(boolean, count), i, b.op(Op::lt, x, y));
  return b.program();
}

TEST(Wide, MovesVectorsAndLeavesTheEndToThreads) {
  for (const DType type : {i8, f32, f64}) {
    WatchedDevice& device = WatchedDevice::make();
    EXPECT_THAT(entries_for(streaming(type, 2052), device), ElementsAre("weft_wide"));
    EXPECT_THAT(entries_for(streaming(type, 2051), device), ElementsAre("weft_threads", "weft_wide"));
    EXPECT_THAT(entries_for(streaming(type, 3), device), ElementsAre("weft_threads"));
  }
}

TEST(Batches, CoverAFullBatchAndTheRest) {
  WatchedDevice& device = WatchedDevice::make();
  for (const std::int64_t columns : {128, 129, 3}) {
    Draft b;
    const Value rows = b.size(40, false);
    const Value i = b.axis(rows);
    const Value j = b.axis(b.size(columns, false));
    const Value at = b.add(i, b.mul(j, rows));
    const std::uint32_t updated = b.noise(f32, 40 * columns, true);
    b.store(updated, at, b.sub(b.load(updated, at), b.load(b.noise(f32, columns), j)));
    EXPECT_THAT(entries_for(b.program(), device), ElementsAre(columns > 3 ? "weft_batches" : "weft_threads"));
  }
}

/// Reduces each column, or each row, of a matrix. From element `failing` on, a check of the result fails.
Program reduction(DType type, Op combine, std::int64_t terms, std::int64_t elements, bool columns = true,
                  std::int64_t failing = 1 << 20) {
  Draft b;
  const Value count = b.size(terms, false);
  const Value extent = b.size(elements, false);
  const Value i = b.axis(extent);
  const std::uint32_t matrix = b.noise(type, terms * elements + 1);
  const Value k = b.begin_reduce(combine, count);
  const Value total =
      b.yield(b.load(matrix, columns ? b.add(k, b.mul(i, count)) : b.add(i, b.mul(k, extent))));
  b.check(b.op(Op::lt, i, b.size(failing, false)), 7, total);
  b.store(b.output(type, elements), i, total);
  b.atomic(Op::add, b.output(i32, 1), b.integer(0), b.number(i32, 1));
  return b.program();
}

TEST(Groups, SumInTheFixedOrderAtEveryLength) {
  WatchedDevice& device = WatchedDevice::make();
  for (const std::int64_t terms : {0, 1, 128}) {
    EXPECT_THAT(entries_for(reduction(f32, Op::add, terms, 3), device), ElementsAre("weft_threads"));
  }
  for (const std::int64_t terms : {129, 2047, 2048, 2049, 5 * 2048 + 31, 16384, 6 * 16384 + 5}) {
    EXPECT_THAT(entries_for(reduction(f32, Op::add, terms, terms < 4096 ? 3 : 1), device),
                ElementsAre("weft_groups"));
  }
}

TEST(Groups, JoinThePartialResultsOfALongSum) {
  // They do not fill their group.
  std::vector<float> terms(2 * 2048 + 77);
  for (std::size_t k = 0; k < terms.size(); ++k) terms[k] = 1 / static_cast<float>(k % 97 + 1);
  const auto sum_on = [&](Device device) {
    const DeviceScope scope(device);
    return sum(from_host(terms)).item<float>();
  };
  WatchedDevice& device = WatchedDevice::make();
  EXPECT_EQ(sum_on(Device(*device.context)), sum_on(Device("reference")));
  EXPECT_THAT(device.slices, ElementsAre("weft_threads", "weft_groups"));
}

TEST(Groups, JoinPartialResultsPairwise) {
  WatchedDevice& narrow = WatchedDevice::make([](simt::Target& t) { t.limits.group_size = 32; });
  WatchedDevice& device = WatchedDevice::make();
  for (const std::int64_t terms : {1, 5, 96, 257, 1300}) {
    Program program = reduction(f32, Op::add, terms, 2);
    std::ranges::find(program.kernel.insts, Op::yield, &ir::Inst::op)->imm = ir::pairwise;
    EXPECT_THAT(entries_for(program, device), ElementsAre("weft_groups"));
    EXPECT_THAT(entries_for(program, narrow), ElementsAre("weft_threads"));
  }
}

TEST(Groups, TakeOtherTypesAndOperations) {
  EXPECT_THAT(entries_for(reduction(f64, Op::min, 300, 2)), ElementsAre("weft_groups"));
  EXPECT_THAT(entries_for(reduction(i8, Op::add, 4500, 2)), ElementsAre("weft_groups"));
  EXPECT_THAT(entries_for(reduction(boolean, Op::bit_and, 300, 2)), ElementsAre("weft_groups"));
}

TEST(Groups, AreChosenForManyColumnsButNotManyRows) {
  EXPECT_THAT(entries_for(reduction(f32, Op::add, 150, 130, true)), ElementsAre("weft_groups"));
  EXPECT_THAT(entries_for(reduction(f32, Op::add, 150, 130, false)), ElementsAre("weft_threads"));
}

TEST(Groups, GiveWayToThreadsBesideALongerLoop) {
  WatchedDevice& device = WatchedDevice::make();
  for (const std::int64_t steps : {10, 20000}) {
    Draft b;
    const Value i = b.axis(b.size(2));
    const std::uint32_t terms = b.noise(f32, 300);
    const Value x = b.var(b.yield(b.load(terms, b.begin_reduce(Op::add, b.size(300)))));
    b.begin_for(b.size(steps, false));
    b.write(x, b.add(b.read(x), b.number(f32, 1)));
    b.end();
    b.store(b.output(f32, 2), i, b.read(x));
    EXPECT_THAT(entries_for(b.program(), device), ElementsAre(steps == 10 ? "weft_groups" : "weft_threads"));
  }
}

TEST(Groups, LeaveAFailureForThreadsToDescribe) {
  EXPECT_THAT(entries_for(reduction(f32, Op::add, 7000, 4, true, 2)),
              ElementsAre("weft_groups", "weft_threads"));
}

TEST(Groups, FollowCountsThatDependOnTheData) {
  const std::vector<ir::Bits> counts{0, 5, 128, 129, ir::to_bits(-4), 7000, 2048};
  Draft b;
  const Value i = b.axis(b.size(std::ssize(counts)));
  const Value count = b.load(b.input(i64, counts), i);
  b.check(b.op(Op::le, count, b.integer(7000)), 0, count);
  const std::uint32_t data = b.noise(f64, 7000);
  const Value mean = b.div(b.yield(b.load(data, b.begin_reduce(Op::add, count))), b.cast(count, f64));
  const Value deviation = b.sub(b.load(data, b.begin_reduce(Op::add, count)), mean);
  b.store(b.output(f64, std::ssize(counts)), i, b.yield(b.mul(deviation, deviation)));
  EXPECT_THAT(entries_for(b.program()), ElementsAre("weft_groups"));
}

struct Pairs {
  DType type = f32;
  std::int64_t rows = 67;
  std::int64_t columns = 50;
  std::int64_t terms = 19;
  bool known = true;
  /// A loop that updates a var, in place of a reduce.
  bool loop = false;
  /// This column picks a vector far beyond the end.
  std::int64_t failing = -1;
};

/// Weighted squared distances between the columns of one matrix and chosen columns of another.
Program all_pairs(const Pairs& pairs) {
  Draft b;
  const Value terms = b.size(pairs.terms, pairs.known);
  const Value rows = b.size(pairs.rows, pairs.known);
  const Value columns = b.size(pairs.columns, pairs.known);
  const Value i = b.axis(rows);
  const Value j = b.axis(columns);
  std::vector<ir::Bits> order(pairs.columns);
  for (std::int64_t k = 0; k < pairs.columns; ++k)
    order[k] = k == pairs.failing ? 1LL << 40 : k * 7 % pairs.columns;
  const Value chosen = b.load(b.input(i64, order), j);
  b.check(b.op(Op::in_range, chosen, columns), 3, chosen);

  const Value running = b.var(b.number(pairs.type, 0));
  const Value k = pairs.loop ? b.begin_for(terms) : b.begin_reduce(Op::add, terms);
  const Value x = b.load(b.noise(pairs.type, pairs.terms * pairs.rows), b.add(k, b.mul(i, terms)));
  const Value y = b.load(b.noise(pairs.type, pairs.terms * pairs.columns), b.add(k, b.mul(chosen, terms)));
  const Value difference = b.sub(x, y);
  const Value term = b.mul(b.mul(difference, difference), b.load(b.noise(pairs.type, pairs.terms), k));
  if (pairs.loop) {
    b.write(running, b.add(b.read(running), term));
    b.end();
  }
  const Value total = pairs.loop ? b.read(running) : b.yield(term);
  b.store(b.output(pairs.type, pairs.rows * pairs.columns), b.add(i, b.mul(j, rows)), total);
  b.atomic(Op::add, b.output(i32, pairs.rows), i, b.number(i32, 1));
  return b.program();
}

TEST(Tiles, CoverRaggedEdges) {
  EXPECT_THAT(entries_for(all_pairs({})), ElementsAre("weft_tiles"));
  EXPECT_THAT(entries_for(all_pairs({.type = f64, .rows = 48, .columns = 65, .terms = 16, .loop = true})),
              ElementsAre("weft_tiles"));
}

TEST(Tiles, SumInTheFixedOrderWhateverTheSizes) {
  WatchedDevice& device = WatchedDevice::make();
  EXPECT_THAT(entries_for(all_pairs({.terms = 3, .known = false}), device), ElementsAre("weft_tiles"));
  EXPECT_THAT(entries_for(all_pairs({.rows = 48, .columns = 48, .terms = 131, .known = false}), device),
              ElementsAre("weft_long_tiles"));
  EXPECT_THAT(entries_for(all_pairs({.columns = 4, .known = false}), device), ElementsAre("weft_threads"));
}

/// All pairs of 60 columns by way of a flat counter, which stops at `count`.
Program flat_pairs(std::int64_t count) {
  Draft b;
  const Value flat = b.axis(b.bounded_size(count));
  const Value n = b.bounded_size(60);
  const std::uint32_t data = b.noise(f32, 60 * 20);
  const Value terms = b.size(20, false);
  const Value k = b.begin_reduce(Op::add, terms);
  const Value x = b.load(data, b.add(k, b.mul(b.div(flat, n), terms)));
  const Value y = b.load(data, b.add(k, b.mul(b.op(Op::rem, flat, n), terms)));
  const Value total = b.yield(b.mul(x, y));
  b.store(b.output(f32, 3600), flat, total);
  return b.program();
}

TEST(Tiles, TakeAFlatCounterOfUnknownSizeIfItsRowsAreWhole) {
  WatchedDevice& device = WatchedDevice::make();
  EXPECT_THAT(entries_for(flat_pairs(3600), device), ElementsAre("weft_tiles"));
  EXPECT_THAT(entries_for(flat_pairs(3599), device), ElementsAre("weft_threads"));
}

TEST(Tiles, StageSeveralLoopsInsideAnother) {
  constexpr std::int64_t n = 50;
  Draft b;
  const Value i = b.axis(b.size(n));
  const Value j = b.axis(b.size(n));
  const Value terms = b.size(18, false);
  const Value total = b.var(b.number(f64, 0));
  const Value turn = b.begin_for(b.size(9, false));
  b.exit(turn, b.op(Op::eq, turn, b.size(2, false)));
  for (const DType type : {i16, f32}) {
    const std::uint32_t data = b.noise(type, 20 * n);
    const Value start = b.mul(b.add(turn, b.begin_for(terms)), b.integer(n));
    const Value x = b.load(data, b.add(start, i));
    const Value y = b.load(data, b.add(start, j));
    b.write(total, b.add(b.read(total), b.cast(b.op(Op::max, x, y), f64)));
    b.end();
  }
  b.end();
  b.store(b.output(f64, n * n), b.add(i, b.mul(j, b.integer(n))), b.read(total));
  EXPECT_THAT(entries_for(b.program()), ElementsAre("weft_tiles"));
}

TEST(Tiles, LoadNothingForAnElementThatFailed) {
  EXPECT_THAT(entries_for(all_pairs({.failing = 21})), ElementsAre("weft_threads", "weft_tiles"));
}

TEST(Tiles, ShrinkOrGiveWayOnSmallerDevices) {
  const Program program = all_pairs({.terms = 17});
  EXPECT_THAT(
      entries_for(program, WatchedDevice::make([](simt::Target& t) { t.limits.shared_bytes = 5000; })),
      ElementsAre("weft_tiles"));
  EXPECT_THAT(entries_for(program, WatchedDevice::make([](simt::Target& t) { t.limits.group_size = 32; })),
              ElementsAre("weft_threads"));
}

TEST(Threads, RepairAHypotThatOverflowsEarly) {
  WatchedDevice& device = WatchedDevice::make();
  // An error of a few units in the last place, which is within NVIDIA's bound.
  device.edit = [](std::string& source) {
    source.insert(source.find("FUNCTION bool is_normal"),
                  "FUNCTION f64 rough(f64 a, f64 b) { return hypot(a, b) * (1 + 0x1p-52); }\n"
                  "#undef hypot\n#define hypot rough\n");
  };
  const DeviceScope scope{Device(*device.context)};
  constexpr double most = std::numeric_limits<double>::max();
  EXPECT_THAT(
      hypot(from_host(std::vector{most, most}), from_host(std::vector{1.0, most})).to_vector<double>(),
      ElementsAre(most, std::numeric_limits<double>::infinity()));
}

// Run only by the control of the race check, which must then fail.
TEST(Planted, DISABLED_Race) {
  WatchedDevice& device = WatchedDevice::make();
  device.edit = [](std::string& source) { source.erase(source.rfind("BARRIER();"), 10); };
  static_cast<void>(agrees_with_reference(*device.context, all_pairs({})));
  EXPECT_THAT(device.entries(), ElementsAre("weft_tiles"));
}

}  // namespace
}  // namespace weft::test
