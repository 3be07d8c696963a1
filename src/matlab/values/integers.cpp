#include "matlab/values/integers.h"

#include <cmath>

#include "matlab/values/classes.h"
#include "matlab/values/scalars.h"
#include "weft/elementwise.h"

namespace weft::matlab {
namespace {

Array bits(std::uint64_t value, DType type) {
  return detail::make_literal(type, {.re = value, .origin = Origin::fixed});
}

Array choose_each(const Array& condition, const Array& a, const Array& b) {
  return detail::map(Op::select, {condition, a, b});
}

/// The first double beyond a 64-bit type.
double ceiling_of(DType type) { return type == u64 ? 0x1p64 : 0x1p63; }

Array is_negative(const Array& a) { return exact(Op::lt, a, 0); }

/// The absolute value, as a u64. A double is rounded, and saturates.
Array magnitude(const Array& a) {
  if (a.dtype() == f64) return to_type(exact(Op::abs, a), u64);
  return a.dtype() == u64 ? a : reinterpreted(exact(Op::abs, a), u64);
}

Array with_sign(const Array& size, const Array& negative, DType type) {
  if (type == u64) return choose_each(negative, bits(0, u64), size);
  const Array below = exact(Op::sub, bits(0, u64), exact(Op::min, size, bits(1ULL << 63U, u64)));
  return choose_each(negative, reinterpreted(below, i64), convert(size, i64));
}

Array unless_overflow(const Array& overflow, const Array& size) {
  return choose_each(overflow, bits(~0ULL, u64), size);
}

Array wide_sum(const Array& a, const Array& b, bool subtract, DType type) {
  const Array x = magnitude(a);
  const Array y = magnitude(b);
  const Array a_negative = is_negative(a);
  const Array b_negative = subtract ? negation(is_negative(b)) : is_negative(b);
  const Array total = exact(Op::add, x, y);
  const Array smaller = exact(Op::lt, x, y);
  const Array size =
      choose_each(exact(Op::eq, a_negative, b_negative), unless_overflow(exact(Op::lt, total, x), total),
                  choose_each(smaller, exact(Op::sub, y, x), exact(Op::sub, x, y)));
  return with_sign(size, choose_each(smaller, b_negative, a_negative), type);
}

Array wide_product(const Array& x, const Array& y) {
  return unless_overflow(exact(Op::ne, exact(Op::mul_high, x, y), 0), exact(Op::mul, x, y));
}

Array wide_quotient(const Array& x, const Array& y) {
  const Array rest = exact(Op::rem, x, y);
  const Array round_up = convert(exact(Op::le, exact(Op::sub, y, rest), rest), u64);
  return choose_each(exact(Op::eq, y, 0), unless_overflow(exact(Op::ne, x, 0), x),
                     exact(Op::add, exact(Op::div, x, y), round_up));
}

/// x times |y|, rounded, by way of the 128-bit product with y's significand.
Array scaled(const Array& x, const Array& y) {
  const Array pattern = reinterpreted(exact(Op::abs, y), u64);
  const Array significand = exact(Op::bit_or, exact(Op::bit_and, pattern, 0x1p52 - 1), constant(0x1p52, u64));
  const Array shift = exact(Op::sub, constant(1075, u64), exact(Op::shr, pattern, 52));
  const Array low = exact(Op::mul, x, significand);
  const Array high = exact(Op::mul_high, x, significand);
  // A count that wraps below 0 shifts everything out, which selects the terms that apply.
  const auto shifted = [&](const Array& count) {
    const Array from_high = exact(Op::bit_or, exact(Op::shl, high, exact(Op::sub, constant(64, u64), count)),
                                  exact(Op::shr, high, exact(Op::sub, count, 64)));
    return exact(Op::bit_or, exact(Op::shr, low, count), from_high);
  };
  const Array truncated = shifted(shift);
  const Array rounded = exact(Op::add, truncated, exact(Op::bit_and, shifted(exact(Op::sub, shift, 1)), 1));
  const Array overflow =
      either(exact(Op::ne, exact(Op::shr, high, shift), 0), exact(Op::lt, rounded, truncated));
  return choose(is_whole(y), wide_product(x, magnitude(y)), unless_overflow(overflow, rounded));
}

Array wide(Op op, const Array& a, const Array& b, DType type) {
  if (op == Op::add || op == Op::sub) return wide_sum(a, b, op == Op::sub, type);
  if (op == Op::mul && a.dtype() == f64) return wide(op, b, a, type);
  const Array x = magnitude(a);
  const auto size = [&] {
    if (op == Op::mul) return b.dtype() == f64 ? scaled(x, b) : wide_product(x, magnitude(b));
    if (b.dtype() != f64) return wide_quotient(x, magnitude(b));
    const Array integral = both(is_whole(b), exact(Op::lt, exact(Op::abs, b), 0x1p64));
    return choose(integral, wide_quotient(x, magnitude(b)), scaled(x, exact(Op::div, constant(1, f64), b)));
  };
  return with_sign(size(), exact(Op::ne, is_negative(a), is_negative(b)), type);
}

Array through_double(Op op, const Array& a, const Array& b, DType type) {
  return to_type(exact(op, convert(a, f64), convert(b, f64)), type);
}

/// A saturating power, for an exponent that is whole and not negative.
Array repeated_product(const Array& a, const Array& exponent, DType type) {
  // From 64 on, only the exponent's parity matters.
  const Array count = exact(Op::min, exponent, exact(Op::add, exact(Op::bit_and, exponent, 1), 64));
  NodePtr result = constant(1, u64).node();
  NodePtr square = magnitude(a).node();
  for (unsigned bit = 1; bit <= 64 && literal_number(count).value_or(64) >= bit; bit *= 2) {
    const Array wanted = exact(Op::ne, exact(Op::bit_and, count, bit), 0);
    result = wide_product(Array(result), choose_each(wanted, Array(square), constant(1, u64))).node();
    square = wide_product(Array(square), Array(square)).node();
  }
  const Array odd = exact(Op::ne, exact(Op::bit_and, count, 1), 0);
  return with_sign(Array(result), exact(Op::bit_and, is_negative(a), odd), type);
}

}  // namespace

Array reinterpreted(const Array& a, DType type) {
  return detail::map(type, {a}, [type](ir::Builder& out, std::span<const detail::Scalar> x) {
    return detail::Scalar{out.emit(Op::bitcast, type, {x[0].re})};
  });
}

Array saturating(Op op, const Array& a, const Array& b, DType type) {
  const bool mixed = a.dtype() != b.dtype();
  if (size_of(type) == 8) {
    if (op == Op::div && a.dtype() == f64) return through_double(op, a, b, type);
    Array result = wide(op, a, b, type);
    if (!mixed) return result;
    // Octave adds a NaN as 0.
    const Array size = exact(Op::abs, a.dtype() == f64 ? a : b);
    const bool sum = op == Op::add || op == Op::sub;
    const Array fits = sum ? negation(exact(Op::le, constant(0x1p64, f64), size)) : isfinite(size);
    if (op == Op::sub && b.dtype() == i64) {
      // But a NaN minus the lowest int64 is 0.
      const Array undefined = both(exact(Op::ne, a, a), exact(Op::eq, b, bits(1ULL << 63U, i64)));
      return choose(both(fits, negation(undefined)), result, through_double(op, a, b, type));
    }
    return choose(fits, result, through_double(op, a, b, type));
  }
  if (mixed || op == Op::div) return through_double(op, a, b, type);
  const bool narrow = size_of(type) < 4;
  const DType room = op == Op::mul && is_unsigned(type) ? (narrow ? u32 : u64) : (narrow ? i32 : i64);
  return convert(exact(op, convert(a, room), convert(b, room)), type);
}

Array integer_power(const Array& a, const Array& b, DType type) {
  const Array base = convert(a, f64);
  Array rounded = to_type(exact(Op::pow, base, convert(b, f64)), type);
  if (a.dtype() != type) return rounded;
  const Array modest = b.dtype() == f64 ? exact(Op::lt, b, 0x1p53) : fixed_truth(true);
  const Array counted = both(both(is_whole(b), modest), negation(is_negative(b)));
  Array result =
      size_of(type) == 8 ? choose(counted, repeated_product(a, convert(b, u64), type), rounded) : rounded;
  if (b.dtype() != type) return result;
  // Between integers, a negative power is truncated.
  return choose_each(either(counted, exact(Op::eq, exact(Op::abs, base), 1)), result, constant(0, type));
}

Array compare_wide(Op op, const Array& a, const Array& b) {
  const DType type = a.dtype() == f64 ? b.dtype() : a.dtype();
  const Array x = convert(a, f64);
  const Array y = convert(b, f64);
  // Rounding keeps the order, so only a tie needs the integers. A double beyond their range is the larger.
  const Array beyond = fixed_truth(op == Op::ne || (op != Op::eq && b.dtype() == f64));
  const Array tie = choose_each(exact(Op::eq, a.dtype() == f64 ? a : b, ceiling_of(type)), beyond,
                                exact(op, convert(a, type), convert(b, type)));
  return choose_each(exact(Op::eq, x, y), tie, exact(op, x, y));
}

}  // namespace weft::matlab
