// Reductions, masks, scans and scatters on devices whose memory is the host's, where they take few launches.
#include <cmath>
#include <limits>
#include <random>

#include "ops/accumulate.h"
#include "ops/generate.h"
#include "support/arrays.h"

namespace weft::test {
namespace {

using experimental::Counters;
using testing::ElementsAre;

class OnTheHost : public testing::Test {
  void SetUp() override {
    if (detail::is_offloaded(Device::current().context())) GTEST_SKIP() << "the device has memory of its own";
  }
};

std::vector<double> noise(std::size_t count) {
  std::mt19937 engine(1);
  std::vector<double> data(count);
  for (double& x : data) x = std::uniform_real_distribution<double>(-1, 1)(engine);
  return data;
}

std::int64_t launches_of(const std::function<Array()>& compute) {
  const Counters counters;
  (void)eval(compute());
  return counters.launches();
}

TEST_F(OnTheHost, AReductionTakesOneLaunchAndArithmeticOnItNone) {
  for (const std::size_t n : {200, 70'001}) {
    const Array x = from_host(noise(n));
    EXPECT_EQ(launches_of([&] { return sqrt(sum(x * x)) / 3 < 1e-8; }), 1) << n;
    EXPECT_EQ(launches_of([&] { return vector_norm(x); }), 1) << n;
    EXPECT_EQ(launches_of([&] { return mean(x); }), 1) << n;
    EXPECT_EQ(launches_of([&] { return max(x); }), 1) << n;
    EXPECT_EQ(launches_of([&] { return any_of(x > 2); }), 1) << n;
    EXPECT_EQ(launches_of([&] { return mean(x * x); }), 2) << n;
    EXPECT_EQ(launches_of([&] { return argmin(x); }), 2) << n;
  }
  const Array few = from_host(noise(100));
  EXPECT_EQ(launches_of([&] { return vector_norm(few); }), 1);
  const Array tall = from_host(noise(15'000), {5000, 3});
  EXPECT_EQ(launches_of([&] { return sum(tall, {0}); }), 1);
  const Array wide = from_host(noise(15'000), {3, 5000});
  EXPECT_EQ(launches_of([&] { return sum(wide, {1}); }), 1);
}

TEST_F(OnTheHost, PartialsCombineAsInAKernel) {
  std::vector<double> data = noise(6500);
  data[17] = std::numeric_limits<double>::quiet_NaN();
  const Array x = from_host(data);
  const Array odd = eval(cast(from_host(noise(6500)) * 1e6, i64) | 1);
  const Array z = eval(make_complex(from_host(noise(6500)), cast(odd, f64)));
  const std::vector<std::function<Array(const Array&)>> folds{
      [&](const Array& k) { return min(x + k); },      [&](const Array& k) { return max(x + k); },
      [&](const Array& k) { return argmax(x + k); },   [&](const Array& k) { return prod(odd + k) % 1000; },
      [&](const Array& k) { return min(odd + k); },    [&](const Array& k) { return imag(sum(z + k)); },
      [&](const Array& k) { return real(sum(z + k)); }};
  for (const auto& fold : folds) EXPECT_EQ(values(fold(0))[0], values(arrayfun(fold, iota(2)))[0]);
}

TEST_F(OnTheHost, AMaskIsListedWithoutALaunch) {
  for (const std::size_t n : {0, 7, 64, 129, 1000}) {
    for (const double threshold : {-2.0, -0.9, 0.0, 0.99, 2.0}) {
      const std::vector<double> data = noise(n);
      std::vector<double> expected;
      for (std::size_t k = 0; k < n; ++k) {
        if (data[k] > threshold) expected.push_back(static_cast<double>(k));
      }
      const Array mask = eval(from_host(data) > threshold);
      const Counters counters;
      const Array found = eval(find(mask));
      EXPECT_EQ(counters.launches(), 0);
      EXPECT_EQ(values(found), expected) << n << " above " << threshold;
    }
  }
}

TEST_F(OnTheHost, ARunningSumTakesOnePassAndHasTheBitsOfTwo) {
  std::vector<double> data = noise(3000);
  data[0] = -0.0;
  for (const double odd_one : {0.5, 1e308, std::numeric_limits<double>::infinity()}) {
    data[1500] = odd_one;
    const Array x = from_host(data);
    const std::vector<double> sums = values(cumsum(x));
    EXPECT_TRUE(std::signbit(sums[0]));
    // A huge term in another column sends the whole matrix through two passes.
    for (const double neighbour : {1.0, 1e308}) {
      const Array two = eval(concatenate({reshape(x, {3000, 1}), zeros({3000, 1}) + neighbour}, 1));
      EXPECT_EQ(sums, values(cumsum(two)(all, 0)));
      EXPECT_EQ(sums, values(cumsum(eval(transpose(two)), 1)(0, all)));
    }
  }
  const Array x = from_host(noise(3000));
  EXPECT_EQ(launches_of([&] { return cumsum(x); }), 1);
  EXPECT_EQ(launches_of([&] { return cumsum(x > 0); }), 2);
  // The second launch asks whether any sum was huge.
  const Array two = from_host(noise(3000), {1500, 2});
  EXPECT_EQ(launches_of([&] { return cumsum(two); }), 2);
}

TEST_F(OnTheHost, AScatterChecksItsPositionsInItsOnlyLaunch) {
  const Array positions = eval(iota(1000) % 3);
  const auto totals = [&](std::int64_t bins) {
    return detail::accumulate_in_bounds(ir::Op::add, positions, counting({1000}), bins,
                                        detail::constant(1, f64));
  };
  const Counters counters;
  EXPECT_THAT(values(totals(4).value_or(Array())), ElementsAre(166'834, 166'168, 166'501, 1));
  EXPECT_EQ(counters.launches(), 1);
  EXPECT_FALSE(totals(2).has_value());
}

}  // namespace
}  // namespace weft::test
