// Complex arithmetic and functions in terms of real ones. The inverse functions and tanh follow Kahan,
// "Branch Cuts for Complex Elementary Functions" (1987).
#include <limits>
#include <numbers>

#include "ops/arithmetic.h"
#include "ops/term.h"

namespace weft::detail {
namespace {

using ir::Op;

Term call(Op op, const Term& a) { return Term::apply(op, {a}); }
Term call(Op op, const Term& a, const Term& b) { return Term::apply(op, {a, b}); }

struct Complex {
  Term x;
  Term y;
};

Complex select(const Term& condition, const Complex& a, const Complex& b) {
  return {select(condition, a.x, b.x), select(condition, a.y, b.y)};
}
Complex operator-(const Complex& z) { return {-z.x, -z.y}; }
Complex operator+(const Complex& z, double b) { return {z.x + b, z.y}; }
Complex operator*(const Complex& z, const Term& b) { return {z.x * b, z.y * b}; }
Complex operator*(const Complex& a, const Complex& b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}
Complex times_i(const Complex& z) { return {-z.y, z.x}; }
Complex over_i(const Complex& z) { return {z.y, -z.x}; }

/// Exact on the axes, whatever the device's hypot does there.
Term modulus(const Complex& z) {
  return select(z.x == 0 || z.y == 0, abs(z.x + z.y), call(Op::hypot, z.x, z.y));
}

/// Smith's method, on operands halved if their parts could overflow when added.
Complex operator/(const Complex& a, const Complex& b) {
  const double huge = a.x.type() == f32 ? 0x1p126 : 0x1p1022;
  const auto safe_scale = [huge](const Complex& z) {
    return select(maximum(abs(z.x), abs(z.y)) < huge, z.x.like(1), z.x.like(0.5));
  };
  const Term above = safe_scale(a);
  const Term beneath = safe_scale(b);
  const Term wide = abs(b.y) <= abs(b.x);
  const Complex top = select(wide, a, over_i(a)) * above;
  const Complex bottom = select(wide, b, over_i(b)) * beneath;
  const Term ratio = select(bottom.y == 0, bottom.y, bottom.y / bottom.x);
  const Term scale = bottom.x + bottom.y * ratio;
  return Complex{(top.x + top.y * ratio) / scale, (top.y - top.x * ratio) / scale} * (beneath / above);
}

Complex root(const Complex& z) {
  // Scaling by a power of 4 is exact, and keeps the sum below clear of overflow and underflow.
  const Term small = maximum(abs(z.x), abs(z.y)) < 1;
  const Complex scaled = select(small, z * 0x1p40, z * 0.25);
  const Term big =
      sqrt((abs(scaled.x) + modulus(scaled)) * 0.5) * select(small, z.x.like(0x1p-20), z.x.like(2));
  const Term infinite = abs(z.y) == std::numeric_limits<double>::infinity();
  const Term little = select(z.y == 0 || infinite, abs(z.y), abs(z.y) / (big * 2));
  const Term left = z.x < 0;
  return {select(left, little, big), copysign(select(left, big, little), z.y)};
}

/// A factor that is exactly zero stays zero beside an infinite one.
Term scaled_by(const Term& factor, const Term& scale) { return select(factor == 0, factor, factor * scale); }

Complex exponential(const Complex& z) {
  const Term size = exp(z.x);
  return {size * cos(z.y), scaled_by(sin(z.y), size)};
}

Complex logarithm(const Complex& z) {
  const Term size = modulus(z);
  const Term big = maximum(abs(z.x), abs(z.y));
  const Term little = minimum(abs(z.x), abs(z.y));
  const Term near_one = call(Op::log1p, (big - 1) * (big + 1) + little * little) * 0.5;
  return {select(abs(size - 1) < 0.3, near_one, log(size)), call(Op::atan2, z.y, z.x)};
}

Complex log_of_one_plus(const Complex& z) {
  const Complex plain = logarithm(z + 1);
  const Term near_zero = call(Op::log1p, z.x * (z.x + 2) + z.y * z.y) * 0.5;
  return {select(abs(z.x) + abs(z.y) < 0.5, near_zero, plain.x), plain.y};
}

Complex exp_minus_one(const Complex& z) {
  const Term half = sin(z.y * 0.5);
  return {call(Op::expm1, z.x) * cos(z.y) - half * half * 2, exponential(z).y};
}

Complex power(const Complex& a, const Complex& b) {
  const auto is_zero = [](const Complex& z) { return z.x == 0 && z.y == 0; };
  const Term zero = a.x.like(0);
  const Complex of_zero{pow(zero, b.x), zero};
  return select(is_zero(a) || is_zero(b), of_zero, exponential(b * logarithm(a)));
}

Complex hyperbolic_sine(const Complex& z) {
  return {call(Op::sinh, z.x) * cos(z.y), scaled_by(sin(z.y), call(Op::cosh, z.x))};
}

Complex hyperbolic_cosine(const Complex& z) {
  const Term sine = sin(z.y);
  const Term growth = call(Op::sinh, z.x);
  return {call(Op::cosh, z.x) * cos(z.y), select(sine == 0, sine * z.x, sine * growth)};
}

Complex hyperbolic_tangent(const Complex& z) {
  const Term t = tan(z.y);
  const Term beta = t * t + 1;
  const Term s = call(Op::sinh, z.x);
  const Term scale = beta * s * s + 1;
  const Complex near{beta * sqrt(s * s + 1) * s / scale, t / scale};
  const Complex far{copysign(t.like(1), z.x), t * 4 / beta * exp(abs(z.x) * -2)};
  return select(abs(z.x) > 20, far, near);
}

Complex arcsine(const Complex& z) {
  const Complex a = root(-z + 1);
  const Complex b = root(z + 1);
  // Along the cuts this is 0, even at infinity.
  const Term across = select(z.y == 0, maximum(a.x * b.x, z.x.like(0)), a.x * b.x - a.y * b.y);
  return {call(Op::atan2, z.x, across), call(Op::asinh, a.x * b.y - a.y * b.x)};
}

Complex arccosine(const Complex& z) {
  const Complex a = root(-z + 1);
  const Complex b = root(z + 1);
  return {call(Op::atan2, a.x, b.x) * 2, call(Op::asinh, b.x * a.y - b.y * a.x)};
}

Complex area_cosine(const Complex& z) {
  const Complex a = root(z + -1);
  const Complex b = root(z + 1);
  return {call(Op::asinh, a.x * b.x + a.y * b.y), call(Op::atan2, a.y, b.x) * 2};
}

Complex area_tangent(const Complex& z) {
  const Complex a = log_of_one_plus(z);
  const Complex b = log_of_one_plus(-z);
  const Term far = maximum(abs(z.x), abs(z.y)) == std::numeric_limits<double>::infinity();
  return Complex{select(far, z.x.like(0), a.x - b.x), a.y - b.y} * 0.5;
}

Complex function_of(Op op, const Complex& z) {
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
Complex arithmetic(Op op, const Complex& a, bool a_complex, const Complex& b, bool b_complex) {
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
    const Term re{out, x[k].re};
    return Complex{re, x[k].is_complex() ? Term{out, x[k].im} : re.like(0)};
  };
  const auto scalar = [](const Complex& z) { return Scalar{z.x.value(), z.y.value()}; };

  if (op == Op::select) return scalar(select(Term{out, x[0].re}, operand(1), operand(2)));
  const Complex a = operand(0);
  if (op == Op::abs) return {modulus(a).value()};
  if (x.size() == 1) return scalar(function_of(op, a));
  const Complex b = operand(1);
  if (op == Op::eq || op == Op::ne) {
    return {call(op == Op::eq ? Op::bit_and : Op::bit_or, call(op, a.x, b.x), call(op, a.y, b.y)).value()};
  }
  return scalar(arithmetic(op, a, x[0].is_complex(), b, x[1].is_complex()));
}

}  // namespace weft::detail
