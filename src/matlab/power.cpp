#include "matlab/power.h"

#include <cmath>

#include "matlab/checks.h"
#include "matlab/scalars.h"
#include "ops/arithmetic.h"
#include "weft/elementwise.h"

namespace weft::matlab {
namespace {

using detail::operate;

/// A scalar that the code may be shaped by. A kernel's captured numbers change from call to call.
std::optional<double> settled_number(const Array& a) {
  return in_kernel() && a.node()->literal.origin != Origin::fixed ? std::nullopt : literal_number(a);
}

/// For a count of at least 1.
Array multiplied_out(const Array& a, int count) {
  if (count == 1) return a;
  if (count % 2 == 1) return operate(Op::mul, {multiplied_out(a, count - 1), a});
  const Array half = multiplied_out(a, count / 2);
  return operate(Op::mul, {half, half});
}

Array real_power(const Array& a, const Array& b) {
  const auto x = literal_number(a);
  const auto y = literal_number(b);
  if (x && y) {
    // Sizes such as 2^n must stay known.
    const ir::Bits power = ir::convert(ir::to_bits(std::pow(*x, *y)), f64, a.dtype());
    const Origin origin = std::max(a.node()->literal.origin, b.node()->literal.origin);
    return detail::make_literal(a.dtype(), {.re = power, .origin = origin});
  }
  Array power = exact(Op::pow, a, b);
  const auto exponent = settled_number(b);
  if (exponent && (*exponent < 0 || *exponent != std::floor(*exponent))) return power;
  // A device's pow may be off in the last place, which would spoil 2^k as a subscript or a bit mask.
  const Array counted = both(is_whole(a), both(is_whole(b), exact(Op::le, constant(0, b.dtype()), b)));
  return choose(counted, exact(Op::rint, power), power);
}

Array in_real_domain(const Array& a, const Array& b) {
  const Array fractional = negation(is_whole(b));
  return negation(exact(Op::bit_and, exact(Op::lt, a, 0), fractional));
}

}  // namespace

Array float_power(const Array& a, const Array& b) {
  const DType type = complex_type(a.dtype());
  const bool real_operands = !is_complex(a.dtype()) && !is_complex(b.dtype());
  const auto exponent = settled_number(b);
  const bool whole = exponent && *exponent == std::floor(*exponent);
  // These are the powers that Octave multiplies out too.
  if (whole && *exponent != 0 &&
      (real_operands ? *exponent >= -1 && *exponent <= 3 : std::abs(*exponent) <= 1024)) {
    const Array product = multiplied_out(a, static_cast<int>(std::abs(*exponent)));
    return *exponent > 0 ? product : operate(Op::div, {constant(1, part_type(type)), product});
  }
  if (real_operands && (whole || settled_number(a) >= 0.0 || stays_real(in_real_domain(a, b), "power"))) {
    return real_power(a, b);
  }
  const Array z = convert(a, type);
  const Array w = convert(b, type);
  const Array on_axis = both(exact(Op::eq, imag(z), 0), exact(Op::eq, imag(w), 0));
  return choose(both(on_axis, in_real_domain(real(z), real(w))), convert(real_power(real(z), real(w)), type),
                operate(Op::pow, {z, w}));
}

}  // namespace weft::matlab
