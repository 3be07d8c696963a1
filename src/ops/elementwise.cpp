// The element-wise operators and functions, with C++'s type rules lowered to casts. They are public, and the
// algorithms in ops and linalg are written in them too.
#include "weft/elementwise.h"

#include <algorithm>
#include <limits>

#include "array/fusion.h"
#include "array/lowering.h"
#include "array/map.h"
#include "array/promote.h"
#include "array/slot.h"
#include "ops/arithmetic.h"
#include "ops/power.h"

namespace weft {

using namespace detail;
using ir::Op;

namespace {

using Operands = std::initializer_list<Operand>;

/// The line of the last operand, which in `a += b` is the one that the user wrote.
SourceLocation site_of(Operands operands) { return std::rbegin(operands)->where(); }

/// Real operands stay real beside complex ones.
Array operate_as(DType type, Op op, Operands operands) {
  std::vector<Array> arrays;
  arrays.reserve(operands.size());
  for (const Operand& operand : operands) arrays.push_back(promoted_parts(operand, type));
  return operate(op, arrays);
}

Array arithmetic(const char* name, Op op, Operands operands) {
  const Update update(operands.begin()->node());
  const Operation operation(name, site_of(operands));
  return update.giving(operate_as(number_type(operands), op, operands));
}

/// A signed operand stays signed, even if the count is of an unsigned type.
Array shift(const char* name, Op op, const Operand& a, const Operand& count) {
  const DType type = number_type({a, count});
  if (!may_lose_sign(a, type)) return arithmetic(name, op, {a, count});
  const DType with_sign = type == u8 ? i8 : type == u16 ? i16 : type == u32 ? i32 : i64;
  return arithmetic(name, op, {a, Operand(cast(count, with_sign), count.where())});
}

Array extreme(const char* name, Op op, const Operand& a, const Operand& b) {
  const DType type = number_type({a, b});
  if (!may_lose_sign(a, type) && !may_lose_sign(b, type)) return arithmetic(name, op, {a, b});
  const Operation operation(name, b.where());
  if (op == Op::min) {
    check_sign_kept(a, type);
    check_sign_kept(b, type);
  }
  // A negative number saturates to 0, which changes no maximum.
  return operate(op, {convert(a.array(), type), convert(b.array(), type)});
}

Array bitwise(const char* name, Op op, Operands operands) {
  const Update update(operands.begin()->node());
  const Operation operation(name, site_of(operands));
  return update.giving(operate_as(common_type(operands), op, operands));
}

Array logical(const char* name, Op op, Operands operands) {
  const Operation operation(name, site_of(operands));
  return operate_as(boolean, op, operands);
}

Array function(Op op, Operands operands) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the names are string literals.
  const Operation operation(ir::name_of(op).data(), site_of(operands));
  return operate_as(float_type(operands), op, operands);
}

Array rounding(Op op, const Operand& a) {
  return kind_of(a.node()->type) < Kind::real ? a.array() : function(op, {a});
}

Array compare(const char* name, Op op, const Operand& a, const Operand& b, SourceLocation site) {
  const Operation operation(name, site);
  const DType type = number_type({a, b});
  const auto holds = [type](const Operand& x) {
    return x.is_host_number() ? fits(x, type) : !is_signed(x.node()->type) || !is_unsigned(type);
  };
  if (holds(a) && holds(b)) return operate_as(type, op, {a, b});
  if (a.node()->type != u64 && b.node()->type != u64) return operate_as(i64, op, {a, b});

  // No type holds both a u64 and a negative number, so the sign is tested apart.
  const bool left_is_wide = a.node()->type == u64;
  const Array narrow = convert((left_is_wide ? b : a).array(), i64);
  const bool if_negative = op == Op::ne || (op != Op::eq && !left_is_wide);
  return select(narrow < 0, if_negative, operate(op, {convert(a.array(), u64), convert(b.array(), u64)}));
}

/// A test of a real number, which a complex one passes if `either` or both of its parts do.
Array classify(const char* name, const Operand& a, bool either, Array (*test)(const Array&)) {
  const Operation operation(name, a.where());
  const Array x = convert(a.array(), kind_of(a.node()->type) < Kind::real ? f32 : a.node()->type);
  if (!is_complex(x.dtype())) return test(x);
  return operate(either ? Op::bit_or : Op::bit_and, {test(real(x)), test(imag(x))});
}

Array infinity_like(const Array& x) { return constant(std::numeric_limits<double>::infinity(), x.dtype()); }

/// Small whole exponents multiply, which is exact where exp(b log a) is not. The general form keeps the
/// positive axis, where it is the real function, and the rules for zeros and infinities.
Array complex_power(const Operand& a, const Operand& b, DType type) {
  const Array base = promoted(a, type);
  const Array exponent = promoted_parts(b, type);
  const Array n = real(exponent);
  const Array multiplies =
      exponent == trunc(n) && n != 0 && abs(n) <= 1024 && !(imag(base) == 0 && real(base) > 0);
  const Array product = whole_power(base, convert(select(multiplies, n, 1), i32));
  return select(multiplies && isfinite(product) && product != 0, product, operate_as(type, Op::pow, {a, b}));
}

/// An exponent that was read from an array may be anything next time, so it does not shape the code.
Array real_power(const Array& base, const Array& exponent) {
  const NodePtr node = exponent.node();
  if (node->form == Node::Form::literal && node->literal.origin != Literal::Origin::data) {
    const auto number = ir::from_bits<double>(ir::convert(node->literal.re, node->type, f64));
    if (is_small_exponent(number))
      return small_power(expand(base, broadcast_shape(base.node()->shape, node->shape)), number);
  }
  return operate(Op::pow, {base, exponent});
}

/// z / abs(z), scaled first where the magnitude would overflow, or lose digits as a subnormal.
Array direction(const Array& z) {
  const DType type = part_type(z.dtype());
  const Array size = maximum(abs(real(z)), abs(imag(z)));
  const Array up = select(size < 0x1p-100, constant(0x1p60, type), constant(1, type));
  const Array scaled = z * select(size > 0x1p100, constant(0.25, type), up);
  return scaled / abs(scaled);
}

Array part(const Operand& a, ir::Value Scalar::* which) {
  return map(
      part_type(a.node()->type), {a.array()},
      [which](ir::Builder&, std::span<const Scalar> x) { return Scalar{x[0].*which}; }, 0);
}

}  // namespace

