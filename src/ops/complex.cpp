// Complex arithmetic and functions in terms of real ones. The inverse functions and tanh follow Kahan,
// "Branch Cuts for Complex Elementary Functions" (1987).
#include <limits>
#include <numbers>

#include "ops/arithmetic.h"

namespace weft::detail {
namespace {

using ir::Op;

/// An IR value with operators, so that formulas read as formulas.
struct Real {
  ir::Builder* out;
  ir::Value value;

  [[nodiscard]] Real number(double x) const { return {out, out->number(out->type_of(value), x)}; }
};

Real call(Op op, Real a) { return {a.out, a.out->op(op, a.value)}; }
Real call(Op op, Real a, Real b) { return {a.out, a.out->op(op, a.value, b.value)}; }
Real choose(Real condition, Real a, Real b) {
  return {a.out, a.out->select(condition.value, a.value, b.value)};
}
Real operator-(Real a) { return call(Op::neg, a); }
Real operator+(Real a, Real b) { return call(Op::add, a, b); }
Real operator-(Real a, Real b) { return call(Op::sub, a, b); }
Real operator*(Real a, Real b) { return call(Op::mul, a, b); }
Real operator/(Real a, Real b) { return call(Op::div, a, b); }
Real operator+(Real a, double b) { return a + a.number(b); }
Real operator*(Real a, double b) { return a * a.number(b); }
Real is(Real a, double b) { return call(Op::eq, a, a.number(b)); }
Real below(Real a, double b) { return call(Op::lt, a, a.number(b)); }
Real magnitude(Real a) { return call(Op::abs, a); }

struct Complex {
  Real x;
  Real y;
};

Complex choose(Real condition, Complex a, Complex b) {
  return {choose(condition, a.x, b.x), choose(condition, a.y, b.y)};
}
Complex operator-(Complex z) { return {-z.x, -z.y}; }
Complex operator+(Complex z, double b) { return {z.x + b, z.y}; }
Complex operator*(Complex z, Real b) { return {z.x * b, z.y * b}; }
Complex operator*(Complex z, double b) { return z * z.x.number(b); }
Complex operator*(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
Complex times_i(Complex z) { return {-z.y, z.x}; }
Complex over_i(Complex z) { return {z.y, -z.x}; }

/// Exact on the axes, whatever the device's hypot does there.
Real modulus(Complex z) {
  return choose(call(Op::bit_or, is(z.x, 0), is(z.y, 0)), magnitude(z.x + z.y), call(Op::hypot, z.x, z.y));
}

/// Smith's method, on operands halved if their parts could overflow when added.
Complex operator/(Complex a, Complex b) {
  const double huge = a.x.out->type_of(a.x.value) == f32 ? 0x1p126 : 0x1p1022;
  const auto safe_scale = [huge](Complex z) {
    return choose(below(call(Op::max, magnitude(z.x), magnitude(z.y)), huge), z.x.number(1), z.x.number(0.5));
  };
  const Real above = safe_scale(a);
  const Real beneath = safe_scale(b);
  const Real wide = call(Op::le, magnitude(b.y), magnitude(b.x));
  const Complex top = choose(wide, a, over_i(a)) * above;
  const Complex bottom = choose(wide, b, over_i(b)) * beneath;
  const Real ratio = choose(is(bottom.y, 0), bottom.y, bottom.y / bottom.x);
  const Real scale = bottom.x + bottom.y * ratio;
  return Complex{(top.x + top.y * ratio) / scale, (top.y - top.x * ratio) / scale} * (beneath / above);
}

Complex root(Complex z) {
  // Scaling by a power of 4 is exact, and keeps the sum below clear of overflow and underflow.
  const Real small = below(call(Op::max, magnitude(z.x), magnitude(z.y)), 1);
  const Complex scaled = choose(small, z * 0x1p40, z * 0.25);
  const Real big = call(Op::sqrt, (magnitude(scaled.x) + modulus(scaled)) * 0.5) *
                   choose(small, z.x.number(0x1p-20), z.x.number(2));
  const Real infinite = is(magnitude(z.y), std::numeric_limits<double>::infinity());
  const Real little =
      choose(call(Op::bit_or, is(z.y, 0), infinite), magnitude(z.y), magnitude(z.y) / (big * 2));
  const Real left = below(z.x, 0);
  return {choose(left, little, big), call(Op::copysign, choose(left, big, little), z.y)};
}

/// A factor that is exactly zero stays zero beside an infinite one.
Real scaled_by(Real factor, Real scale) { return choose(is(factor, 0), factor, factor * scale); }

Complex exponential(Complex z) {
  const Real size = call(Op::exp, z.x);
  return {size * call(Op::cos, z.y), scaled_by(call(Op::sin, z.y), size)};
}

Complex logarithm(Complex z) {
  const Real size = modulus(z);
  const Real big = call(Op::max, magnitude(z.x), magnitude(z.y));
  const Real little = call(Op::min, magnitude(z.x), magnitude(z.y));
  const Real near_one = call(Op::log1p, (big + -1) * (big + 1) + little * little) * 0.5;
  return {choose(below(magnitude(size + -1), 0.3), near_one, call(Op::log, size)), call(Op::atan2, z.y, z.x)};
}

Complex log_of_one_plus(Complex z) {
  const Complex plain = logarithm(z + 1);
  const Real near_zero = call(Op::log1p, z.x * (z.x + 2) + z.y * z.y) * 0.5;
  return {choose(below(magnitude(z.x) + magnitude(z.y), 0.5), near_zero, plain.x), plain.y};
}

Complex exp_minus_one(Complex z) {
  const Real half = call(Op::sin, z.y * 0.5);
  return {call(Op::expm1, z.x) * call(Op::cos, z.y) - half * half * 2, exponential(z).y};
}

Complex power(Complex a, Complex b) {
  const auto is_zero = [](Complex z) { return call(Op::bit_and, is(z.x, 0), is(z.y, 0)); };
  const Real zero = a.x.number(0);
  const Complex of_zero{call(Op::pow, zero, b.x), zero};
  return choose(call(Op::bit_or, is_zero(a), is_zero(b)), of_zero, exponential(b * logarithm(a)));
}

Complex hyperbolic_sine(Complex z) {
  return {call(Op::sinh, z.x) * call(Op::cos, z.y), scaled_by(call(Op::sin, z.y), call(Op::cosh, z.x))};
}

Complex hyperbolic_cosine(Complex z) {
  const Real sine = call(Op::sin, z.y);
  const Real growth = call(Op::sinh, z.x);
  return {call(Op::cosh, z.x) * call(Op::cos, z.y), choose(is(sine, 0), sine * z.x, sine * growth)};
}

Complex hyperbolic_tangent(Complex z) {
  const Real t = call(Op::tan, z.y);
  const Real beta = t * t + 1;
  const Real s = call(Op::sinh, z.x);
  const Real scale = beta * s * s + 1;
  const Complex near{beta * call(Op::sqrt, s * s + 1) * s / scale, t / scale};
  const Complex far{call(Op::copysign, t.number(1), z.x), t * 4 / beta * call(Op::exp, magnitude(z.x) * -2)};
  return choose(call(Op::lt, t.number(20), magnitude(z.x)), far, near);
}

Complex arcsine(Complex z) {
  const Complex a = root(-z + 1);
  const Complex b = root(z + 1);
  // Along the cuts this is 0, even at infinity.
  const Real across = choose(is(z.y, 0), call(Op::max, a.x * b.x, z.x.number(0)), a.x * b.x - a.y * b.y);
  return {call(Op::atan2, z.x, across), call(Op::asinh, a.x * b.y - a.y * b.x)};
}

Complex arccosine(Complex z) {
  const Complex a = root(-z + 1);
  const Complex b = root(z + 1);
  return {call(Op::atan2, a.x, b.x) * 2, call(Op::asinh, b.x * a.y - b.y * a.x)};
}

Complex area_cosine(Complex z) {
  const Complex a = root(z + -1);
  const Complex b = root(z + 1);
  return {call(Op::asinh, a.x * b.x + a.y * b.y), call(Op::atan2, a.y, b.x) * 2};
}

Complex area_tangent(Complex z) {
  const Complex a = log_of_one_plus(z);
  const Complex b = log_of_one_plus(-z);
  const Real far = is(call(Op::max, magnitude(z.x), magnitude(z.y)), std::numeric_limits<double>::infinity());
  return Complex{choose(far, z.x.number(0), a.x - b.x), a.y - b.y} * 0.5;
}

Complex function_of(Op op, Complex z) {
  switch (op) {
    case Op::sqrt: return root(z);
    case Op::exp: return exponential(z);
    case Op::exp2: return exponential(z * std::numbers::ln2);
    case Op::expm1: return exp_minus_one(z);
    case Op::log: return logarithm(z);
    case Op::log2: return logarithm(z) * std::numbers::log2e;
    case Op::log10: return logarithm(z) * std::numbers::log10e;
    case Op::log1p: return log_of_one_plus(z);
    case Op::sin: return over_i(hyperbolic_sine(times_i(z)));
    case Op::cos: return hyperbolic_cosine(times_i(z));
    case Op::tan: return over_i(hyperbolic_tangent(times_i(z)));
    case Op::asin: return arcsine(z);
    case Op::acos: return arccosine(z);
    case Op::atan: return over_i(area_tangent(times_i(z)));
    case Op::sinh: return hyperbolic_sine(z);
    case Op::cosh: return hyperbolic_cosine(z);
    case Op::tanh: return hyperbolic_tangent(z);
    case Op::asinh: return times_i(arcsine(over_i(z)));
    case Op::acosh: return area_cosine(z);
    case Op::atanh: return area_tangent(z);
    default: return {call(op, z.x), call(op, z.y)};
  }
}

/// A real operand stays real: an imaginary zero would turn an infinity into NaN.
Complex arithmetic(Op op, Complex a, bool a_complex, Complex b, bool b_complex) {
  switch (op) {
    case Op::add: return {a.x + b.x, !a_complex ? b.y : !b_complex ? a.y : a.y + b.y};
    case Op::sub: return {a.x - b.x, !a_complex ? -b.y : !b_complex ? a.y : a.y - b.y};
    case Op::mul:
      if (a_complex && b_complex) return a * b;
      return {a.x * b.x, a_complex ? a.y * b.x : a.x * b.y};
    case Op::div: return b_complex ? a / b : Complex{a.x / b.x, a.y / b.x};
    default: return power(a, b);
  }
}

}  // namespace

bool has_complex_form(Op op) {
  if (op >= Op::exp && op <= Op::atanh) return true;
  if (op >= Op::sqrt && op <= Op::rint) return true;
  switch (op) {
    case Op::neg:
    case Op::abs:
    case Op::add:
    case Op::sub:
    case Op::mul:
    case Op::div:
    case Op::eq:
    case Op::ne:
    case Op::select:
    case Op::pow: return true;
    default: return false;
  }
}

Scalar emit_complex(ir::Builder& out, Op op, std::span<const Scalar> x) {
  const auto operand = [&](std::size_t k) {
    const Real re{&out, x[k].re};
    return Complex{re, x[k].is_complex() ? Real{&out, x[k].im} : re.number(0)};
  };
  const auto scalar = [](Complex z) { return Scalar{z.x.value, z.y.value}; };

  if (op == Op::select) return scalar(choose(Real{&out, x[0].re}, operand(1), operand(2)));
  const Complex a = operand(0);
  if (op == Op::abs) return {modulus(a).value};
  if (x.size() == 1) return scalar(function_of(op, a));
  const Complex b = operand(1);
  if (op == Op::eq || op == Op::ne) {
    return {call(op == Op::eq ? Op::bit_and : Op::bit_or, call(op, a.x, b.x), call(op, a.y, b.y)).value};
  }
  return scalar(arithmetic(op, a, x[0].is_complex(), b, x[1].is_complex()));
}

}  // namespace weft::detail
