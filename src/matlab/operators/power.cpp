#include "matlab/operators/power.h"

#include <cmath>

#include "matlab/values/checks.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/scalars.h"
#include "ops/arithmetic.h"
#include "ops/generate.h"
#include "ops/power.h"
#include "weft/elementwise.h"

namespace weft::matlab {
namespace {

using detail::operate;
using detail::Term;

/// A scalar that the code may be shaped by. A kernel's captured numbers change from call to call.
std::optional<double> settled_number(const Array& a) {
  return in_kernel() && a.node()->literal.origin != Origin::fixed ? std::nullopt : literal_number(a);
}

/// The few exponents that have a formula of their own are worth a kernel each, however they arrive.
std::optional<double> settled_exponent(const Array& b) {
  const std::optional<double> y = literal_number(b);
  return y && (*y == -1 || *y == 0.5 || *y == 1 || *y == 2 || *y == 3) ? y : settled_number(b);
}

/// For an exponent that only the device knows.
Term square_or_power(const Term& x, const Term& y) {
  const detail::Mutable result(x * x);
  only_if(y != 2, [&] { result.set(pow(x, y)); });
  return result.get();
}

/// For a count of at least 1.
Array multiplied_out(const Array& a, int count) {
  if (count == 1) return a;
  if (count % 2 == 1) return narrowing_arithmetic(Op::mul, multiplied_out(a, count - 1), a);
  const Array half = multiplied_out(a, count / 2);
  return narrowing_arithmetic(Op::mul, half, half);
}

/// A whole power of a complex number, given as a product, except where that number is real.
Array unless_real(const Array& product, const Array& base, const Array& real_base, double exponent) {
  const auto formula = [exponent](const Term& usual, const Term& z, const Term& is_real) {
    const detail::Mutable result(usual);
    only_if(is_real, [&] {
      const bool is_small = detail::is_small_exponent(exponent);
      result.set((is_small ? detail::small_power(z.real(), exponent) : pow(z.real(), exponent)).to(z.type()));
    });
    return result.get();
  };
  return detail::map_terms(base.dtype(), detail::arithmetic_work, formula, product, base, real_base);
}

Array real_power(const Array& a, const Array& b) {
  const auto x = literal_number(a);
  const auto y = literal_number(b);
  // Sizes such as 2^n must stay known. Only in such exact cases is the host's routine sure to be the
  // device's.
  const auto is_count = [](double v) { return v == std::floor(v) && std::abs(v) <= 0x1p32; };
  if (x && y && ((is_count(*x) && is_count(*y)) || is_count(std::pow(*x, *y)))) {
    const ir::Bits power = ir::convert(ir::to_bits(std::pow(*x, *y)), f64, a.dtype());
    const Origin origin = std::max(a.node()->literal.origin, b.node()->literal.origin);
    return detail::make_literal(a.dtype(), {.re = power, .origin = origin});
  }
  const auto exponent = settled_exponent(b);
  if (exponent && detail::is_small_exponent(*exponent)) return detail::small_power(a, *exponent);
  Array power = y || !count_of(b.node()->shape).is(1)
                    ? exact(Op::pow, a, b)
                    : detail::map_terms(a.dtype(), detail::function_work, square_or_power, a, b);
  if (exponent && (*exponent < 0 || *exponent != std::floor(*exponent))) return power;
  // A device's pow may be off in the last place, which would spoil 2^k as a subscript or a bit mask.
  const Array counted = both(is_whole(a), both(is_whole(b), exact(Op::le, constant(0, b.dtype()), b)));
  return choose(counted, exact(Op::rint, power), power);
}

/// Whole powers are multiplied out, as in Octave, so that i^2 has no imaginary part.
Array complex_power(const Array& z, const Array& w) {
  const Array n = convert(real(w), i32);
  const Array whole =
      both(exact(Op::eq, imag(w), 0), exact(Op::eq, convert(n, part_type(w.dtype())), real(w)));
  return choose(whole, detail::whole_power(z, choose(whole, n, constant(0, i32))), operate(Op::pow, {z, w}));
}

Array in_real_domain(const Array& a, const Array& b) {
  const Array fractional = negation(is_whole(b));
  return negation(exact(Op::bit_and, exact(Op::lt, a, 0), fractional));
}

}  // namespace

Array float_power(const Array& a, const Array& b, const Array& real_base, bool scalars) {
  const DType type = complex_type(a.dtype());
  const bool real_operands = !is_complex(a.dtype()) && !is_complex(b.dtype());
  const auto exponent = settled_exponent(b);
  const bool whole = exponent && *exponent == std::floor(*exponent);
  if (scalars && real_operands && exponent == 3.0) return real_power(a, b);
  // These are the powers that Octave multiplies out too.
  if (whole && *exponent != 0 &&
      (real_operands ? *exponent >= -1 && *exponent <= 3 : std::abs(*exponent) <= 1024)) {
    const Array product = multiplied_out(a, static_cast<int>(std::abs(*exponent)));
    Array power =
        *exponent > 0 ? product : narrowing_arithmetic(Op::div, constant(1, part_type(type)), product);
    const bool rounds_once = *exponent >= -1 && *exponent <= 2;
    return real_operands || rounds_once || !scalars ? power : unless_real(power, a, real_base, *exponent);
  }
  if (real_operands && (whole || settled_number(a) >= 0.0 || stays_real(in_real_domain(a, b), "power"))) {
    return real_power(a, b);
  }
  const Array z = convert(with_plain_zeros(a, real_base), type);
  const Array w = convert(b, type);
  const Array on_axis = both(exact(Op::eq, imag(z), 0), exact(Op::eq, imag(w), 0));
  return choose(both(on_axis, in_real_domain(real(z), real(w))), convert(real_power(real(z), real(w)), type),
                real_operands || (exponent && !whole) ? operate(Op::pow, {z, w}) : complex_power(z, w));
}

}  // namespace weft::matlab
