// Results that can be exact are, and complex functions treat zeros, infinities and NaN as std::complex does.
#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "support/arrays.h"

namespace weft::test {
namespace {

/// Arguments, and the result that a function must give for each.
template <class T>
struct Cases {
  std::vector<T> a;
  std::vector<T> b;
  std::vector<T> expected;

  void add(long double result, long double first, long double second = 0) {
    a.push_back(static_cast<T>(first));
    b.push_back(static_cast<T>(second));
    expected.push_back(static_cast<T>(result));
  }

  /// Checks `f` with a value to a lane, and with one value for all the lanes.
  void check(const char* name, const BinaryFunction& f) const {
    const Array x = from_host(a);
    const Array y = from_host(b);
    const auto each = [&](const Array& /*element*/) { return arrayfun(f, x, y); };
    for (const Array& result : {f(x, y), arrayfun(each, iota(1))}) {
      const std::vector<T> actual = result.to_vector<T>();
      const auto k = static_cast<std::size_t>(std::ranges::mismatch(actual, expected).in1 - actual.begin());
      if (k == actual.size()) continue;
      ADD_FAILURE() << std::setprecision(17) << name << " of " << a[k] << " (and " << b[k] << ") is "
                    << actual[k] << ", not " << expected[k];
    }
  }
};

template <class T>
void check_logarithms() {
  using Limits = std::numeric_limits<T>;
  Cases<T> tens;
  for (int k = Limits::min_exponent10; k <= Limits::max_exponent10; ++k) tens.add(k, std::pow(10.0L, k));
  tens.check("log10", [](const Array& x, const Array&) { return log10(x); });

  // The floor counts the digits of 999..., for as long as the true logarithm rounds to below the next number.
  Cases<T> nines;
  for (int k = 1; k < Limits::digits10; ++k) nines.add(k - 1, std::pow(10.0L, k) - 1);
  nines.check("floor of log10", [](const Array& x, const Array&) { return floor(log10(x)); });

  Cases<T> twos;
  for (int k = Limits::min_exponent - Limits::digits; k < Limits::max_exponent; ++k)
    twos.add(k, std::ldexp(1.0L, k));
  twos.check("log2", [](const Array& x, const Array&) { return log2(x); });
  std::swap(twos.a, twos.expected);
  twos.check("exp2", [](const Array& x, const Array&) { return exp2(x); });

  Cases<T> one;
  one.add(0, 1);
  one.add(1, std::exp(1.0L) + Limits::epsilon() * (std::same_as<T, float> ? 2 : 0));
  one.check("log", [](const Array& x, const Array&) { return log(x); });
}

template <class T>
void check_roots() {
  Cases<T> cubes;
  Cases<T> triples;
  for (int k = 1; k < 256; ++k) {
    for (const long double root : {k * 1.0L, k / -64.0L}) cubes.add(root, root * root * root);
    for (const int m : {k + 1, k + 8, 3 * k + 1000}) triples.add(m * m + k * k, m * m - k * k, 2 * m * k);
  }
  if (std::same_as<T, double>) {
    for (long double root = 1000; root < 200'000; root += 997) cubes.add(root, root * root * root);
  }
  cubes.check("cbrt", [](const Array& x, const Array&) { return cbrt(x); });
  triples.check("hypot", [](const Array& x, const Array& y) { return hypot(x, y); });
}

template <class T>
void check_powers() {
  using Limits = std::numeric_limits<T>;
  Cases<T> powers;
  for (int base = 2; base < 40; ++base) {
    long double power = 1;
    for (int k = 0; power < std::ldexp(1.0L, Limits::digits); ++k, power *= base) {
      powers.add(power, base, k);
      powers.add(k % 2 == 0 ? power : -power, -base, k);
      powers.add(std::ldexp(power, -k), base / 2.0L, k);
    }
    powers.add(base, base * base, 0.5);
    powers.add(base * base * base, base * base * base * base, 0.75);
  }
  for (int k = Limits::min_exponent - Limits::digits; k < Limits::max_exponent; ++k)
    powers.add(std::ldexp(1.0L, k), 2, k);
  // These are not all exact, but they are the numbers that 1e-5 and its like stand for.
  for (int k = -22; k <= 22; ++k) powers.add(std::pow(10.0L, k), 10, k);
  for (const int cube : {8, 27, 64, 125, 1000})
    powers.add(std::pow(cube * 1.0L, T{1} / 3 * 1.0L), cube, T{1} / 3);
  powers.check("pow", [](const Array& x, const Array& y) { return pow(x, y); });

  Cases<T> factorials;
  long double factorial = 1;
  for (int k = 1; k <= 20; factorial *= k++) factorials.add(factorial, k);
  factorials.check("tgamma", [](const Array& x, const Array&) { return tgamma(x); });
}

TEST(ExactCases, OfLogarithms) {
  check_logarithms<float>();
  check_logarithms<double>();
}

TEST(ExactCases, OfRoots) {
  check_roots<float>();
  check_roots<double>();
}

TEST(ExactCases, OfPowers) {
  check_powers<float>();
  check_powers<double>();
}

using Complex = std::complex<double>;
constexpr double infinity = std::numeric_limits<double>::infinity();

TEST(ExactCases, OfComplexNumbersOnTheRealAxis) {
  const Array z = from_host(std::vector<Complex>{1e7, 1000, 1e-7});
  EXPECT_EQ(values(real(log10(z))), (std::vector{7.0, 3.0, -7.0}));
  EXPECT_EQ(values(real(log2(from_host(std::vector<Complex>{8, 0x1p29})))), (std::vector{3.0, 29.0}));
  const Array powers = from_host(std::vector<Complex>{3, 10});
  EXPECT_EQ(values(real(exp2(powers))), (std::vector{8.0, 1024.0}));
  EXPECT_EQ(values(real(pow(10.0, powers))), (std::vector{1e3, 1e10}));
}

std::vector<Complex> special_numbers(std::initializer_list<double> sizes) {
  std::vector<double> parts{std::nan("")};
  for (const double size : sizes) parts.insert(parts.end(), {size, -size});
  std::vector<Complex> numbers;
  for (const double x : parts) {
    for (const double y : parts) numbers.emplace_back(x, y);
  }
  return numbers;
}

/// The C standard leaves a part's sign open when an argument is NaN, or an infinite angle.
bool agree(Complex actual, Complex expected, bool signs_count) {
  const auto same_part = [&](double x, double y) {
    if (std::isnan(x) || std::isnan(y)) return std::isnan(x) && std::isnan(y);
    if (signs_count && std::signbit(x) != std::signbit(y)) return false;
    return std::abs(x) == std::abs(y) ||
           (std::isfinite(y) && std::abs(x - y) <= 1e-13 * std::abs(y) + 1e-320);
  };
  return same_part(actual.real(), expected.real()) && same_part(actual.imag(), expected.imag());
}

bool has_nan(Complex z) { return std::isnan(z.real()) || std::isnan(z.imag()); }

TEST(ComplexFunctions, MatchTheStandardLibraryOnCutsAndAtInfinity) {
  const std::vector<Complex> numbers = special_numbers({0.0, 0.5, 1, 2, 710, infinity});
  const auto check = [&](const char* name, const auto& f, bool periodic = false) {
    const std::vector<Complex> actual = f(from_host(numbers)).template to_vector<Complex>();
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      const Complex z = numbers[k];
      const bool open = has_nan(z) || (periodic && (std::isinf(z.real()) || std::isinf(z.imag())));
      EXPECT_TRUE(agree(actual[k], f(z), !open)) << name << z << " is " << actual[k] << ", not " << f(z);
    }
  };
  check("sqrt", [](const auto& z) { return sqrt(z); });
  check("log", [](const auto& z) { return log(z); });
  check("log10", [](const auto& z) { return log10(z); });
  check("exp", [](const auto& z) { return exp(z); }, true);
  check("sin", [](const auto& z) { return sin(z); }, true);
  check("cos", [](const auto& z) { return cos(z); }, true);
  check("tan", [](const auto& z) { return tan(z); }, true);
  check("sinh", [](const auto& z) { return sinh(z); }, true);
  check("cosh", [](const auto& z) { return cosh(z); }, true);
  check("tanh", [](const auto& z) { return tanh(z); }, true);
  check("asin", [](const auto& z) { return asin(z); });
  check("acos", [](const auto& z) { return acos(z); });
  check("atan", [](const auto& z) { return atan(z); });
  check("asinh", [](const auto& z) { return asinh(z); });
  check("acosh", [](const auto& z) { return acosh(z); });
  check("atanh", [](const auto& z) { return atanh(z); });
}

/// std::pow rounds squares that are exact.
Complex power(Complex a, Complex b) {
  if (!std::isfinite(std::abs(a)) || (b != 2.0 && b != -2.0)) return pow(a, b);
  return b == 2.0 ? a * a : Complex(1) / (a * a);
}
Array power(const Array& a, const Array& b) { return pow(a, b); }

TEST(ComplexArithmetic, MatchesTheStandardLibraryAtZeroAndInfinity) {
  const std::vector<Complex> numbers = special_numbers({0.0, 2, infinity});
  const auto check = [&](const char* name, const auto& f, const auto& is_compared) {
    const Array row = from_host(numbers, {1, std::ssize(numbers)});
    const std::vector<Complex> actual = f(from_host(numbers), row).template to_vector<Complex>();
    int wrong = 0;
    for (std::size_t k = 0; k < actual.size() && wrong < 12; ++k) {
      const Complex a = numbers[k % numbers.size()];
      const Complex b = numbers[k / numbers.size()];
      if (!is_compared(a, b) || agree(actual[k], f(a, b), !has_nan(a) && !has_nan(b) && !has_nan(f(a, b))))
        continue;
      ADD_FAILURE() << a << name << b << " is " << actual[k] << ", not " << f(a, b);
      ++wrong;
    }
  };
  const auto always = [](Complex, Complex) { return true; };
  check(" * ", [](const auto& a, const auto& b) { return a * b; }, always);
  check(" / ", [](const auto& a, const auto& b) { return a / b; }, always);
  // A real power is the real function's, which makes 0^0 and Inf^0 1.
  check(
      " ^ ", [](const auto& a, const auto& b) { return power(a, b); },
      [](Complex a, Complex b) {
        return a != 0.0 && b != 0.0 && !(a.real() > 0 && a.imag() == 0 && b.imag() == 0);
      });
}

TEST(ComplexArithmetic, AnOrbitThatOverflowsStaysInfinite) {
  const Array z = from_host(std::vector<Complex>{{1e200, 1e200}, {infinity, 0}});
  const Array twice = square(square(square(z)));
  EXPECT_EQ(values(abs(twice)), std::vector(2, infinity));
  EXPECT_EQ(values(abs(pow(z, 8))), std::vector(2, infinity));
  EXPECT_EQ(values(abs(1.0 / z(1))), std::vector{0.0});
}

}  // namespace
}  // namespace weft::test