Array cast(const Operand& a, DType type) {
  const Operation operation("cast", a.where());
  return convert(a.array(), type);
}

Array select(const Operand& condition, const Operand& a, const Operand& b) {
  const Operation operation("select", condition.where());
  const DType type = common_type(Operands{a, b});
  const Array takes_a = convert(condition.array(), boolean);
  const Array result = operate(Op::select, {takes_a, promoted(a, type), promoted(b, type)});
  if (may_lose_sign(a, type)) check_sign_kept(a, type, takes_a);
  if (may_lose_sign(b, type)) check_sign_kept(b, type, !takes_a);
  return result;
}

Array operator-(const Operand& a) { return arithmetic("operator-", Op::neg, {a}); }
Array abs(const Operand& a) { return arithmetic("abs", Op::abs, {a}); }
Array operator+(const Operand& a, const Operand& b) { return arithmetic("operator+", Op::add, {a, b}); }
Array operator-(const Operand& a, const Operand& b) { return arithmetic("operator-", Op::sub, {a, b}); }
Array operator*(const Operand& a, const Operand& b) { return arithmetic("operator*", Op::mul, {a, b}); }
Array operator/(const Operand& a, const Operand& b) { return arithmetic("operator/", Op::div, {a, b}); }
Array operator%(const Operand& a, const Operand& b) { return arithmetic("operator%", Op::rem, {a, b}); }
Array operator<<(const Operand& a, const Operand& b) { return shift("operator<<", Op::shl, a, b); }
Array operator>>(const Operand& a, const Operand& b) { return shift("operator>>", Op::shr, a, b); }
Array minimum(const Operand& a, const Operand& b) { return extreme("minimum", Op::min, a, b); }
Array maximum(const Operand& a, const Operand& b) { return extreme("maximum", Op::max, a, b); }

