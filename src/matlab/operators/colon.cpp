// Ranges, which stay symbolic.
#include <cmath>
#include <limits>

#include "array/difference.h"
#include "array/evaluate.h"
#include "matlab/operators/arguments.h"
#include "matlab/operators/colon.h"
#include "matlab/operators/operators.h"
#include "matlab/values/checks.h"
#include "matlab/values/classes.h"
#include "matlab/values/error.h"
#include "matlab/values/integers.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "weft/elementwise.h"

namespace weft::matlab {
namespace {

Extent limited(const Array& count) {
  const Array whole = convert(count, i64);
  return Extent(exact(Op::min, exact(Op::max, whole, 0), static_cast<double>(ir::max_elements)));
}

bool is_known_whole(const Array& a) { return literal_truth(is_whole(a)).value_or(false); }

/// The count of a range whose bounds are traced but a known distance apart.
std::optional<Extent> count_from_distance(const Array& first, const Array& step, const Array& last) {
  if (first.dtype() != f64 || !is_known_whole(step) || literal_number(step) == 0.0) return {};
  const auto distance = detail::whole_difference(last, first);
  if (!distance) return {};
  check(exact(Op::lt, exact(Op::abs, first), 0x1p52), unsupported_id,
        "a range whose bounds are NaN or beyond 2^52 cannot run in a kernel; test for them first");
  return limited(exact(Op::add, exact(Op::floor, exact(Op::div, convert(distance->array(), f64), step)), 1));
}

/// The length of a floating range. Octave includes an element that passes the last bound only through
/// rounding. For whole numbers, the passes remove these tests.
Extent float_count(const Array& first, const Array& step, const Array& last) {
  const DType type = first.dtype();
  const double tolerance = 3 * (type == f32 ? 0x1p-23 : 0x1p-52);
  const Array span = exact(Op::sub, last, first);
  const Array steps = is_unit(step) ? span : exact(Op::div, span, step);
  const Array moving = exact(Op::ne, step, 0);
  const auto is_modest = [](const Array& x) {
    return both(is_whole(x), exact(Op::lt, exact(Op::abs, x), 0x1p40));
  };
  const Array never_rounds = type != f64 || is_unit(step)
                                 ? fixed_truth(false)
                                 : both(is_modest(first), both(is_modest(step), is_modest(last)));
  check(either(either(negation(moving), never_rounds), exact(Op::eq, steps, steps)), unsupported_id,
        "a range whose bounds are NaN cannot run on the device; test for them first");
  const Array whole = exact(Op::floor, steps);
  const Array next = exact(Op::add, whole, 1);
  const auto close = [&](const Array& x, const Array& y) {
    const Array size = exact(Op::max, exact(Op::abs, x), exact(Op::abs, y));
    return exact(Op::lt, exact(Op::abs, exact(Op::sub, x, y)), exact(Op::mul, size, tolerance));
  };
  const Array nearly =
      either(close(next, steps), close(exact(Op::add, first, exact(Op::mul, next, step)), last));
  const Array short_by_rounding =
      both(both(exact(Op::ne, whole, steps), exact(Op::le, constant(1, type), whole)),
           both(nearly, negation(never_rounds)));
  const Array count = exact(Op::add, convert(next, f64), convert(short_by_rounding, f64));
  return limited(choose(moving, count, constant(0, f64)));
}

Value float_range(const Array& first, const Array& step, const Array& last) {
  for (const Array* bound : {&first, &step, &last}) {
    if (std::isnan(literal_number(*bound).value_or(0))) return *bound;
  }
  // An infinite step is never taken, and 0 times it would spoil the first element.
  const Array endless = exact(Op::eq, exact(Op::abs, step), std::numeric_limits<double>::infinity());
  if (literal_truth(endless) == true || !assume(negation(endless))) {
    const Array reached =
        either(exact(Op::eq, first, last),
               exact(Op::eq, exact(Op::lt, first, last), exact(Op::lt, constant(0, step.dtype()), step)));
    const Extent count = float_count(first, step, last);
    return Value::range(
        {.first = first.node(),
         .step = choose(endless, exact(Op::copysign, constant(1, step.dtype()), step), step).node(),
         .count = choose(endless, Extent(convert(reached, i64)), count),
         .limit = last.node()});
  }
  const auto known_count = count_from_distance(first, step, last);
  // With a whole step from a traced start, clamping would change an element by rounding at most, and would
  // hide from the compiler that it is whole.
  const bool clamped = !is_known_whole(step) || (literal_number(first) && !is_known_whole(first));
  return Value::range({.first = first.node(),
                       .step = step.node(),
                       .count = known_count ? *known_count : float_count(first, step, last),
                       .limit = clamped ? last.node() : nullptr});
}

/// How many steps of `by` fit from `low` up to `high`, or max_elements if that is less. As an i64.
Array steps_between(const Array& low, const Array& high, const Array& by) {
  const Array step = convert(by, i64);
  const Array stride = exact(Op::abs, step);
  if (size_of(low.dtype()) < size_of(i64))
    return exact(Op::div, exact(Op::sub, convert(high, i64), convert(low, i64)), stride);

  // Only u64 holds every distance between 64-bit integers.
  const Array span = exact(Op::sub, high, low);
  const Array steps =
      exact(Op::div, span.dtype() == u64 ? span : reinterpreted(span, u64), reinterpreted(stride, u64));
  const Array held = by.dtype() == f64 ? both(exact(Op::lt, by, 0x1p63), negation(exact(Op::lt, by, -0x1p63)))
                                       : exact(Op::eq, convert(step, by.dtype()), by);
  check(either(held, either(exact(Op::eq, steps, 0), exact(Op::lt, high, low))), unsupported_id,
        "a range whose step does not fit int64 cannot run on the device; list its elements");
  return convert(exact(Op::min, steps, static_cast<double>(ir::max_elements)), i64);
}

Value integer_range(const Array& from, const Array& by, const Array& to, DType type) {
  const auto bound = [&](const Array& x, std::string_view which) {
    const Array converted = convert(x, type);
    if (x.dtype() != type) {
      check(exact(Op::eq, convert(converted, x.dtype()), x), "",
            fmt::format(
                "colon operator {} bound invalid (not an integer or out of range for given integer type)",
                which));
    }
    return converted;
  };
  const Array first = bound(from, "lower");
  const Array last = bound(to, "upper");
  check(is_whole(by), "", "colon operator increment invalid (not an integer)");
  const Array step = convert(by, i64);
  if (is_unit(by) && size_of(type) < size_of(i64)) {
    const Array span = exact(Op::sub, convert(last, i64), convert(first, i64));
    return Value::range(
        {.first = first.node(), .step = step.node(), .count = limited(exact(Op::add, span, 1))});
  }
  const Array rising = exact(Op::lt, constant(0, i64), step);
  const Array low = choose(rising, first, last);
  const Array high = choose(rising, last, first);
  const Array steps = steps_between(low, high, by);
  const Array some = both(exact(Op::ne, step, 0), exact(Op::le, low, high));
  return Value::range({.first = first.node(),
                       .step = step.node(),
                       .count = limited(choose(some, exact(Op::add, steps, 1), constant(0, i64)))});
}

/// A short cut for the usual range outside a kernel, whose bounds are whole doubles that the host knows.
std::optional<Value> whole_range(const Value& first, const Value& step, const Value& last) {
  const auto whole = [](const Value& bound) -> std::optional<double> {
    if (!bound.is_array() || !bound.is_scalar() || bound.type() != f64) return {};
    const std::optional<double> x = literal_number(operand(bound));
    return x && *x == std::floor(*x) && std::abs(*x) < 0x1p40 ? x : std::nullopt;
  };
  const auto from = whole(first);
  const auto by = whole(step);
  const auto to = whole(last);
  if (!from || !by || !to || *by == 0 || (*to - *from) / *by < 1) return {};
  const double steps = std::floor((*to - *from) / *by);
  return Value::range(*from, *by, static_cast<std::int64_t>(steps) + 1, *from + steps * *by, Origin::host);
}

}  // namespace

Value colon(const Value& first, const Value& last) { return colon(first, Value::number(1), last); }

Value colon(const Value& first, const Value& step, const Value& last) {
  if (std::optional<Value> range = in_kernel() ? std::nullopt : whole_range(first, step, last))
    return std::move(*range);
  Value range = endless_colon(first, step, last);
  check(exact(Op::lt, range.count(), Extent::fixed(ir::max_elements)), "weft:out-of-memory",
        "the range is too long: it must have fewer than 2^48 elements");
  return range;
}

Value endless_colon(const Value& first, const Value& step, const Value& last) {
  DType type = f64;
  NodePtr filled = fixed_truth(true).node();
  for (const Value* bound : {&first, &step, &last}) {
    bound->require_usable();
    const DType own = bound->is_array() ? part_type(arithmetic_type(*bound)) : boolean;
    if (own == boolean || (is_integer(type) && is_integer(own) && own != type)) {
      raise("", "invalid types found in range expression");
    }
    type = std::min(type, own);
    filled = both(Array(filled), negation(equals(bound->count(), 0))).node();
  }

  if (!decide(
          Array(filled),
          "a range whose bound is empty for some elements cannot run in a kernel; test it with isempty")) {
    return Value::host(type, {1, 0}, nullptr, Origin::fixed);
  }
  // Like Octave, it takes the first element of a bound, and its real part.
  const auto scalar = [&](const Value& bound) {
    const Array x = real(bound.element(0));
    Array value = is_integer(type) && x.dtype() == type ? x : convert(x, is_integer(type) ? f64 : type);
    if (in_kernel()) return value;
    detail::Literal known = detail::peek(value.node(), 0);
    known.origin = std::min(known.origin, Origin::host);
    return detail::make_literal(value.dtype(), known);
  };
  if (is_integer(type)) return integer_range(scalar(first), scalar(step), scalar(last), type);
  const Value range = float_range(scalar(first), scalar(step), scalar(last));
  return (first.is_char() || last.is_char()) && type == f64 ? to_class(range, u8).as_char() : range;
}

}  // namespace weft::matlab
