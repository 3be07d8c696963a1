#include "weft/timer.h"

#include <gtest/gtest.h>

#include <chrono>
#include <thread>

#include "weft/weft.h"

namespace weft::test {
namespace {

TEST(Timeit, ComputesTheLazyResultOfEveryRun) {
  const Array x = from_host(std::vector{1.0F, 4.0F});
  const experimental::Counters counters;
  int runs = 0;
  const double seconds = timeit([&] {
    ++runs;
    return sqrt(x);
  });
  EXPECT_GT(seconds, 0);
  EXPECT_GE(runs, 4);
  EXPECT_EQ(counters.launches(), runs);
}

TEST(Timeit, WaitsForAResultOnAnotherDevice) {
  const Array x = from_host(std::vector{1.0F, 4.0F});
  const experimental::Counters counters;
  static_cast<void>(timeit([&] { return sqrt(x); }, Device("reference")));
  EXPECT_GE(counters.launches(), 4);
}

TEST(Timeit, LeavesOutTheWarmUpAndAnOddSlowRun) {
  int runs = 0;
  const double seconds = timeit([&] {
    if (++runs <= 2) std::this_thread::sleep_for(std::chrono::milliseconds(300));
  });
  EXPECT_EQ(runs, 4);
  EXPECT_LT(seconds, 0.3);
}

}  // namespace
}  // namespace weft::test