Array operator==(const Operand& a, const Operand& b) {
  return compare("operator==", Op::eq, a, b, b.where());
}
Array operator!=(const Operand& a, const Operand& b) {
  return compare("operator!=", Op::ne, a, b, b.where());
}
Array operator<(const Operand& a, const Operand& b) { return compare("operator<", Op::lt, a, b, b.where()); }
Array operator<=(const Operand& a, const Operand& b) {
  return compare("operator<=", Op::le, a, b, b.where());
}
Array operator>(const Operand& a, const Operand& b) { return compare("operator>", Op::lt, b, a, b.where()); }
Array operator>=(const Operand& a, const Operand& b) {
  return compare("operator>=", Op::le, b, a, b.where());
}

Array operator!(const Operand& a) { return logical("operator!", Op::bit_not, {a}); }
Array operator&&(const Operand& a, const Operand& b) { return logical("operator&&", Op::bit_and, {a, b}); }
Array operator||(const Operand& a, const Operand& b) { return logical("operator||", Op::bit_or, {a, b}); }
Array operator~(const Operand& a) { return bitwise("operator~", Op::bit_not, {a}); }
Array operator&(const Operand& a, const Operand& b) { return bitwise("operator&", Op::bit_and, {a, b}); }
Array operator|(const Operand& a, const Operand& b) { return bitwise("operator|", Op::bit_or, {a, b}); }
Array operator^(const Operand& a, const Operand& b) { return bitwise("operator^", Op::bit_xor, {a, b}); }

Array floor(const Operand& a) { return rounding(Op::floor, a); }
Array ceil(const Operand& a) { return rounding(Op::ceil, a); }
Array trunc(const Operand& a) { return rounding(Op::trunc, a); }
Array round(const Operand& a) { return rounding(Op::round, a); }
Array rint(const Operand& a) { return rounding(Op::rint, a); }

Array sqrt(const Operand& a) { return function(Op::sqrt, {a}); }
Array exp(const Operand& a) { return function(Op::exp, {a}); }
Array exp2(const Operand& a) { return function(Op::exp2, {a}); }
Array expm1(const Operand& a) { return function(Op::expm1, {a}); }
Array log(const Operand& a) { return function(Op::log, {a}); }
Array log2(const Operand& a) { return function(Op::log2, {a}); }
Array log10(const Operand& a) { return function(Op::log10, {a}); }
Array log1p(const Operand& a) { return function(Op::log1p, {a}); }
Array sin(const Operand& a) { return function(Op::sin, {a}); }
Array cos(const Operand& a) { return function(Op::cos, {a}); }
Array tan(const Operand& a) { return function(Op::tan, {a}); }
Array asin(const Operand& a) { return function(Op::asin, {a}); }
Array acos(const Operand& a) { return function(Op::acos, {a}); }
Array atan(const Operand& a) { return function(Op::atan, {a}); }
Array sinh(const Operand& a) { return function(Op::sinh, {a}); }
Array cosh(const Operand& a) { return function(Op::cosh, {a}); }
Array tanh(const Operand& a) { return function(Op::tanh, {a}); }
Array asinh(const Operand& a) { return function(Op::asinh, {a}); }
Array acosh(const Operand& a) { return function(Op::acosh, {a}); }
Array atanh(const Operand& a) { return function(Op::atanh, {a}); }
Array cbrt(const Operand& a) { return function(Op::cbrt, {a}); }
Array erf(const Operand& a) { return function(Op::erf, {a}); }
Array erfc(const Operand& a) { return function(Op::erfc, {a}); }
Array tgamma(const Operand& a) { return function(Op::tgamma, {a}); }
Array lgamma(const Operand& a) { return function(Op::lgamma, {a}); }
Array atan2(const Operand& a, const Operand& b) { return function(Op::atan2, {a, b}); }
Array hypot(const Operand& a, const Operand& b) { return function(Op::hypot, {a, b}); }
Array copysign(const Operand& a, const Operand& b) { return function(Op::copysign, {a, b}); }

