#include <cmath>
#include <complex>
#include <limits>
#include <sstream>

#include "support/arrays.h"

namespace weft::test {
namespace {

using std::complex;
using testing::ElementsAre;
using testing::IsNan;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

static_assert(!std::is_constructible_v<bool, Array>, "if (array) must not compile");
static_assert(!std::is_convertible_v<Array, double> && std::is_constructible_v<double, Array>);

TEST(Types, TheWiderTypeOfTheHigherKindWins) {
  const auto sum_of = [](DType a, DType b) { return (zeros({2}, a) + zeros({2}, b)).dtype(); };
  EXPECT_EQ(sum_of(i64, f32), f32);
  EXPECT_EQ(sum_of(f32, f64), f64);
  EXPECT_EQ(sum_of(u8, i16), i16);
  EXPECT_EQ(sum_of(i32, u32), u32);
  EXPECT_EQ(sum_of(boolean, u8), u8);
  EXPECT_EQ(sum_of(boolean, boolean), i32);
  EXPECT_EQ(sum_of(i64, c64), c64);
  EXPECT_EQ(sum_of(f64, c64), c128);
  EXPECT_EQ(sqrt(iota(2)).dtype(), f64);
}

TEST(Types, HostNumbersAdoptTheArraysTypeWithinItsKind) {
  EXPECT_EQ((zeros({2}, f32) * 0.5).dtype(), f32);
  EXPECT_EQ((zeros({2}, u8) + 1).dtype(), u8);
  EXPECT_EQ((zeros({2}, u8) * 0.5).dtype(), f64);
  EXPECT_EQ((zeros({2}, u8) * 0.5F).dtype(), f32);
  EXPECT_EQ((zeros({2}, f32) * complex(0.0, 1.0)).dtype(), c64);
  EXPECT_EQ((zeros({2}, f64) * complex(0.0F, 1.0F)).dtype(), c128);
  EXPECT_EQ((zeros({2}, f32) * Array(0.5)).dtype(), f64);
  EXPECT_REFUSED(zeros({2}, u8) + 300, invalid_argument, "300 does not fit in u8");
  EXPECT_REFUSED(zeros({2}, u64) * -1, invalid_argument, "-1 does not fit in u64");
}

TEST(Types, EveryTypeSurvivesTheRoundTrip) {
  const auto round_trip = []<class T>(std::vector<T> data) {
    const Array a = from_host(data);
    EXPECT_EQ(a.dtype(), dtype_of<T>);
    EXPECT_EQ(a.to_vector<T>(), data);
    EXPECT_EQ(a(1).template item<T>(), data[1]);
  };
  const auto extremes = [&]<class... T>(T...) {
    (round_trip(std::vector{std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()}), ...);
  };
  extremes(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{}, std::uint8_t{}, std::uint16_t{},
           std::uint32_t{}, std::uint64_t{}, float{}, double{});
  round_trip(std::vector{complex(1.0F, 2.0F), complex(3.0F, -4.0F)});
  round_trip(std::vector{complex(1.0, 2.0), complex(3.0, -4.0)});
  EXPECT_THAT(vector_of({true, false}).to_vector<bool>(), ElementsAre(true, false));
}

TEST(Integers, WrapAndTruncateAndDivideByZeroToZero) {
  const Array a = vector_of({7, -7, 7, std::numeric_limits<int>::min()});
  const Array b = vector_of({2, 2, 0, -1});
  EXPECT_THAT((a / b).to_vector<int>(), ElementsAre(3, -3, 0, std::numeric_limits<int>::min()));
  EXPECT_THAT((a % b).to_vector<int>(), ElementsAre(1, -1, 0, 0));
  EXPECT_THAT(values(vector_of<std::uint8_t>({200, 5}) + 100), ElementsAre(44, 105));
  EXPECT_THAT(values(vector_of({-8, 1}) >> 1 ^ 1), ElementsAre(-3, 1));
  EXPECT_THAT(values(pow(vector_of({2, -1, 3, 0, 5}), vector_of({10, -3, -1, 0, 1}))),
              ElementsAre(1024, -1, 0, 1, 5));
}

TEST(Integers, CompareByValueWhateverTheirSignedness) {
  const Array small = vector_of({-1, 1});
  EXPECT_THAT(values(small < vector_of({1U, 1U})), ElementsAre(1, 0));
  const Array huge = vector_of({~std::uint64_t{0}, std::uint64_t{1}});
  EXPECT_THAT(values(small == huge), ElementsAre(0, 1));
  EXPECT_THAT(values(huge > small), ElementsAre(1, 0));
  EXPECT_THAT(values(huge <= -1), ElementsAre(0, 0));
  EXPECT_THAT(values(vector_of<std::uint8_t>({255, 44}) < 300), ElementsAre(1, 1));
}

TEST(Casts, SaturateAndTurnNanIntoZero) {
  const Array a = vector_of({-300.0, -1.9, 1.9, 300.0, not_a_number, infinity});
  EXPECT_THAT(values(cast(a, i8)), ElementsAre(-128, -1, 1, 127, 0, 127));
  EXPECT_THAT(values(cast(vector_of({-5, 500}), u8)), ElementsAre(0, 255));
  EXPECT_REFUSED(cast(zeros({2}, c64), f64), type_mismatch, "imaginary part");
}

TEST(Elementwise, ClampComparesIntegersByValue) {
  EXPECT_THAT(values(clamp(vector_of({-1, 3, 9}), vector_of({1U}), vector_of({5U}))), ElementsAre(1, 3, 5));
}

TEST(Elementwise, NanIsSkippedByMinimumAndKeptByClampAndSign) {
  const Array a = vector_of({not_a_number, -3.0, 0.5, infinity});
  EXPECT_THAT(values(minimum(a, 1)), ElementsAre(1, -3, 0.5, 1));
  EXPECT_THAT(values(clamp(a, 0, 1)), ElementsAre(IsNan(), 0, 0.5, 1));
  EXPECT_THAT(values(sign(a)), ElementsAre(IsNan(), -1, 1, 1));
  EXPECT_THAT(values(isnan(a) + 2 * isinf(a) + 4 * isfinite(a)), ElementsAre(1, 4, 4, 2));
  EXPECT_THAT(values((a > 0 && !(a > 1)) || a < -1), ElementsAre(0, 1, 1, 0));
}

TEST(Elementwise, RoundsHalvesBothWays) {
  const Array a = vector_of({-2.5, 0.49999999999999994, 1.5, 2.5});
  EXPECT_THAT(values(round(a)), ElementsAre(-3, 0, 2, 3));
  EXPECT_THAT(values(rint(a)), ElementsAre(-2, 0, 2, 2));
}

TEST(Elementwise, MultiplyAddIsNotFused) {
  const double x = 1 + 0x1p-30;
  const Array a = vector_of({x});
  EXPECT_THAT(values(a * a - x * x), ElementsAre(0));
}

TEST(Broadcasting, AlignsLeadingAxes) {
  const Array a = counting({2, 3}) + vector_of({10.0, 20.0}) + 100 * counting({1, 1, 2});
  EXPECT_THAT(a.shape(), ElementsAre(2, 3, 2));
  EXPECT_THAT(values(a), ElementsAre(10, 21, 12, 23, 14, 25, 110, 121, 112, 123, 114, 125));
  EXPECT_THAT((zeros({0, 1}) + zeros({1, 3})).shape(), ElementsAre(0, 3));
}

TEST(Broadcasting, AMismatchNamesBothShapesAndTheLine) {
  const std::string line = "elementwise_test.cpp:" + std::to_string(__LINE__ + 1);
  const std::string message = refusal(Code::size_mismatch, [] { (void)(counting({2, 3}) + counting({3})); });
  EXPECT_THAT(message, testing::StartsWith("operator+: shapes {2, 3} and {3} do not broadcast"));
  EXPECT_THAT(message, testing::HasSubstr(line));
}

TEST(Complex, FunctionsAgreeWithTheStandardLibraryAlsoOnBranchCuts) {
  using Z = complex<double>;
  const std::vector<Z> points{{0.3, 0.4}, {-2, 1.5}, {1e-9, -2e-9}, {-4, 0},   {-4, -0.0},
                              {3, 0},     {0, 2},    {0.999, 0.01}, {25, -3.0}};
  const Array z = from_host(points);
  std::vector<Operand> results;
  std::vector<Z> expected;
  const auto check = [&](const Array& result, const auto& exact) {
    results.emplace_back(result);
    for (const Z point : points) expected.emplace_back(exact(complex<long double>(point)));
  };
  // One kernel for several functions keeps the test quick.
  const auto compare = [&] {
    const std::vector<Z> actual = concatenate(std::exchange(results, {})).to_vector<Z>();
    for (std::size_t k = 0; k < actual.size(); ++k) {
      EXPECT_LE(std::abs(actual[k] - expected[k]), 1e-14 * std::abs(expected[k]))
          << "function " << k / points.size() << " of " << points[k % points.size()] << " gave " << actual[k];
    }
    expected.clear();
  };
#define CHECK_FUNCTION(name) check(name(z), [](auto x) { return std::name(x); })
  CHECK_FUNCTION(sqrt), CHECK_FUNCTION(exp), CHECK_FUNCTION(log), CHECK_FUNCTION(log10), CHECK_FUNCTION(sin);
  CHECK_FUNCTION(cos), CHECK_FUNCTION(tan), CHECK_FUNCTION(sinh), CHECK_FUNCTION(cosh), CHECK_FUNCTION(tanh);
  compare();
  CHECK_FUNCTION(asin), CHECK_FUNCTION(acos), CHECK_FUNCTION(atan), CHECK_FUNCTION(asinh),
      CHECK_FUNCTION(acosh);
  CHECK_FUNCTION(atanh), CHECK_FUNCTION(abs), CHECK_FUNCTION(arg), CHECK_FUNCTION(conj);
  compare();
#undef CHECK_FUNCTION
  check(pow(z, Z(0.5, 0.25)), [](auto x) { return std::pow(x, decltype(x)(0.5, 0.25)); });
  check(pow(z, -3), [](auto x) { return 1.0L / (x * x * x); });
  check((z + 1) / (2 - z * z), [](auto x) { return (x + 1.0L) / (2.0L - x * x); });
  check(expm1(z), [](auto x) { return 2.0L * std::exp(x / 2.0L) * std::sinh(x / 2.0L); });
  compare();
}

TEST(Complex, ExtremeMagnitudesNeitherOverflowNorTurnIntoNan) {
  using Z = complex<double>;
  const Array z = vector_of({Z(1e308, 1e308), Z(infinity, 1)});
  EXPECT_EQ((z / Z(4e300, 4e300))(0).item<Z>(), Z(1e308 / 4e300, 0));
  EXPECT_EQ((z * 2.0)(1).item<Z>(), Z(infinity, 2));
  EXPECT_EQ(sqrt(vector_of({Z(-1, 0)})).item<Z>(), Z(0, 1));
  EXPECT_REFUSED(z < z, type_mismatch, "not defined for c128");
}

TEST(Printing, ShowsTypeShapeAndExactValues) {
  std::ostringstream stream;
  stream << counting({2, 3}) * 2.5;
  EXPECT_EQ(stream.str(), "f64 {2, 3}\n    0    5    10\n  2.5  7.5  12.5");
  EXPECT_EQ(to_string(Array(complex(0.1F, -2.0F))), "0.1-2i");
  EXPECT_EQ(to_string(-not_a_number), "nan");
  EXPECT_EQ(to_string(zeros({0, 3}, i8)), "i8 {0, 3}");
  EXPECT_EQ(to_string(iota(1000)), "i64 {1000}\n  0  1  2  3  ...  996  997  998  999");
  EXPECT_EQ(to_string(counting({1, 1, 2})), "f64 {1, 1, 2}\n(all, all, 0)\n  0\n(all, all, 1)\n  1");
}

}  // namespace
}  // namespace weft::test
