#include <algorithm>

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

  enum class Axis : std::uint8_t { kept, repeated, either };
  std::vector<Axis> axes;
  for (std::size_t k = 0; k < std::max(shape.size(), node->shape.size()); ++k) {
    const Extent extent = extent_of(node->shape, k);
    axes.push_back(same(extent, extent_of(shape, k)) ? Axis::kept
                   : extent.is(1)                    ? Axis::repeated
                                                     : Axis::either);
  }
  if (std::ranges::all_of(axes, [](Axis axis) { return axis == Axis::kept; })) return with_shape(a, shape);
  if (std::ranges::find(axes, Axis::repeated) != axes.end()) node = for_reuse(node);

  const bool single = is_single(node->shape);
  const auto formula = [node, axes, single](Lowering& out, Index& index) {
    if (single) return out.only_element(node);
    std::vector<Value> at = index.axes(out);
    const Value zero = out.integer(0);
    at.resize(node->shape.size(), zero);
    for (std::size_t k = 0; k < at.size(); ++k) {
      if (axes[k] == Axis::repeated) at[k] = zero;
      if (axes[k] != Axis::either) continue;
      const Value extent = out.size_of(node->shape[k]);
      at[k] = out.select(out.op(Op::eq, extent, out.integer(1)), zero, at[k]);
    }
    return out.element(node, std::move(at));
  };
  // The caller's check of traced extents ran in the current region.
  const bool traced = std::ranges::find(axes, Axis::either) != axes.end();
  return derive(node->type, shape,
                {.inputs = {node}, .formula = formula, .linear = single, .traced = traced});
}

Array fit_to(const Array& a, const Extents& shape) {
  const NodePtr node = a.node();
  for (std::size_t axis = 0; axis < node->shape.size(); ++axis) {
    const Extent from = node->shape[axis];
    const Extent to = extent_of(shape, axis);
    if (from.is(1) || same(from, to)) continue;
    if (from.is_known() && to.is_known()) {
      reject(Code::size_mismatch,
             "an array of shape {} does not broadcast to shape {}; slice or reshape it to match",
             describe(node->shape), describe(shape));
    }
    check_stretches(from, to, axis, false);
  }
  return expand(Array(node), shape);
}

Array with_shape(const Array& a, Extents shape) {
  const NodePtr node = a.node();
  if (same(node->shape, shape)) return Array(node);
  check_limits(shape);
  if (is_single(shape) && node->form == Node::Form::literal) {
    return make_literal(node->type, node->literal, std::move(shape), node->device);
  }
  const auto [expression, buffer] = node->state();
  if (buffer && !expression && is_known(shape)) return make_stored(node->type, std::move(shape), buffer);
  const auto formula = [node](Lowering& out, Index& index) { return out.element(node, index.linear(out)); };
  return derive(node->type, std::move(shape), {.inputs = {node}, .formula = formula, .linear = true});
}

}  // namespace weft::detail
