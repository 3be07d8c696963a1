// Each plain product rounds, so x^16 by squaring can be off by 15 half units. Here every factor is a pair:
// the rounded value, and what rounding has lost so far, which a fused multiply-add gives exactly. Only the
// last product rounds the two together (Graillat, "Accurate Floating-Point Product and Exponentiation").
#include "ops/power.h"

#include <cmath>
#include <limits>

#include "ops/generate.h"

namespace weft::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Stands for `high + low`.
struct Pair {
  Term high;
  /// Absent if it is 0.
  std::optional<Term> low{};
};

Term fma(const Term& a, const Term& b, const Term& c) {
  return {a.out(), a.out().op(ir::Op::fma, a.value(), b.value(), c.value())};
}

/// `sum`, plus the parts of a product that involve one low part. That of both is too small to count.
Term plus_cross_terms(std::optional<Term> sum, const Pair& a, const Pair& b) {
  if (a.low) sum = sum ? fma(*a.low, b.high, *sum) : *a.low * b.high;
  if (b.low) sum = sum ? fma(a.high, *b.low, *sum) : a.high * *b.low;
  return sum.value_or(a.high.like(0));
}

Pair operator*(const Pair& a, const Pair& b) {
  const Term high = a.high * b.high;
  return {high, plus_cross_terms(fma(a.high, b.high, -high), a, b)};
}

Pair raised(const Pair& x, int count) {
  if (count == 1) return x;
  const Pair half = raised(x, count / 2);
  return count % 2 == 0 ? half * half : half * half * x;
}

/// A correction is NaN or infinite beside 0, an infinity or an overflow, and one of 0 would spoil a -0.
Term is_usable(const Term& correction) { return abs(correction) > 0 && abs(correction) < infinity; }

Term rounded_power(const Pair& x, int count) {
  if (count == 1) return x.low ? select(is_usable(*x.low), x.high + *x.low, x.high) : x.high;
  const Pair a = raised(x, count % 2 == 0 ? count / 2 : count - 1);
  const Pair& b = count % 2 == 0 ? a : x;
  if (!a.low) return a.high * b.high;
  const Term correction = plus_cross_terms({}, a, b);
  return select(is_usable(correction), fma(a.high, b.high, correction), a.high * b.high);
}

Pair reciprocal(const Pair& x) {
  const Term high = 1 / x.high;
  const Term rest = fma(-high, x.high, high.like(1));
  return {high, high * (x.low ? fma(-high, *x.low, rest) : rest)};
}

/// For `pow`, -0 and -Inf have the roots 0 and Inf.
Term root(const Term& x) { return sqrt(select(x == -infinity, infinity, x + 0)); }

Pair root_pair(const Term& x) {
  const Term high = root(x);
  return {high, fma(-high, high, x) / (high + high)};
}

}  // namespace

bool is_small_exponent(double exponent) {
  const bool whole = exponent == std::floor(exponent);
  return exponent != 0 && 2 * exponent == std::floor(2 * exponent) &&
         std::abs(exponent) <= (whole ? 16 : 3.5);
}

Term small_power(const Term& x, double exponent) {
  // One operation rounds once.
  if (exponent == 0.5) return root(x);
  if (exponent == -1) return 1 / x;
  const bool whole = exponent == std::floor(exponent);
  const auto count = static_cast<int>(std::abs(whole ? exponent : 2 * exponent));
  const Pair base = whole ? Pair{x} : root_pair(x);
  // The reciprocal comes first, since x^n may overflow although x^-n is not 0.
  const Term power = rounded_power(exponent < 0 ? reciprocal(base) : base, count);
  // This changes no number, but shows the sign to whoever takes a root or a logarithm next.
  return exponent != 2 && (!whole || count % 2 == 0) ? abs(power) : power;
}

Array small_power(const Array& a, double exponent) {
  const bool one_step = exponent >= -1 && exponent <= 2 && exponent != -0.5 && exponent != 1.5;
  return map_terms(
      a.dtype(), one_step ? arithmetic_work : function_work,
      [exponent](const Term& x) { return small_power(x, exponent); }, a);
}

}  // namespace weft::detail
