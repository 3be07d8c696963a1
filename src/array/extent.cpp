#include "array/extent.h"

#include <algorithm>

#include "array/difference.h"
#include "array/evaluate.h"
#include "array/trace.h"

namespace weft::detail {
namespace {

std::int64_t exact_result(ir::Op op, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  bool overflows = false;
  switch (op) {
    case ir::Op::add: overflows = __builtin_add_overflow(a, b, &result); break;
    case ir::Op::sub: overflows = __builtin_sub_overflow(a, b, &result); break;
    case ir::Op::mul: overflows = __builtin_mul_overflow(a, b, &result); break;
    default:
      return ir::from_bits<std::int64_t>(
          ir::evaluate(op, i64, i64, std::array{ir::to_bits(a), ir::to_bits(b)}));
  }
  if (overflows) reject(Code::invalid_argument, "the sizes or positions {} and {} are too large", a, b);
  return result;
}

}  // namespace

Extent Extent::traced(ir::Value value) {
  Extent extent;
  extent.value_ = value;
  extent.number_ = static_cast<std::int64_t>(current_region());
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
  number_ = ir::from_bits<std::int64_t>(ir::convert(literal.re, node->type, i64));
  fixed_ = literal.origin == Literal::Origin::fixed;
}

void Extent::reject_traced() {
  reject(Code::tracing,
         "this size depends on the element, so the host cannot know it; use numel(a) or extent(a, axis), "
         "which return an Array");
}

Array Extent::array() const {
  if (is_known()) {
    return make_literal(
        i64, {.re = ir::to_bits(number_), .origin = fixed_ ? Literal::Origin::fixed : Literal::Origin::host});
  }
  check_in_scope(region());
  return make_value(i64, {value_});
}

Extent Extent::combine(ir::Op op, const Extent& a, const Extent& b) {
  if (!a.is_known() || !b.is_known()) {
    check_in_scope(std::max(a.region(), b.region()));
    Trace& trace = Trace::active();
    const ir::Value left = trace.number_of(a);
    return traced(trace.op(op, left, trace.number_of(b)));
  }
  Extent result(exact_result(op, a.number_, b.number_));
  result.fixed_ = a.fixed_ && b.fixed_;
  return result;
}

bool same_traced(const Extent& a, const Extent& b) {
  check_in_scope(a.region());
  check_in_scope(b.region());
  return a.value() == b.value() || are_always_equal(a.value(), b.value());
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

bool is_known(const Extents& shape) { return std::ranges::all_of(shape, &Extent::is_known); }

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
