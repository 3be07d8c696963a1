// Operands at the ends of their types' ranges keep their values.
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include "support/arrays.h"

namespace weft::test {
namespace {

using testing::DoubleEq;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsNan;
using Z = std::complex<double>;

constexpr double infinity = std::numeric_limits<double>::infinity();

TEST(MixedSigns, NoChosenValueWraps) {
  const Array a = vector_of({-8, 7});
  const Array b = vector_of({5U, 4'000'000'000U});
  EXPECT_THAT(values(maximum(a, b)), ElementsAre(5, 4e9));
  EXPECT_THAT(values(minimum(b, abs(a))), ElementsAre(5, 7));
  EXPECT_THAT(values(select(a > 0, a, b)), ElementsAre(5, 7));
  EXPECT_THAT(values(clamp(b, Array(-1), Array(10))), ElementsAre(5, 10));
  EXPECT_THAT(values(concatenate({abs(a), b})), ElementsAre(8, 7, 5, 4e9));

  const char* text = "cannot hold a negative operand";
  EXPECT_REFUSED(minimum(b, a), invalid_argument, text);
  EXPECT_REFUSED(select(a > 0, b, a), invalid_argument, text);
  EXPECT_REFUSED(clamp(a, Array(-9), b), invalid_argument, text);
  EXPECT_REFUSED(clamp(b, Array(-9), a), invalid_argument, text);
  EXPECT_REFUSED(concatenate({a, b}), invalid_argument, text);
  EXPECT_REFUSED(stack({b, a}), invalid_argument, text);
  const auto smaller = [](const Array& x, const Array& y) { return minimum(x, y); };
  EXPECT_REFUSED(values(arrayfun(smaller, a, b)), invalid_argument, text);
}

TEST(MixedSigns, AShiftKeepsItsOperandsSign) {
  const Array counts = vector_of({1U, 4'000'000'000U});
  EXPECT_THAT(values(Array(-8) >> counts), ElementsAre(-4, -1));
  EXPECT_THAT(values(Array(std::int8_t{-128}) << counts), ElementsAre(-256, 0));
}

TEST(MixedSigns, AHugeUnsignedArgumentDoesNotSaturate) {
  const std::uint64_t huge = ~std::uint64_t{0};
  const char* text = "does not fit in i64";
  EXPECT_THAT(values(circshift(iota(3), std::uint64_t{4})), ElementsAre(2, 0, 1));
  EXPECT_REFUSED(circshift(iota(5), huge), invalid_argument, text);
  EXPECT_REFUSED(randi({3}, 5, huge), invalid_argument, text);
  EXPECT_REFUSED(loop(huge, huge, [](const Array&) {}), invalid_argument, text);
  const auto shifted = [](const Array& k) { return circshift(iota(5), k)(0); };
  EXPECT_REFUSED(values(arrayfun(shifted, vector_of({huge}))), invalid_argument, text);
}

TEST(Interpolation, SubtractsIntegerCoordinatesExactly) {
  const std::int64_t now = 1'700'000'000'000'000'000;
  const Array knots = now + vector_of<std::int64_t>({0, 5});
  const Array at = now + vector_of<std::int64_t>({-1, 2, 3, 5});
  const Array y = vector_of({0.0, 10.0});
  EXPECT_THAT(values(interp1(knots, y, at)), ElementsAre(IsNan(), 4, 6, 10));
  EXPECT_THAT(values(interp1(cast(knots, u64), cast(y, f32), cast(at, u64))), ElementsAre(IsNan(), 4, 6, 10));
  EXPECT_THAT(values(interp1(knots, y, at, Interpolation::nearest)), ElementsAre(IsNan(), 0, 10, 10));
  EXPECT_THAT(values(interp2(knots, y, stack({y, y + 10}, 1), at, 5.0)), ElementsAre(IsNan(), 9, 11, 15));
  using Limits = std::numeric_limits<std::int64_t>;
  EXPECT_THAT(values(interp1(vector_of({Limits::min(), Limits::max()}), y, 0)), ElementsAre(5));
  EXPECT_REFUSED(interp1(knots, y, 1.7e18), invalid_argument, "cannot hold an integer coordinate");
}

TEST(Interpolation, NeedsNoSlopeThatIsInRange) {
  const auto line = [](double x0, double x1, double y0, double y1, double at) {
    return interp1(vector_of({x0, x1}), vector_of({y0, y1}), vector_of({at})).item<double>();
  };
  EXPECT_DOUBLE_EQ(line(0, 1, -1e308, 1e308, 0.75), 5e307);
  EXPECT_DOUBLE_EQ(line(-1e308, 1e308, 0, 1, 0), 0.5);
  EXPECT_DOUBLE_EQ(line(0, 2e200, 0, 2e-200, 1e200), 1e-200);
  EXPECT_DOUBLE_EQ(line(0, 2e-200, 0, 2e200, 1e-200), 1e200);
  EXPECT_EQ(line(-1e308, 1e308, 0.1, 0.1, 9e307), 0.1);
  EXPECT_EQ(line(0, 1, infinity, 1, 0.5), infinity);
  const Array unit = vector_of({0.0F, 1.0F});
  EXPECT_THAT(values(interp1(unit, vector_of({-0x1p127F, 0x1p127F}), 0.75)), ElementsAre(0x1p126));
  EXPECT_EQ(interp1(unit, vector_of({Z(1, -1e308), Z(3, 1e308)}), 0.5).item<Z>(), Z(2, 0));
  EXPECT_THAT(values(interp1(vector_of({1e308, 1.6e308}), unit, 1.5e308, Interpolation::nearest)),
              ElementsAre(1));
}

TEST(ComplexExtremes, WholePowersAreExactWhateverTheExponentsType) {
  const Array z = vector_of({Z(0, 1), Z(1, 1), Z(-2, 0)});
  for (const Array& power : {pow(z, 2.0), pow(z, eval(full({3}, 2.0F))), pow(z, Z(2, 0))})
    EXPECT_THAT(power.to_vector<Z>(), ElementsAre(Z(-1, 0), Z(0, 2), Z(4, 0)));
  EXPECT_THAT(pow(z, -2.0).to_vector<Z>(), ElementsAre(Z(-1, 0), Z(0, -0.5), Z(0.25, 0)));
}

TEST(ComplexExtremes, SignHasLengthOne) {
  const Array z = vector_of({Z(1.5e308, 1.5e308), Z(5e-324, 5e-324)});
  EXPECT_THAT(values(real(sign(z))), testing::Each(DoubleEq(std::numbers::sqrt2 / 2)));
}

TEST(Norms, OfAnOrderBelowOneCountEveryElement) {
  EXPECT_THAT(values(vector_norm(vector_of({1e300, 1e-300}), 0.01) / std::pow(1e3 + 1e-3, 100)),
              ElementsAre(DoubleNear(1, 1e-12)));
  EXPECT_THAT(values(vector_norm(full({10'000}, 1e-300), 0.01) / 1e100), ElementsAre(DoubleNear(1, 1e-11)));
  EXPECT_THAT(values(vector_norm(vector_of({0.0, 0.0}), 0.5)), ElementsAre(0));
}

}  // namespace
}  // namespace weft::test
