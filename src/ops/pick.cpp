// Checking subscripts, and reading through them.
#include "ops/pick.h"

#include <algorithm>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/limits.h"
#include "array/map.h"
#include "array/trace.h"

namespace weft::detail {
namespace {

using ir::Op;
using ir::Value;

bool is_known(const Pick& pick) {
  return !pick.list && pick.first.is_known() && pick.step.is_known() && detail::is_known(pick.shape);
}

bool check_position(const Extent& position, const Extent& extent, const Report& report) {
  if (position.is_known() && extent.is_known() && position.known() >= 0 &&
      position.known() < extent.known()) {
    return false;
  }
  const std::vector<Array> values{position.array(), extent.array()};
  return require(map(Op::in_range, values), values, report);
}

bool check_span(const Pick& pick, const Extent& extent, const Report& report) {
  const Extent& count = pick.shape.front();
  if (count.is(0) || (pick.first.is(0) && pick.step.is(1) && same(count, extent))) return false;
  std::optional<Region> unless_empty;
  if (!count.is_known()) {
    Trace& trace = Trace::active();
    const Value some = trace.op(Op::lt, trace.integer(0), trace.size_of(count));
    unless_empty.emplace(trace, Region::Kind::branch, trace.begin_if(some));
  }
  const bool first = check_position(pick.first, extent, report);
  const bool last = check_position(pick.first + (count - Extent::fixed(1)) * pick.step, extent, report);
  if (unless_empty) unless_empty->close();
  return first || last;
}

bool check_list(const NodePtr& list, const Extent& extent, const Report& report) {
  if (extent.is_known() && list->checked_below <= extent.known()) return false;
  const std::vector<Array> values{Array(list), extent.array()};
  const bool deferred = require(map(Op::in_range, values), values, report);
  if (!deferred && extent.is_known()) list->checked_below = extent.known();
  return deferred;
}

Value position_in(Lowering& out, const Pick& pick, std::span<const Value> at) {
  if (pick.list) return out.element(pick.list, std::vector(at.begin(), at.end())).re;
  if (at.empty()) return out.number_of(pick.first);
  const Value offset = pick.step.is(1) ? at[0] : out.mul(at[0], out.number_of(pick.step));
  return pick.first.is(0) && pick.first.is_fixed() ? offset : out.add(out.number_of(pick.first), offset);
}

}  // namespace

Pick Pick::listed(const Array& positions) {
  NodePtr list = convert(positions, i64).node();
  return {.shape = list->shape, .list = list, .distinct = is_single(list->shape)};
}

Pick Pick::masked(const Array& mask) {
  Pick pick = listed(nonzero_positions(mask));
  pick.distinct = true;
  return pick;
}

void Pick::check(const Extent& extent, const Report& report) {
  if (list) {
    guarded = check_list(list, extent, report);
  } else {
    guarded = shape.empty() ? check_position(first, extent, report) : check_span(*this, extent, report);
  }
}

Extents shape_of(const Picks& picks) {
  Extents shape;
  for (const Pick& pick : picks) shape.insert(shape.end(), pick.shape.begin(), pick.shape.end());
  // Only a list can be longer than its axis.
  if (picks.size() > 1 && std::ranges::any_of(picks, [](const Pick& pick) { return pick.list != nullptr; }))
    check_count(shape);
  return shape;
}

Index locate(Lowering& out, const Picks& picks, const Extents& whole, Index& index) {
  if (picks.size() == 1 && picks.front().list) return {whole, out.element(picks.front().list, index).re};
  std::span<const Value> rest = index.axes(out);
  std::vector<Value> at;
  for (const Pick& pick : picks) {
    at.push_back(position_in(out, pick, rest.first(pick.shape.size())));
    rest = rest.subspan(pick.shape.size());
  }
  return picks.size() == 1 ? Index(whole, at.front()) : Index(whole, std::move(at));
}

std::optional<std::int64_t> known_position(const Picks& picks, const Extents& whole) {
  std::int64_t position = 0;
  for (std::size_t axis = picks.size(); axis-- > 0;) {
    if (!is_known(picks[axis]) || !is_single(picks[axis].shape)) return std::nullopt;
    position = position * extent_of(whole, axis).known() + picks[axis].first.known();
  }
  return position;
}

Array take(const Array& a, const Picks& picks) {
  const NodePtr node = a.node();
  check_in_scope(node->region);
  Extents shape = shape_of(picks);
  const bool tracing = Trace::current() != nullptr;
  if (!tracing) {
    // An element on the host keeps no array alive, and arithmetic on it needs no kernel.
    if (const std::optional<std::int64_t> position = known_position(picks, node->shape)) {
      return make_literal(node->type, peek(node, *position), std::move(shape), node->device);
    }
    // A second view suggests a stencil, and a list may repeat its positions.
    const bool grows = count_of(shape).known() > count_of(node->shape).known();
    if ((node->viewed.exchange(true) || grows) && worth_storing(*node)) evaluate(node);
  }

  Expression expression{.inputs = {node}, .linear = picks.size() == 1};
  for (const Pick& pick : picks) {
    if (pick.list) expression.inputs.push_back(pick.list);
    expression.traced = expression.traced || pick.guarded || !pick.first.is_known() || !pick.step.is_known();
  }
  expression.formula = [node, picks](Lowering& out, Index& index) {
    Index position = locate(out, picks, node->shape, index);
    return out.element(node, position);
  };
  return derive(node->type, std::move(shape), std::move(expression));
}

}  // namespace weft::detail
