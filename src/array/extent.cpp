#include "array/extent.h"

#include <algorithm>

#include "array/difference.h"
#include "array/evaluate.h"
#include "array/trace.h"

namespace weft::detail {
namespace {

bool overflows(ir::Op op, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  switch (op) {
    case ir::Op::add: return __builtin_add_overflow(a, b, &result);
    case ir::Op::sub: return __builtin_sub_overflow(a, b, &result);
    case ir::Op::mul: return __builtin_mul_overflow(a, b, &result);
    default: return false;
  }
}

}  // namespace

Extent Extent::fixed(std::int64_t value) {
  Extent extent(value);
  extent.fixed_ = true;
  return extent;
}

Extent Extent::traced(ir::Value value) {
  Extent extent;
  extent.value_ = value;
  extent.region_ = current_region();
  return extent;
}

Extent::Extent(const Array& array) {
  NodePtr node = array.node();
  if (!is_integer(node->type)) {
    reject(Code::type_mismatch, "a size or position must be an integer, but this is {}; use cast(x, i64)",
           name_of(node->type));
  }
  if (!is_single(node->shape)) {
    reject(Code::size_mismatch, "a size or position must be one number, but this has shape {}",
           describe(node->shape));
  }
  if (node->form != Node::Form::literal && Trace::current() != nullptr) {
    Trace& trace = Trace::active();
    *this = traced(trace.cast(trace.only_element(node).re, i64));
    return;
  }
  const Literal literal = peek(node, 0);
  known_ = ir::from_bits<std::int64_t>(ir::convert(literal.re, node->type, i64));
  fixed_ = literal.origin == Literal::Origin::fixed;
}

std::int64_t Extent::known() const {
  if (!is_known()) {
    reject(Code::tracing,
           "this size depends on the element, so the host cannot know it; use numel(a) or extent(a, axis), "
           "which return an Array");
  }
  return known_;
}

Array Extent::array() const {
  if (is_known()) {
    return make_literal(
        i64, {.re = ir::to_bits(known_), .origin = fixed_ ? Literal::Origin::fixed : Literal::Origin::host});
  }
  check_in_scope(region_);
  return make_value(i64, {value_});
}

Extent Extent::combine(ir::Op op, const Extent& a, const Extent& b) {
  if (!a.is_known() || !b.is_known()) {
    check_in_scope(std::max(a.region_, b.region_));
    Trace& trace = Trace::active();
    const ir::Value left = trace.number_of(a);
    return traced(trace.op(op, left, trace.number_of(b)));
  }
  if (overflows(op, a.known_, b.known_)) {
    reject(Code::invalid_argument, "the sizes or positions {} and {} are too large", a.known_, b.known_);
  }
  const std::array operands{ir::to_bits(a.known_), ir::to_bits(b.known_)};
  Extent result(ir::from_bits<std::int64_t>(ir::evaluate(op, i64, i64, operands)));
  result.fixed_ = a.fixed_ && b.fixed_;
  return result;
}

bool same(const Extent& a, const Extent& b) {
  if (a.is_known() || b.is_known()) return a.is_known() && b.is(a.known());
  check_in_scope(a.region());
  check_in_scope(b.region());
  return a.value() == b.value() || are_always_equal(a.value(), b.value());
}

bool same(const Extents& a, const Extents& b) {
  return std::ranges::equal(a, b, [](const Extent& x, const Extent& y) { return same(x, y); });
}

Extent count_of(const Extents& shape) {
  Extent count = Extent::fixed(1);
  for (const Extent& extent : shape) {
    if (!extent.is(1)) {
      count = count.is(1) ? extent : count * extent;
    } else if (count.is(1) && !extent.is_fixed()) {
      count = extent;
    }
  }
  return count;
}

Extent extent_of(const Extents& shape, std::size_t axis) {
  return axis < shape.size() ? shape[axis] : Extent::fixed(1);
}

bool is_known(const Extents& shape) { return std::ranges::all_of(shape, &Extent::is_known); }

bool is_single(const Extents& shape) {
  return std::ranges::all_of(shape, [](const Extent& extent) { return extent.is(1); });
}

std::size_t checked_axis(int axis) {
  if (axis < 0 || static_cast<std::size_t>(axis) >= max_rank) {
    reject(Code::invalid_argument, "there is no axis {}; axes are numbered from 0 to {}", axis, max_rank - 1);
  }
  return static_cast<std::size_t>(axis);
}

void check_limits(const Extents& shape) {
  if (shape.size() > max_rank) {
    reject(Code::invalid_argument, "the result would have {} axes, and the limit is {}", shape.size(),
           max_rank);
  }
  // Zero extents are skipped, so that no product of extents can overflow.
  double count = 1;
  for (const Extent& extent : shape) {
    if (extent.is_known() && extent.known() > 0) count *= static_cast<double>(extent.known());
  }
  if (count > static_cast<double>(ir::max_elements)) {
    reject(Code::out_of_memory, "shape {} is too large: an array has at most 2^48 elements", describe(shape));
  }
}

std::vector<std::optional<std::int64_t>> known_extents(const Extents& shape) {
  std::vector<std::optional<std::int64_t>> known(shape.size());
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis].is_known()) known[axis] = shape[axis].known();
  }
  return known;
}

std::string describe(const Extents& shape) {
  std::string text;
  for (const Extent& extent : shape) {
    text += text.empty() ? "" : ", ";
    text += extent.is_known() ? std::to_string(extent.known()) : "?";
  }
  return "{" + text + "}";
}

}  // namespace weft::detail
