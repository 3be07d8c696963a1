#include <cmath>
#include <complex>
#include <limits>
#include <random>

#include "support/arrays.h"
#include "support/environment.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::IsNan;

/// The manual's order of summation, written out with no help from the library.
float documented_sum(std::span<const float> terms) {
  std::vector<float> partials(terms.size() <= 128 ? 1 : (terms.size() + 2047) / 2048 * 32);
  for (std::size_t k = 0; k < terms.size(); ++k)
    partials[terms.size() <= 128 ? 0 : k / 2048 * 32 + k % 32] += terms[k];
  for (std::size_t step = 1; step < partials.size(); step *= 2) {
    for (std::size_t k = 0; k + step < partials.size(); k += 2 * step) partials[k] += partials[k + step];
  }
  return partials.front();
}

TEST(Sum, TheOrderDependsOnTheLengthAlone) {
  std::mt19937 random(1);
  for (const std::size_t n : {0, 1, 128, 129, 600, 2048, 2049, 70'001}) {
    constexpr std::size_t columns = 17;
    std::vector<float> data(n * columns);
    for (float& x : data) x = std::uniform_real_distribution<float>(-1, 1)(random);
    std::vector<float> expected;
    expected.reserve(columns);
    for (std::size_t j = 0; j < columns; ++j)
      expected.push_back(documented_sum(std::span(data).subspan(j * n, n)));

    const Array a = from_host(data, {n, columns});
    EXPECT_EQ(sum(a(all, 3)).item<float>(), expected[3]) << n;
    EXPECT_EQ(sum(a, {0}).to_vector<float>(), expected) << n;
    EXPECT_EQ(sum(eval(transpose(a)), {1}).to_vector<float>(), expected) << n;
    EXPECT_EQ(arrayfun([&](const Array& j) { return sum(a(all, j)); }, iota(columns)).to_vector<float>(),
              expected)
        << n;
  }
}

TEST(Sum, OfManySinglesStaysAccurate) {
  const bool interpreted = Device::current().id() == "reference";
  const std::int64_t n = interpreted && !full_run() ? 1'000'000 : 100'000'000;
  EXPECT_EQ(sum(ones({n}, f32)).item<double>(), n);
  EXPECT_NEAR(mean(full({2, n / 2}, 0.1F), {1})(1).item<double>(), 0.1F, 1e-7);
}

TEST(Reductions, KeepTheirAxesWithExtentOne) {
  const Array a = counting({2, 3, 2});
  EXPECT_EQ(sum(a).rank(), 0);
  EXPECT_THAT(sum(a, {0, 2}).shape(), ElementsAre(1, 3, 1));
  EXPECT_THAT(values(sum(a, {0, 2})), ElementsAre(14, 22, 30));
  EXPECT_THAT(values(prod(a, {1})), ElementsAre(0, 15, 480, 693));
  EXPECT_THAT(values(max(a - mean(a, {1}), {0, 1})), ElementsAre(2, 2));
  EXPECT_EQ(values(sum(a, {5})), values(a));
  EXPECT_REFUSED(sum(a, {1, 1}), invalid_argument, "axis 1 is named twice");
  EXPECT_REFUSED(sum(a, {-1}), invalid_argument, "no axis -1");
}

TEST(Reductions, IntegersAccumulateIn64Bits) {
  const Array bytes = full({3000}, std::uint8_t{255});
  EXPECT_EQ(sum(bytes).dtype(), u64);
  EXPECT_EQ(sum(bytes).item<int>(), 765'000);
  EXPECT_EQ(sum(iota(10) > 6).dtype(), i64);
  EXPECT_EQ(mean(iota(4)).item<double>(), 1.5);
  EXPECT_EQ(max(bytes).dtype(), u8);
  EXPECT_EQ(max(iota(3) > 1).dtype(), boolean);
}

TEST(Reductions, SkipNanAndPreferTheFirstOfEquals) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const double inf = std::numeric_limits<double>::infinity();
  for (const std::size_t n : {6, 5000}) {
    std::vector<double> data(3 * n, nan);
    data[2] = data[n - 1] = 1;
    data[3] = data[n - 2] = 4;
    data[2 * n + 1] = inf;
    const Array a = from_host(data, {n, 3});
    EXPECT_THAT(values(min(a, {0})), ElementsAre(1, IsNan(), inf));
    EXPECT_THAT(values(argmin(a, {0})), ElementsAre(2, 0, 1));
    EXPECT_THAT(values(argmax(a, {0})), ElementsAre(3, 0, 1));
    EXPECT_EQ(argmax(a).item<std::size_t>(), 2 * n + 1);
  }
}

TEST(Reductions, OfNothing) {
  const Array none = zeros({0, 2});
  EXPECT_THAT(values(sum(none, {0})), ElementsAre(0, 0));
  EXPECT_EQ(prod(none).item<double>(), 1);
  EXPECT_THAT(mean(none).item<double>(), IsNan());
  EXPECT_FALSE(any_of(none).item<bool>());
  EXPECT_TRUE(all_of(none).item<bool>());
  EXPECT_THAT(min(none, {1}).shape(), ElementsAre(0, 1));
  EXPECT_REFUSED(min(none), invalid_argument, "min: there are no elements");
  EXPECT_REFUSED(argmax(none, {0}), invalid_argument, "argmax: there are no elements");
}

TEST(Reductions, AnyAndAllSeeTheLastElement) {
  EXPECT_TRUE(any_of(iota(5001) == 5000).item<bool>());
  EXPECT_FALSE(all_of(iota(5001) != 5000).item<bool>());
}

TEST(Reductions, OfComplexNumbers) {
  using Z = std::complex<double>;
  EXPECT_EQ(prod(vector_of({Z(1, 2), Z(3, -1)})).item<Z>(), Z(5, 5));
  EXPECT_EQ(mean(make_complex(iota(3001), -2.0)).item<Z>(), Z(1500, -2));
  EXPECT_REFUSED(min(zeros({2}, c64)), type_mismatch, "no order");
}

TEST(Reductions, CountPast32Bits) {
  if (!full_run() || Device::current().id() == "reference") GTEST_SKIP() << "slow";
  const std::int64_t n = (std::int64_t{1} << 31) + 1;
  EXPECT_EQ(sum(iota(n) % 2 == 0).item<std::int64_t>(), n / 2 + 1);
}

}  // namespace
}  // namespace weft::test
