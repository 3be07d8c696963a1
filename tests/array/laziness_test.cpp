#include <thread>

#include "runtime/processes.h"
#include "support/arrays.h"
#include "support/environment.h"

namespace weft::test {
namespace {

using experimental::Counters;
using testing::ElementsAre;

TEST(Fusion, AnExpressionIsOneKernelAndWaitsToBeRead) {
  Array a = counting({40, 30});
  const Array b = counting({40});
  const Counters counters;
  a(a > 1000) = 0.0;
  a = sqrt(a(all, range(0, 30, 2)) * b + 1);
  EXPECT_EQ(counters.launches(), 0);
  EXPECT_EQ(a(3, 0).item<double>(), std::sqrt(10.0));
  EXPECT_EQ(counters.launches(), 1);
  EXPECT_EQ(counters.allocated_bytes(), 40 * 15 * 8);
}

TEST(Fusion, ReachesIntoLongReductions) {
  const Array a = counting({200'000});
  const Counters counters;
  EXPECT_EQ(sum(square(a - (a - 2))).item<double>(), 800'000);
  EXPECT_LT(counters.allocated_bytes(), 200'000 * 8 / 50);
}

TEST(Fusion, ASharedSubexpressionIsNotMultiplied) {
  Array x = counting({4}) > 1;
  for (int k = 0; k < 100; ++k) x = x * x;
  const Counters counters;
  EXPECT_THAT(values(x), ElementsAre(0, 0, 1, 1));
  EXPECT_EQ(counters.launches(), 1);
}

TEST(Fusion, AllPairsAreReducedTwiceWithoutBeingStored) {
  if (Device::current().id() == "reference") GTEST_SKIP() << "slow";
  const Array x = counting({7000});
  const Array distances = abs(x - transpose(x));
  const Counters counters;
  EXPECT_EQ(max(distances, {1})(0).item<double>(), 6999);
  EXPECT_EQ(min(distances, {1})(5).item<double>(), 0);
  EXPECT_LT(counters.allocated_bytes(), 1'000'000);
}

TEST(Loops, ThatNeverReadStayBounded) {
  const Array y = counting({8});
  Array x = zeros({8});
  const Counters counters;
  for (int k = 0; k < 100'000; ++k) x += y;
  EXPECT_EQ(x(7).item<double>(), 700'000);
  EXPECT_LE(counters.compilations(), 4);
  EXPECT_LT(counters.allocated_bytes() - counters.temporary_bytes(), 1000);
}

TEST(Loops, ThatReadAReductionSettleOnAFewKernels) {
  Array x = counting({8});
  const Counters counters;
  for (int k = 1; k <= 100; ++k) {
    x = x + 0.5;
    EXPECT_EQ(sum(x).item<double>(), 28 + 4 * k);
  }
  EXPECT_LE(counters.compilations(), 3);
}

TEST(Loops, OfAStencilRunOneKernelAStep) {
  Array u = counting({64});
  const Counters counters;
  for (int k = 0; k < 50; ++k) u = concatenate({0, (u(range(0, 62)) + u(range(2, 64))) / 2, 63});
  EXPECT_EQ(values(u), values(counting({64})));
  EXPECT_LE(counters.launches(), 50);
  EXPECT_LE(counters.compilations(), 3);
}

TEST(Loops, ChangingScalarsAndSizesCompileAtMostThreeTimes) {
  const Counters counters;
  for (int k = 1; k <= 60; ++k) {
    const int offset = k < 30 ? 5 : 40 - k;
    EXPECT_EQ(values(cbrt(counting({k}) * 0) + k * 0.5 - offset).back(), k * 0.5 - offset);
  }
  EXPECT_LE(counters.compilations(), 3);
}

TEST(Loops, SumHundredsOfDistinctArrays) {
  Array total = zeros({5});
  for (int k = 0; k < 300; ++k) total += counting({400})(range(k, k + 5));
  EXPECT_EQ(total(4).item<double>(), 299 * 150 + 1200);
}

TEST(Wait, FinishesEveryArrayStillReferencedAndNoOther) {
  const Array a = counting({10});
  const Array b = (a + 1) * 2;
  const Array c = zeros({3});
  const Counters before;
  (void)(a * 7);
  Device::current().wait();
  EXPECT_EQ(before.launches(), 2);
  const Counters after;
  EXPECT_EQ(values(b).back() + values(c).back(), 20);
  EXPECT_EQ(after.launches(), 0);
}

TEST(Wait, DoesNotStoreTheSequenceBehindASlice) {
  const Array slice = iota(std::int64_t{1} << 40)(range(5, 8));
  Device::current().wait();
  EXPECT_THAT(values(slice), ElementsAre(5, 6, 7));
}

TEST(Threads, DoNotHangAForkedChild) {
  const Array x = iota(100);
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) (void)(x + 1 + x);
  });
  EXPECT_TRUE(all_succeed(30, [&] { return (x + 2).numel() == 100; }));
}

TEST(Threads, ShareOneLazyArrayWithNoSetup) {
  for (int round = 0; round < 20; ++round) {
    const Array shared = counting({3000}) * 2 + 1;
    std::array<double, 4> sums{};
    {
      std::vector<std::jthread> threads;
      threads.reserve(sums.size());
      for (std::size_t k = 0; k < sums.size(); ++k) {
        threads.emplace_back([&, k] {
          Array own = shared;
          own(0) = static_cast<double>(k);
          sums.at(k) = sum(arrayfun([&](const Array& x) { return x + shared(0); }, own)).item<double>();
        });
      }
    }
    EXPECT_THAT(sums, ElementsAre(9'002'999, 9'003'000, 9'003'001, 9'003'002));
  }
}

TEST(Fast, ALongArgminFindsItsMinimum) {
  const Array x = counting({3000});
  const FastScope fast;
  const Array terms = square(x * 0.5 - 700) + 0.1;
  EXPECT_EQ(argmin(terms).item<int>(), 1400);
}

TEST(Fast, BindsWhenAnExpressionIsBuilt) {
  const double x = 1 + 0x1p-30;
  const Array a = vector_of({x, x});
  const Array strict = a * a - x * x;
  const FastScope fast;
  const Array loose = a * a - x * x;
  const Counters counters;
  EXPECT_THAT(values(strict), ElementsAre(0, 0));
  const std::int64_t strict_kernels = counters.compilations();
  EXPECT_THAT(values(loose)[0], testing::AnyOf(0, 0x1p-60));
  EXPECT_EQ(counters.compilations(), strict_kernels + 1);
}

}  // namespace
}  // namespace weft::test
