// Powers with a small exponent that the host knows, which are products and not calls.
#include <cmath>
#include <limits>
#include <random>

#include "array/lowering.h"
#include "support/arrays.h"

namespace weft::test {
namespace {

constexpr std::array exponents{2.0, 3.0, 4.0, 7.0, 12.0, 16.0, -1.0, -2.0, -13.0, 0.5, 1.5, 3.5, -0.5, -2.5};

/// Special values, short numbers, and numbers whose powers cover the type's range and go beyond it.
template <class T>
std::vector<T> bases_for(double exponent) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> bases{
      0, 1, 3, 9, 10, 0.25, Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min(), Limits::max()};
  std::mt19937 engine(1);
  std::uniform_real_distribution<double> uniform(-1.2, 1.2);
  for (int k = 0; k < 300; ++k)
    bases.push_back(static_cast<T>(
        std::exp2(uniform(engine) * Limits::max_exponent / std::max(std::abs(exponent), 1.2))));
  for (std::size_t k = 0, count = bases.size(); k < count; ++k) bases.push_back(-bases[k]);
  return bases;
}

template <class T>
void expect_accurate(double exponent) {
  using Limits = std::numeric_limits<T>;
  const std::vector<T> bases = bases_for<T>(exponent);
  const std::vector<T> powers = pow(from_host(bases), exponent).template to_vector<T>();
  for (std::size_t k = 0; k < bases.size(); ++k) {
    const long double exact =
        std::pow(static_cast<long double>(bases[k]), static_cast<long double>(exponent));
    const auto nearest = static_cast<T>(exact);
    const auto context = [&] {
      return testing::Message() << bases[k] << " ^ " << exponent << " = " << powers[k];
    };
    if (std::isnan(nearest)) {
      EXPECT_TRUE(std::isnan(powers[k])) << context();
      continue;
    }
    EXPECT_EQ(std::signbit(powers[k]), std::signbit(nearest)) << context();
    if (exact == nearest || std::isinf(nearest)) {
      EXPECT_EQ(powers[k], nearest) << context();
      continue;
    }
    const T size = std::abs(nearest);
    const long double unit = std::nextafter(size, Limits::infinity()) - size;
    const bool near_underflow = size < Limits::min() / Limits::epsilon();
    EXPECT_LE(std::abs(powers[k] - exact) / unit, near_underflow ? 2 : 0.51) << context();
  }
}

TEST(SmallPowers, AreRoundedOnce) {
  for (const double exponent : exponents) {
    expect_accurate<double>(exponent);
    if (exponent == 7 || exponent == -2 || exponent == 1.5) expect_accurate<float>(exponent);
  }
}

TEST(SmallPowers, CallNoMathFunction) {
  const auto calls = [](double exponent) {
    const Array power = pow(counting({3}), exponent);
    detail::Lowering out(power.device().context());
    (void)out.element(power.node(), out.integer(0));
    return std::ranges::count_if(out.kernel.insts, ir::is_math, &ir::Inst::op);
  };
  for (const double exponent : exponents) EXPECT_EQ(calls(exponent), 0) << exponent;
  EXPECT_EQ(calls(0.3), 1);
}

TEST(SmallPowers, BroadcastAndPromoteAsOthersDo) {
  EXPECT_EQ(pow(counting({3}), full({1, 1}, 2.0)).rank(), 2);
  EXPECT_EQ(pow(iota(3), 1.5).dtype(), f64);
  EXPECT_THAT(values(arrayfun([](const Array& x) { return pow(x, 4); }, counting({4}))),
              testing::ElementsAre(0, 1, 16, 81));
}

}  // namespace
}  // namespace weft::test
