// Sums and products whose terms are taken out of order still give what a plain loop does, up to rounding.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <random>

#include "support/arrays.h"

namespace weft::test {
namespace {

using testing::Each;

std::vector<double> repeating(const std::vector<double>& pattern, std::size_t count) {
  std::vector<double> x(count);
  for (std::size_t k = 0; k < count; ++k) x[k] = pattern[k % pattern.size()];
  return x;
}

/// What `fold` gives for a vector in each way that Weft schedules it: whole, down columns, along rows, and in
/// a kernel with a length that is fixed or depends on the element.
std::vector<double> everywhere(const std::vector<double>& x, Array (*fold)(const Operand&, const Axes&)) {
  const Array a = from_host(x);
  const Array one = from_host(std::vector<std::int64_t>{1, 1});
  const Array results = concatenate(
      {fold(a, {0}), fold(eval(tile(a, {1, 17})), {0})(all), fold(eval(tile(transpose(a), {3})), {1})(all),
       arrayfun([&](const Array& k) { return fold(a * k, {0})(0); }, one),
       arrayfun([&](const Array& k) { return fold(a(range(0, k * numel(a))), {0})(0); }, one)},
      0);
  return values(results);
}

TEST(Reordering, LeavesASumFinite) {
  for (const std::size_t count : {201, 2601}) {
    std::vector<double> x = repeating({1e308, -1e308}, count);
    x.back() = 5;
    EXPECT_THAT(everywhere(x, sum), Each(5)) << count;
    x[count - 2] = -HUGE_VAL;
    EXPECT_THAT(everywhere(x, sum), Each(-HUGE_VAL)) << count;
  }
  const Array z = make_complex(from_host(repeating({3e38, -3e38}, 3000)), 1.0);
  EXPECT_EQ(sum(cast(z, c64)).item<std::complex<double>>(), std::complex(0.0, 3000.0));
}

TEST(Reordering, LeavesLargeSumsOfRowsFinite) {
  // Every other row needs no second attempt, and keeps the bits of the usual order.
  const Array rows = iota(1024);
  const Array ordinary = transpose(1.0 / (iota(140) + 3));
  const Array a =
      eval(select(rows % 2 == 0, transpose(from_host(repeating({1e308, -1e308}, 140))), ordinary));
  const std::vector<double> expected = repeating({0, sum(ordinary).item<double>()}, 1024);
  EXPECT_EQ(values(sum(a, {1})), expected);
  const Array b = from_host(repeating({1}, 140UL * 64), {140, 64});
  const auto dot = [&](const Array& i, const Array& j) { return sum(a(i, all) * b(all, j)); };
  EXPECT_EQ(values(arrayfun(dot, iota(256), transpose(iota(64)))), repeating(expected, 256 * 64));
}

TEST(Reordering, LeavesAProductInRange) {
  for (const std::size_t count : {2048, 2560}) {
    EXPECT_THAT(everywhere(values(iota(count)), prod), Each(0));
    EXPECT_THAT(everywhere(repeating({0x1p100, -0x1p-100}, count), prod), Each(1));
    // One partial product is subnormal, and none overflows.
    const std::vector<double> x = repeating({1e-5, 316.3, 316.1, 1}, count);
    EXPECT_THAT(everywhere(x, prod), Each(std::accumulate(x.begin(), x.end(), 1.0, std::multiplies())));
  }
}

TEST(Reordering, KeepsARunningSumFromFalling) {
  std::mt19937_64 random(1);
  std::vector<double> x(6000);
  std::ranges::generate(x,
                        [&] { return random() % 3 == 0 ? std::generate_canonical<double, 53>(random) : 0; });
  const Array a = from_host(x);
  for (const Array& running :
       {cumsum(a), cumsum(cast(a, f32)), cumsum(stack({a * 3, a}, 1), 0)(all, 1), cumsum(transpose(a), 1)}) {
    const std::vector<double> c = values(running);
    for (std::size_t k = 1; k < c.size(); ++k)
      ASSERT_TRUE(x[k] == 0 ? c[k] == c[k - 1] : c[k] >= c[k - 1]) << k;
    EXPECT_NEAR(c.back(), std::accumulate(x.begin(), x.end(), 0.0), 1e-3);
  }
}

TEST(Reordering, LeavesRunningResultsInRange) {
  EXPECT_THAT(values(cumprod(cast(iota(3001), f64))), Each(0));
  EXPECT_THAT(values(abs(cumprod(cast(iota(3001), c128)))), Each(0));
  // Each swing straddles the border of two blocks, or fills one.
  std::vector<double> factors(3000, 1);
  std::vector<double> terms(3000, 0);
  for (const std::size_t k : {247, 990}) {
    std::ranges::copy(std::array{0x1p1000, 0x1p-1000, 0x1p-1000, 0x1p1000, 3.0}, &factors[k]);
    std::ranges::copy(std::array{-1e308, 1e308, 1e308, -1e308}, &terms[k]);
  }
  const std::vector<double> products = values(cumprod(from_host(factors)));
  const std::vector<double> sums = values(cumsum(from_host(terms)));
  std::partial_sum(factors.begin(), factors.end(), factors.begin(), std::multiplies());
  std::partial_sum(terms.begin(), terms.end(), terms.begin());
  EXPECT_EQ(products, factors);
  EXPECT_EQ(sums, terms);
}

TEST(Moments, OfEqualOrHugeTermsAreRight) {
  const auto spread = [](const Operand& a, const Axes& axes) { return stdev(a, axes); };
  for (const std::size_t count : {3, 2601}) {
    for (const double x : {0.1, 1e308}) {
      EXPECT_THAT(everywhere(std::vector(count, x), mean), Each(x)) << count;
      EXPECT_THAT(everywhere(std::vector(count, x), spread), Each(0)) << count;
    }
    EXPECT_THAT(everywhere(repeating({0x1p1023, 0x1p1023, 0x1p1023 * 1.75}, count), mean), Each(0x1.4p1023));
  }
  EXPECT_EQ(mean(full({100'000}, 0.1F)).item<float>(), 0.1F);
  EXPECT_EQ(mean(vector_of({0.2, 0.1, 0.3})).item<double>(), (0.2 + 0.1 + 0.3) / 3);
  EXPECT_EQ(mean(vector_of({1e308, 1e308, -HUGE_VAL})).item<double>(), -HUGE_VAL);
  EXPECT_EQ(median(vector_of({1e308, 1.5e308})).item<double>(), 1.25e308);
  EXPECT_EQ(vector_norm(vector_of({0x3p1020, 0x4p1020})).item<double>(), 0x5p1020);
}

TEST(Moments, OfWindowsAndOfAllPairsAreRight) {
  // Neighbouring windows share work on the CPU, and pairs share loads on a GPU.
  const Array rows = iota(70);
  const Array image = eval(select(rows < 20, 0.1, select(rows < 40, 1e308, rows * 1.0)) + zeros({1, 70}));
  const auto window = [&](const Array& r, const Array& c) {
    return mean(image(range(r, r + 7), range(c, c + 7)));
  };
  const Array means = arrayfun(window, iota(64), transpose(iota(64)));
  EXPECT_THAT(values(means(range(0, 14), all)), Each(0.1));
  EXPECT_THAT(values(means(range(20, 34), all)), Each(1e308));
  EXPECT_THAT(values(means(50, all)), Each(53));

  const Array weights = from_host(repeating({1}, 256UL * 70), {256, 70});
  const auto pair = [&](const Array& i, const Array& j) { return mean(image(i, all) * weights(j, all)); };
  EXPECT_EQ(values(arrayfun(pair, iota(64), transpose(iota(256)))),
            values(tile(image(range(0, 64), 0), {1, 256})));
}

}  // namespace
}  // namespace weft::test
