#include <algorithm>

#include "array/bounds.h"
#include "array/fusion.h"
#include "array/limits.h"
#include "array/map.h"
#include "array/trace.h"
#include "weft/error_fields.h"

namespace weft::detail {
namespace {

using ir::Op;
using ir::Value;

/// Checks in the kernel that `a` equals `b` or is 1, or if `either`, that `b` is 1.
void check_stretches(const Extent& a, const Extent& b, std::size_t axis, bool either) {
  Trace& trace = Trace::active();
  const std::array values{trace.size_of(a), trace.size_of(b), trace.integer(static_cast<std::int64_t>(axis))};
  const Value one = trace.integer(1);
  Value fits = trace.op(Op::eq, values[0], values[1]);
  fits = trace.op(Op::bit_or, fits, trace.op(Op::eq, values[0], one));
  if (either) fits = trace.op(Op::bit_or, fits, trace.op(Op::eq, values[1], one));
  trace.check(fits, values, complaint(Code::size_mismatch, [](const Fault& fault) {
                return ErrorFields{.problem = Problem::extents_do_not_broadcast,
                                   .axis = fault.integer(2),
                                   .extents = {fault.integer(0), fault.integer(1)}};
              }));
}

Extent broadcast_traced(const Extent& a, const Extent& b, std::size_t axis) {
  check_stretches(a, b, axis, true);
  if (a.is_known() || b.is_known()) return a.is_known() ? a : b;
  Trace& trace = Trace::active();
  return Extent::traced(trace.select(trace.op(Op::eq, a.value(), trace.integer(1)), b.value(), a.value()));
}

}  // namespace

Extents broadcast_shape(const Extents& a, const Extents& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  Extents shape;
  for (std::size_t axis = 0; axis < std::max(a.size(), b.size()); ++axis) {
    const Extent x = extent_of(a, axis);
    const Extent y = extent_of(b, axis);
    if (same(x, y)) {
      // Both are equal in this call. Prefer a constant, unless it is a 1: in another call that 1 could be
      // broadcast to any extent.
      shape.push_back(x.is_fixed() != x.is(1) ? x : y);
    } else if (x.is(1) || y.is(1)) {
      shape.push_back(x.is(1) ? y : x);
    } else if (x.is_known() && y.is_known()) {
      reject(Code::size_mismatch,
             "shapes {} and {} do not broadcast; leading axes are aligned, and each pair of extents must be "
             "equal or include a 1",
             describe(a), describe(b));
    } else {
      shape.push_back(broadcast_traced(x, y, axis));
    }
  }
  if (!is_known(shape) && !same(shape, a) && !same(shape, b)) check_count(shape);
  return shape;
}

Array expand(const Array& a, const Extents& shape) {
  NodePtr node = a.node();
  if (same(node->shape, shape)) return Array(node);

  // One bit for each axis. A traced extent may turn out to be either kept or repeated.
  std::uint32_t repeated = 0;
  std::uint32_t either = 0;
  check_limits(shape);
  for (std::size_t k = 0; k < std::max(shape.size(), node->shape.size()); ++k) {
    const Extent extent = extent_of(node->shape, k);
    if (!same(extent, extent_of(shape, k))) (extent.is(1) ? repeated : either) |= 1U << k;
  }
  if (repeated == 0 && either == 0) return Array(with_shape(std::move(node), shape));
  if (repeated != 0) node = for_reuse(node);

  const auto formula = [repeated, either](Lowering& out, Index& index, const Expression& self) {
    const NodePtr& source = self.inputs[0];
    if (is_single(source->shape)) return out.only_element(source);
    std::vector<Value> at = index.axes(out);
    const Value zero = out.integer(0);
    at.resize(source->shape.size(), zero);
    for (std::size_t k = 0; k < at.size(); ++k) {
      if ((repeated >> k & 1U) != 0) at[k] = zero;
      if ((either >> k & 1U) == 0) continue;
      const Value extent = out.size_of(source->shape[k]);
      at[k] = out.select(out.op(Op::eq, extent, out.integer(1)), zero, at[k]);
    }
    return out.element(source, std::move(at));
  };
  // The caller's check of traced extents ran in the current region.
  return derive(node->type, shape,
                {.inputs = {node},
                 .formula = formula,
                 .linear = is_single(node->shape),
                 .access = Access::broadcast,
                 .traced = either != 0});
}

void check_fits(const Extents& given, const Extents& shape) {
  for (std::size_t axis = 0; axis < given.size(); ++axis) {
    const Extent from = given[axis];
    const Extent to = extent_of(shape, axis);
    if (from.is(1) || same(from, to)) continue;
    if (from.is_known() && to.is_known()) {
      reject(Code::size_mismatch,
             "an array of shape {} does not broadcast to shape {}; slice or reshape it to match",
             describe(given), describe(shape));
    }
    check_stretches(from, to, axis, false);
  }
}

Array fit_to(const Array& a, const Extents& shape) {
  const NodePtr node = a.node();
  check_fits(node->shape, shape);
  return expand(Array(node), shape);
}

NodePtr with_shape(NodePtr node, Extents shape) {
  if (same(node->shape, shape)) return node;
  check_limits(shape);
  if (is_single(shape) && node->form == Node::Form::literal) {
    return make_literal(node->type, node->literal, std::move(shape), node->device).node();
  }
  const DType type = node->type;
  const auto [expression, buffer] = node->state();
  if (expression && expression->access == Access::reshape && node->region == 0)
    return with_shape(expression->inputs.front(), std::move(shape));
  const auto formula = [](Lowering& out, Index& index, const Expression& self) {
    return out.element(self.inputs[0], index.linear(out));
  };
  const std::optional<Bounds> bounds = node->bounds;
  NodePtr result =
      buffer && !expression && is_known(shape)
          ? stored_node(type, std::move(shape), buffer)
          : derive_node(
                type, std::move(shape),
                {.inputs = {std::move(node)}, .formula = formula, .linear = true, .access = Access::reshape});
  set_bounds(*result, bounds);
  return result;
}

}  // namespace weft::detail
