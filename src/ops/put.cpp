// Writing through subscripts.
#include "ops/put.h"

#include <algorithm>
#include <limits>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/map.h"
#include "array/slot.h"
#include "array/trace.h"
#include "ops/pick.h"

namespace weft::detail {
namespace {

using ir::Op;
using ir::Value;

/// Stores the lazy slices of a large array that are still in use, if that is cheaper than copying it. So
/// `column = a(all, j); a(all, j) = f(column)` costs one column.
void detach_slices(const NodePtr& target) {
  constexpr std::int64_t large = 1 << 14;
  constexpr std::size_t recent = 64;
  std::int64_t budget = count_of(target->shape).known() / 4;
  if (budget < large / 4) return;
  for (const std::weak_ptr<Node>& pending : Node::pending(*target->device, recent)) {
    const NodePtr node = pending.lock();
    const auto expression = node ? node->state().expression : nullptr;
    if (!expression || std::ranges::find(expression->inputs, target) == expression->inputs.end()) continue;
    budget -= count_of(node->shape).known();
    if (budget < 0) return;
    evaluate(node);
  }
}

/// For each position that a list names, the last entry that names it. Other positions are left unset.
struct LastWriters {
  LastWriters(const NodePtr& list, const Extent& extent, runtime::Context& device)
      : type(count_of(list->shape).known() <= std::numeric_limits<std::int32_t>::max() ? i32 : i64),
        buffer(allocate(device, type, {extent})) {
    for (const bool clearing : {true, false}) {
      Lowering out(device);
      Index index = out.over_domain(list->shape, is_linear(*list));
      const Value position = out.element(list, index).re;
      const std::uint32_t id = out.bind(buffer, type, true).id;
      clearing ? out.store(id, position, out.number(type, 0))
               : out.atomic(Op::max, id, position, out.cast(index.linear(out), type));
      out.run();
    }
  }

  [[nodiscard]] Value wins(Lowering& out, const NodePtr& list, std::span<const Value> at) const {
    Index entry(list->shape, std::vector(at.begin(), at.end()));
    const Value position = out.element(list, entry).re;
    const Value winner = out.cast(out.get(out.bind(buffer, type, false), position).re, i64);
    return out.op(Op::eq, winner, entry.linear(out));
  }

  DType type;
  runtime::BufferPtr buffer;
};

void scatter(const runtime::BufferPtr& buffer, const Node& target, const Picks& picks, const NodePtr& value,
             bool uniform) {
  runtime::Context& device = buffer->context();
  std::vector<std::optional<LastWriters>> winners(picks.size());
  for (std::size_t k = 0; k < picks.size(); ++k) {
    if (picks[k].distinct || uniform) continue;
    winners[k].emplace(picks[k].list, picks.size() == 1 ? count_of(target.shape) : target.shape[k], device);
  }

  Lowering out(device);
  Index index = out.over_domain(value->shape, picks.size() == 1 && is_linear(*value));
  const Scalar x = out.element(value, index);
  const Value position = locate(out, picks, target.shape, index).linear(out);
  Value last = out.truth(true);
  std::size_t axis = 0;
  for (std::size_t k = 0; k < picks.size(); axis += picks[k++].shape.size()) {
    if (const std::optional<LastWriters>& winner = winners[k]) {
      const auto at = std::span(index.axes(out)).subspan(axis, picks[k].shape.size());
      last = out.op(Op::bit_and, last, winner->wins(out, picks[k].list, at));
    }
  }
  out.begin_if(last);
  out.put(out.bind(buffer, target.type, true), position, x);
  out.end();
  out.run(true);
}

}  // namespace

runtime::BufferPtr writable_buffer(const NodePtr& target) {
  runtime::BufferPtr buffer = evaluate(target);
  if (target->form == Node::Form::literal) return buffer;
  if (target.use_count() > 1) detach_slices(target);
  const long node_and_this_function = 2;
  const bool alone = target.use_count() == 1 && buffer.use_count() == node_and_this_function;
  return alone && buffer->is_writable() ? buffer : runtime::copy_of(*buffer);
}

void put(NodePtr& target, const Picks& picks, const Array& value) {
  if (Trace::current() != nullptr) {
    Variable copy{Array(target)};
    put(copy, picks, value);
    target = copy.read();
    return;
  }
  const NodePtr given = value.node();
  std::vector<NodePtr> sources{given};
  for (const Pick& pick : picks) {
    if (pick.list) sources.push_back(pick.list);
  }
  for (const NodePtr& source : sources) check_in_scope(source->region);
  sources.push_back(target);
  const DeviceScope scope{Device(common_device(sources))};
  sources.pop_back();

  const Extents shape = shape_of(picks);
  const NodePtr fitted = fit_to(Array(given), shape).node();
  if (count_of(shape).is(0)) return;
  // Evaluating a source that reads the target drops its reference, so the target can be written in place.
  for (const NodePtr& source : sources) {
    if (source != target && depends_on(*source, *target)) evaluate(source);
  }

  const runtime::BufferPtr buffer = writable_buffer(target);
  const std::optional<std::int64_t> position = known_position(picks, target->shape);
  if (position && given->form == Node::Form::literal) {
    poke(*buffer, target->type, *position, given->literal);
  } else {
    scatter(buffer, *target, picks, fitted, is_single(given->shape));
  }
  // A new node, since the old one may remember things about the old values.
  target = make_stored(target->type, target->shape, buffer).node();
}

void put(Variable& target, const Picks& picks, const Array& value) {
  target.check_writable();
  if (!target.is_traced()) {
    Claim claim(target.slot());
    put(claim.node, picks, value);
    return;
  }
  Picks settled = picks;
  for (Pick& pick : settled) {
    if (pick.list) pick.list = target.detached(pick.list);
  }
  const Extents shape = shape_of(picks);
  const NodePtr source = fit_to(Array(target.detached(value.node())), shape).node();
  const Extents whole = target.shape();
  Trace& trace = Trace::active();
  trace.for_each(shape, picks.size() == 1 && is_linear(*source), [&](Index& index) {
    const Scalar x = trace.element(source, index);
    target.put(locate(trace, settled, whole, index).linear(trace), x);
  });
}

}  // namespace weft::detail
