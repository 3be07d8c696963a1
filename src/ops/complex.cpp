// Complex arithmetic and functions in terms of real ones. The inverse functions and tanh follow Kahan,
// "Branch Cuts for Complex Elementary Functions" (1987). Infinities, NaNs and signed zeros follow Annex G of
// the C standard, as std::complex does.
#include "ops/complex.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "ops/arithmetic.h"
#include "ops/reorder.h"

namespace weft::detail {
namespace {

using ir::Op;

constexpr double infinity = std::numeric_limits<double>::infinity();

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

Term is_infinite(const Term& x) { return abs(x) == infinity; }
Term is_infinite(const Complex& z) { return is_infinite(z.x) || is_infinite(z.y); }
Term is_bounded(const Term& x) { return abs(x) < infinity; }

/// An infinite number as its direction, with parts of 0 or 1, and any other with 0 for each NaN.
Complex direction_of(const Complex& z) {
  const Term infinite = is_infinite(z);
  const auto part = [&](const Term& x) {
    return select(infinite || isnan(x), copysign(is_infinite(x).to(x.type()), x), x);
  };
  return {part(z.x), part(z.y)};
}

/// Returns `plain`, or `recovered()` if both parts of `plain` are NaN. That is rare, so it is a branch. For
/// constant operands it is a select, because the host folds only straight-line code.
Complex recover_from_nan(const Complex& plain, const Complex& a, const Complex& b,
                         const std::function<Complex()>& recovered) {
  const Term lost = isnan(plain.x) && isnan(plain.y);
  const auto is_constant = [&](const Term& part) {
    return part.out().kernel[part.value()].op == Op::constant;
  };
  if (std::ranges::all_of(std::array{a.x, a.y, b.x, b.y}, is_constant))
    return select(lost, recovered(), plain);
  const Mutable x(plain.x);
  const Mutable y(plain.y);
  rarely_if(lost, [&] {
    const Complex z = recovered();
    x.set(z.x);
    y.set(z.y);
  });
  return {x.get(), y.get()};
}

Complex product(const Complex& a, const Complex& b) {
  const Complex plain = a * b;
  return recover_from_nan(plain, a, b, [&] {
    const Term overflowed = is_infinite({a.x * b.x, a.y * b.y}) || is_infinite({a.x * b.y, a.y * b.x});
    return select(is_infinite(a) || is_infinite(b) || overflowed,
                  direction_of(a) * direction_of(b) * a.x.like(infinity), plain);
  });
}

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
  const Complex top = a * above;
  const Complex bottom = b * beneath;
  const Term tall = abs(b.x) < abs(b.y);
  const Term little = select(tall, bottom.x, bottom.y);
  const Term big = select(tall, bottom.y, bottom.x);
  const Term ratio = little / big;
  const Term scale = little * ratio + big;
  const Complex part = top * ratio;
  const Complex sums =
      select(tall, Complex{part.x + top.y, part.y - top.x}, Complex{part.y + top.x, top.y - part.x});
  return Complex{sums.x / scale, sums.y / scale} * (beneath / above);
}

Complex quotient(const Complex& a, const Complex& b) {
  const Complex plain = a / b;
  return recover_from_nan(plain, a, b, [&] {
    const auto is_number = [](const Complex& z) { return is_bounded(z.x) && is_bounded(z.y); };
    const Complex below = direction_of(b);
    const Complex limit =
        direction_of(a) * Complex{below.x, -below.y} * select(is_number(a), a.x.like(0), infinity);
    const Term one_infinite = (is_infinite(a) && is_number(b)) || (is_number(a) && is_infinite(b));
    return select(b.x == 0 && b.y == 0, a * copysign(infinity, b.x), select(one_infinite, limit, plain));
  });
}

Complex root(const Complex& z) {
  // Scaling by a power of 4 is exact, and keeps the sum below clear of overflow and underflow.
  const Term small = maximum(abs(z.x), abs(z.y)) < 1;
  const Complex scaled = select(small, z * 0x1p40, z * 0.25);
  const Term infinite = is_infinite(z.y);
  const Term size =
      sqrt((abs(scaled.x) + modulus(scaled)) * 0.5) * select(small, z.x.like(0x1p-20), z.x.like(2));
  const Term big = select(infinite, infinity, size);
  const Term little = select(big == 0 || infinite, abs(z.y), abs(z.y) / (big * 2));
  const Term left = z.x < 0;
  return {select(left, little, big), copysign(select(left, big, little), z.y)};
}

/// A factor that is exactly zero stays zero beside an infinite one.
Term scaled_by(const Term& factor, const Term& scale) { return select(factor == 0, factor, factor * scale); }

/// Beyond this, exp overflows although its product with a sine need not.
double exp_limit(const Term& x) { return x.type() == f32 ? 88 : 709; }

/// `size * again` in the direction of `angle`. Zero and infinity need no direction.
Complex polar(const Term& size, const Term& again, const Term& angle) {
  const Term no_direction = !is_bounded(angle) && (size == 0 || size == infinity);
  const Term sine = sin(angle);
  return {select(no_direction, size, size * cos(angle) * again),
          select(no_direction && size == 0, copysign(size, angle), scaled_by(scaled_by(sine, size), again))};
}

Complex exponential(const Complex& z) {
  const Term halved = z.x > exp_limit(z.x);
  const Term size =
      exp(select(is_bounded(z.y), select(halved, z.x * 0.5, z.x), select(is_bounded(z.x), 0, z.x)));
  return polar(size, select(halved, size, 1), z.y);
}

Complex power_of_two(const Complex& z) {
  return polar(call(Op::exp2, z.x), z.x.like(1), z.y * std::numbers::ln2);
}

/// By the real logarithm `op`, so that its exact cases stay exact. `unit` is that logarithm of e.
Complex logarithm(const Complex& z, Op op = Op::log, double unit = 1) {
  const Term big = maximum(abs(z.x), abs(z.y));
  const Term little = minimum(abs(z.x), abs(z.y));
  // The modulus could overflow, or lose digits as a subnormal.
  const bool single = z.x.type() == f32;
  const Term huge = big > (single ? 0x1p126 : 0x1p1022) && little > 0;
  const Term tiny = big < (single ? 0x1p-126 : 0x1p-1022) && little > 0;
  const Term size = modulus(z * select(huge, z.x.like(0.25), select(tiny, z.x.like(0x1p60), 1)));
  const Term shift = select(huge, z.x.like(2), select(tiny, z.x.like(-60), 0)) * (std::numbers::ln2 * unit);
  const Term near_one = call(Op::log1p, (big - 1) * (big + 1) + little * little) * (0.5 * unit);
  return {select(abs(size - 1) < 0.3, near_one, call(op, size) + shift), call(Op::atan2, z.y, z.x) * unit};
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

/// A real exponent stays real, and a power that is real is the real function's.
Complex power(const Complex& a, const Complex& b, bool b_complex) {
  const auto is_zero = [](const Complex& z) { return z.x == 0 && z.y == 0; };
  const Complex l = logarithm(a);
  const Complex exponent = b_complex ? product(b, l) : l * b.x;
  const Complex general = exponential(exponent);
  const Term on_axis = a.x > 0 && a.y == 0 && b.y == 0;
  const Term is_real = on_axis || is_zero(b) || (is_zero(a) && (b.x != 0 && !isnan(b.y)));
  const Term zero = select(on_axis && exponent.y == 0, exponent.y, 0);
  return select(is_real, Complex{pow(abs(a.x), b.x), zero}, general);
}

/// sinh(x) and cosh(x), each as a product with `again`, which is 1 unless they are near overflow.
struct Hyperbolic {
  explicit Hyperbolic(const Term& x) {
    const Term halved = abs(x) > exp_limit(x);
    const Term argument = select(halved, x * 0.5, x);
    sine = call(Op::sinh, argument);
    cosine = call(Op::cosh, argument);
    again = select(halved, cosine * 2, 1);
  }

  Term sine;
  Term cosine;
  Term again;
};

Complex hyperbolic_sine(const Complex& z) {
  const Hyperbolic h(z.x);
  const Term no_direction = !is_bounded(z.y) && (z.x == 0 || is_infinite(z.x));
  return {select(no_direction, z.x, h.sine * cos(z.y) * h.again),
          scaled_by(scaled_by(sin(z.y), h.cosine), h.again)};
}

Complex hyperbolic_cosine(const Complex& z) {
  const Hyperbolic h(z.x);
  const Term sine = sin(z.y);
  const Term no_direction = !is_bounded(z.y);
  const Term across = select(sine == 0, sine * copysign(1, z.x), sine * h.sine * h.again);
  return {select(no_direction && is_infinite(z.x), infinity, h.cosine * cos(z.y) * h.again),
          select(no_direction && z.x == 0, z.x, across)};
}

Complex hyperbolic_tangent(const Complex& z) {
  const Term t = tan(z.y);
  const Term beta = t * t + 1;
  const Term s = call(Op::sinh, z.x);
  const Term scale = beta * s * s + 1;
  const Complex near{select(z.x == 0, z.x, beta * sqrt(s * s + 1) * s / scale), select(t == 0, t, t / scale)};
  const Term fading =
      select(is_infinite(z.x) && isnan(t), copysign(0, z.y), t * 4 / beta * exp(abs(z.x) * -2));
  return select(abs(z.x) > 20 && (is_infinite(z.x) || !isnan(t)), Complex{copysign(t.like(1), z.x), fading},
                near);
}

Complex arcsine(const Complex& z) {
  const Complex a = root(-z + 1);
  const Complex b = root(z + 1);
  const Term far = is_infinite(z);
  // Along the cuts this is 0.
  const Term across = select(z.y == 0, maximum(a.x * b.x, z.x.like(0)), a.x * b.x - a.y * b.y);
  return {select(z.x == 0, z.x, call(Op::atan2, z.x, select(far, abs(z.y), across))),
          copysign(select(far, infinity, call(Op::asinh, a.x * b.y - a.y * b.x)), z.y)};
}

Complex arccosine(const Complex& z) {
  const Complex a = root(-z + 1);
  const Complex b = root(z + 1);
  const Term far = is_infinite(z);
  const Term angle = call(Op::atan2, select(far, abs(z.y), a.x), select(far, z.x, b.x));
  return {select(z.x == 0, std::numbers::pi / 2, select(far, angle, angle * 2)),
          copysign(select(far, infinity, call(Op::asinh, b.x * a.y - b.y * a.x)), -z.y)};
}

Complex area_cosine(const Complex& z) {
  const Complex w = arccosine(z);
  return {abs(w.y), copysign(w.x, z.y)};
}

Complex area_tangent(const Complex& z) {
  const Complex a = log_of_one_plus(z);
  const Complex b = log_of_one_plus(-z);
  const Term flat = is_infinite(z) || z.x == 0;
  // Away from the poles the two logarithms nearly cancel.
  const Term distance = modulus({1 - abs(z.x), z.y});
  const Term rise =
      select(distance < 0.5, a.x - b.x, call(Op::log1p, abs(z.x) / distance / distance * 4) * 0.5);
  return Complex{copysign(select(flat, 0, rise), z.x),
                 copysign(select(is_infinite(z.y), std::numbers::pi, a.y - b.y), z.y)} *
         0.5;
}

Complex function_of(Op op, const Complex& z) {
  switch (op) {
    case Op::sqrt: return root(z);
    case Op::exp: return exponential(z);
    case Op::exp2: return power_of_two(z);
    case Op::expm1: return exp_minus_one(z);
    case Op::log: return logarithm(z);
    case Op::log2: return logarithm(z, op, std::numbers::log2e);
    case Op::log10: return logarithm(z, op, std::numbers::log10e);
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
    case Op::div: return b_complex ? quotient(a, b) : Complex{a.x / b.x, a.y / b.x};
    default: return power(a, b, b_complex);
  }
}

}  // namespace

Term times(const Term& a, const Term& b) {
  if (!is_complex(a.type()) || !is_complex(b.type())) return a * b;
  const Complex z = product({a.real(), a.imag()}, {b.real(), b.imag()});
  return {a.out(), Scalar{z.x.value(), z.y.value()}};
}

bool has_complex_form(Op op) {
  if (is_rounding(op)) return true;
  switch (op) {
    case Op::sqrt:
    case Op::exp:
    case Op::exp2:
    case Op::expm1:
    case Op::log:
    case Op::log2:
    case Op::log10:
    case Op::log1p:
    case Op::sin:
    case Op::cos:
    case Op::tan:
    case Op::asin:
    case Op::acos:
    case Op::atan:
    case Op::sinh:
    case Op::cosh:
    case Op::tanh:
    case Op::asinh:
    case Op::acosh:
    case Op::atanh:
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