Array square(const Operand& a) {
  const Operation operation("square", a.where());
  const Array x = convert(a.array(), number_type({a}));
  return operate(Op::mul, {x, x});
}

Array pow(const Operand& a, const Operand& b) {
  const Operation operation("pow", b.where());
  const DType type = number_type({a, b});
  if (is_float(type)) return real_power(promoted(a, type), promoted(b, type));
  if (!is_integer(number_type({b}))) return complex_power(a, b, type);
  return whole_power(promoted(a, type), convert(b.array(), number_type({b})));
}

Array clamp(const Operand& a, const Operand& low, const Operand& high) {
  const Operation operation("clamp", a.where());
  const Array x = promoted(a, number_type({a, low, high}));
  // A negative integer may have wrapped in x, and must be compared by its value.
  const Operand compared = is_integer(x.dtype()) ? a : Operand(x);
  const Array below = compared < low;
  const Array above = high < compared;
  if (may_lose_sign(a, x.dtype())) check_sign_kept(a, x.dtype(), !below && !above);
  if (may_lose_sign(high, x.dtype())) check_sign_kept(high, x.dtype(), !below && above);
  return select(below, low, select(above, promoted(high, x.dtype()), x));
}

Array sign(const Operand& a) {
  const Operation operation("sign", a.where());
  const Array x = convert(a.array(), number_type({a}));
  const Array zero = constant(0, part_type(x.dtype()));
  if (is_complex(x.dtype())) return select(x == zero, x, direction(x));
  return select(x > zero, constant(1, x.dtype()), select(x < zero, constant(-1, x.dtype()), x));
}

Array isnan(const Operand& a) {
  return classify("isnan", a, true, [](const Array& x) { return x != x; });
}

Array isinf(const Operand& a) {
  return classify("isinf", a, true, [](const Array& x) { return abs(x) == infinity_like(x); });
}

Array isfinite(const Operand& a) {
  return classify("isfinite", a, false, [](const Array& x) { return abs(x) < infinity_like(x); });
}

Array make_complex(const Operand& real, const Operand& imag) {
  const Operation operation("make_complex", real.where());
  const DType type = float_type({real, imag});
  if (is_complex(type)) reject(Code::type_mismatch, "the parts must be real, but one is complex");
  return map(
      complex_type(type), {promoted(real, type), promoted(imag, type)},
      [](ir::Builder&, std::span<const Scalar> x) { return Scalar{x[0].re, x[1].re}; }, 0);
}

Array real(const Operand& a) {
  const Operation operation("real", a.where());
  return is_complex(a.node()->type) ? part(a, &Scalar::re) : a.array();
}

Array imag(const Operand& a) {
  const Operation operation("imag", a.where());
  const DType type = a.node()->type;
  if (is_complex(type)) return part(a, &Scalar::im);
  return map(
      type, {a.array()},
      [type](ir::Builder& out, std::span<const Scalar>) { return Scalar{out.number(type, 0)}; }, 0);
}

Array conj(const Operand& a) {
  const Operation operation("conj", a.where());
  const NodePtr& node = a.node();
  if (!is_complex(node->type)) return a.array();
  if (node->form != Node::Form::array) return make_complex(real(a), -imag(a));
  const auto formula = [](Lowering& out, Index& index, const Expression& self) {
    const Scalar z = out.element(self.inputs[0], index);
    return Scalar{z.re, out.op(ir::Op::neg, z.im)};
  };
  return derive(node->type, node->shape,
                {.inputs = {node},
                 .formula = formula,
                 .linear = true,
                 .access = Access::pointwise,
                 .conjugates = true});
}

Array arg(const Operand& a) {
  const Operation operation("arg", a.where());
  return atan2(imag(a), real(a));
}

}  // namespace weft
