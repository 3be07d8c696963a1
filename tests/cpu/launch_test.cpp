// Launches that are large enough for tiles and threads.
#include <gtest/gtest.h>

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <ctime>
#include <future>
#include <limits>
#include <numeric>
#include <thread>

#include "runtime/backend.h"
#include "runtime/processes.h"
#include "support/kernels.h"
#include "weft/device.h"
#include "weft/error.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;

/// Whether a kernel that stores each element's number gets them all right.
bool numbers_its_elements(const std::vector<std::int64_t>& extents) {
  TestKernel k;
  Value element = k.integer(0);
  std::int64_t count = 1;
  for (const std::int64_t extent : extents) {
    element = k.add(element, k.mul(k.axis(k.integer(extent)), k.integer(count)));
    count *= extent;
  }
  const std::uint32_t out = k.output<std::int64_t>(count);
  k.store(out, element, element);
  std::vector<std::int64_t> expected(count);
  std::iota(expected.begin(), expected.end(), 0);
  return !k.launch() && k.contents<std::int64_t>(out) == expected;
}

TEST(Tiles, CoverTheDomain) {
  EXPECT_TRUE(numbers_its_elements({3, 100003}));
  EXPECT_TRUE(numbers_its_elements({2, 3, 701, 53}));
  EXPECT_TRUE(numbers_its_elements({67, 71, 73}));
}

TEST(Tiles, CoverAResultThatBypassesTheCaches) { EXPECT_TRUE(numbers_its_elements({1500001, 3})); }

TEST(Tiles, ReportTheLowestFailureWhicheverAxisHasTheLanes) {
  for (const std::int64_t rows : {3, 1000}) {
    TestKernel k;
    const Value row = k.axis(k.integer(rows));
    const Value column = k.axis(k.integer(900000 / rows));
    const Value element = k.add(row, k.mul(column, k.integer(rows)));
    const Value limit = k.load(k.input(std::vector<std::int64_t>{400001}), k.integer(0));
    // The lowest element to fail passes the first check, which its neighbours fail.
    k.emit(Op::check, boolean, {k.op(Op::le, element, limit), element}, 0);
    k.emit(Op::check, boolean, {k.op(Op::lt, element, limit), row, column}, 1);

    const auto failure = k.launch();
    ASSERT_TRUE(failure);
    EXPECT_EQ(failure->element, 400001);
    EXPECT_EQ(failure->check, 1);
    EXPECT_EQ(failure->values[0], 400001 % rows);
    EXPECT_EQ(failure->values[1], 400001 / rows);
  }
}

TEST(Threads, IgnoreAndKeepTheCallersRoundingMode) {
  constexpr std::int64_t count = 1 << 20;
  TestKernel k;
  const Value i = k.axis(k.integer(count));
  const std::uint32_t out = k.output<double>(count);
  k.store(out, i, k.add(k.load(k.input(std::vector(count, 1e-30)), i), k.number(f64, 1)));

  std::fesetround(FE_UPWARD);
  EXPECT_FALSE(k.launch());
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(k.contents<double>(out) == std::vector(count, 1.0));
}

TEST(Threads, AForkedChildCompilesAndRuns) {
  ASSERT_TRUE(numbers_its_elements({1 << 20}));
  EXPECT_TRUE(all_succeed(1, [] { return numbers_its_elements({1 << 19, 2}); }));
}

TEST(Threads, StopAnEndlessLoopWithinASecond) {
  using namespace std::chrono_literals;
  TestKernel k;
  const Value i = k.axis(k.integer(1000));
  const Value state = k.var(k.load(k.input(std::vector(1000, 0.5)), i));
  const Value loop = k.begin_loop();
  k.write(state, k.op(Op::sqrt, k.read(state)));
  k.exit(loop, k.op(Op::lt, k.number(f64, 2), k.read(state)));
  k.end();
  k.store(k.output<double>(1000), i, k.read(state));

  // Processor time, which a busy machine does not stretch.
  const auto seconds = [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };
  const double launched = seconds();
  auto running = std::async(std::launch::async, [&] { return k.launch(); });
  while (seconds() < launched + 0.5) ASSERT_EQ(running.wait_for(10ms), std::future_status::timeout);
  const double start = seconds();
  do {
    Device(*k.context).cancel();
  } while (running.wait_for(10ms) == std::future_status::timeout);
  EXPECT_LT(seconds() - start, std::thread::hardware_concurrency());
  EXPECT_THROW(running.get(), Error);
  EXPECT_TRUE(numbers_its_elements({1 << 20}));
}

TEST(Threads, AccumulateEveryTermIntoFewBinsOrMany) {
  constexpr std::int64_t terms = 1 << 19;
  for (const std::int64_t bins : {8, 1 << 18}) {
    TestKernel k;
    const Value i = k.axis(k.integer(terms));
    const Value bin = k.op(Op::rem, i, k.integer(bins));
    // The last total gets no term.
    const std::uint32_t totals = k.input(std::vector(bins + 1, -0.0), true);
    const std::uint32_t lasts = k.output<std::int64_t>(bins);
    k.atomic(Op::add, totals, bin, k.number(f64, 1));
    k.atomic(Op::max, lasts, bin, i);
    ASSERT_FALSE(k.launch());
    const std::vector<double> sums = k.contents<double>(totals);
    EXPECT_EQ(std::ranges::count(sums, terms / bins), bins);
    EXPECT_EQ(ir::to_bits(sums.back()), ir::to_bits(-0.0));
    EXPECT_EQ(k.contents<std::int64_t>(lasts).front(), terms - bins);
  }
}

TEST(Memory, RefusesMoreThanTheMachineHas) {
  runtime::Backend& backend = runtime::current_context().backend();
  EXPECT_EQ(backend.allocate(backend.memory().total + 1), nullptr);
  EXPECT_EQ(backend.allocate(std::numeric_limits<std::size_t>::max()), nullptr);
}

}  // namespace
}  // namespace weft::test
