// Writing through subscripts.
#include "ops/put.h"

#include <algorithm>
#include <limits>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/job.h"
#include "array/map.h"
#include "array/slot.h"
#include "array/trace.h"
#include "ops/masked_update.h"
#include "ops/overwrite.h"
#include "ops/pick.h"
#include "platform/fork.h"
#include "support/thread_context.h"

namespace weft::detail {
namespace {

using ir::Op;
using ir::Value;

/// Copying an array of this size takes less time than a launch.
constexpr double trifling_bytes = 1 << 15;

/// Stores the lazy slices of a large array that are still in use, if that is cheaper than copying it. So
/// `column = a(all, j); a(all, j) = f(column)` costs one column.
void detach_slices(const NodePtr& target) {
  constexpr std::size_t recent = 256;
  if (bytes_of(*target) <= trifling_bytes) return;
  double budget = bytes_of(*target) / 2;
  Nodes slices;
  for (const std::weak_ptr<Node>& pending : Node::pending(*target->device, recent)) {
    NodePtr node = pending.lock();
    const auto expression = node ? node->state().expression : nullptr;
    if (!expression || std::ranges::count(expression->inputs, target) == 0) continue;
    budget -= bytes_of(*node);
    if (budget < 0) return;
    slices.push_back(std::move(node));
  }
  evaluate_all(slices, Reason::alone);
}

/// Whether the picks are a box, with a span or a position along each axis, that covers much of the array.
bool is_large_box(const Picks& picks, const Extents& whole) {
  return std::ranges::all_of(picks, [](const Pick& pick) { return !pick.list && pick.step.is(1); }) &&
         2 * count_of(shape_of(picks)).known() >= count_of(whole).known() && !is_single(whole);
}

/// The lazy array that has `value` inside such a box and `old` around it. It takes one pass, where a copy and
/// then a write would take two.
NodePtr overlay(const NodePtr& old, const Picks& picks, const NodePtr& value) {
  const Extents whole = picks.size() == 1 ? Extents{count_of(old->shape)} : old->shape;
  Extents box;
  Numbers firsts;
  for (const Pick& pick : picks) {
    box.push_back(extent_of(pick.shape, 0));
    firsts.push_back(pick.first);
  }
  if (same(box, whole)) return with_shape(value, old->shape);
  const auto formula = [](Lowering& out, Index& index, const Expression& self) {
    const NodePtr& around = self.inputs[0];
    const NodePtr& inner = self.inputs[1];
    const std::vector<Value> outer = index.axes(out);
    std::vector<Value> at = outer;
    Value inside = out.truth(true);
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      if (same(inner->shape[axis], around->shape[axis])) continue;
      at[axis] = out.sub(at[axis], out.size_of(self.numbers[axis]));
      inside = out.op(Op::bit_and, inside, out.op(Op::in_range, at[axis], out.size_of(inner->shape[axis])));
    }
    const Value zero = out.number(part_type(inner->type), 0);
    const Scalar result = make_var(out, {zero, is_complex(inner->type) ? zero : ir::no_value});
    out.begin_if(inside);
    write_var(out, result, out.element(inner, std::move(at)));
    out.begin_else();
    write_var(out, result, out.element(around, outer));
    out.end();
    return read_var(out, result);
  };
  return with_shape(derive_node(old->type, whole,
                                {.inputs = {with_shape(old, whole), with_shape(value, box)},
                                 .formula = formula,
                                 .numbers = std::move(firsts),
                                 .work = function_work,
                                 .access = Access::view}),
                    old->shape);
}

/// For each position that a list names, the last entry that names it. Other positions are left unset.
struct LastWriters {
  LastWriters(const NodePtr& list, const Extent& extent, runtime::Context& device)
      : type(count_of(list->shape).known() <= std::numeric_limits<std::int32_t>::max() ? i32 : i64),
        buffer(allocate(device, type, {extent})) {
    for (const bool clearing : {true, false}) {
      Job job(device, list->shape, Reason::alone);
      job.read(list, Use::own_element);
      job.uses(buffer);
      job.uses(size_of(type) << 1U | (clearing ? 1U : 0U));
      job.run([&](Lowering& out, Index& index) {
        const Value position = out.element(list, index).re;
        const std::uint32_t id = out.bind(buffer, type, true).id;
        clearing ? out.store(id, position, out.number(type, 0))
                 : out.atomic(Op::max, id, position, out.cast(index.linear(out), type));
      });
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

/// Whether it has not been computed, and no operation has looked at a part of it.
bool is_unused_lazy(const Node& node) {
  const auto lock = platform::lock_state();
  return node.form == Node::Form::array && !node.locked_state().buffer && !node.usage.is_viewed &&
         node.fused_into == 0;
}

/// Gives the target a new node, since the old one may remember things about the old values.
void renew(NodePtr& target, runtime::BufferPtr buffer) {
  const std::uint8_t appends = target->appends;
  target = stored_node(target->type, target->shape, std::move(buffer));
  target->appends = appends;
}

/// Writes in place with one kernel, if nothing but `value` reads the target, and no element of it reads a
/// place that another writes.
bool overwrite(NodePtr& target, const Picks& picks, const NodePtr& value) {
  Overwrite claim(target, picks, value);
  if (!claim.buffer()) return false;
  scatter(claim.buffer(), target->shape, picks, value);
  renew(target, claim.buffer());
  claim.redefine_value(target, picks);
  return true;
}

}  // namespace

void scatter(const runtime::BufferPtr& buffer, const Extents& whole, const Picks& picks,
             const NodePtr& value) {
  if (const auto position = value->form == Node::Form::literal ? known_position(picks, whole) : std::nullopt)
    return poke(*buffer, value->type, *position, value->literal);
  runtime::Context& device = buffer->context();
  const bool uniform = is_single(value->shape);
  const Extents shape = shape_of(picks);
  const NodePtr fitted = value->form == Node::Form::literal || same(value->shape, shape)
                             ? value
                             : expand(Array(value), shape).node();

  Job job(device, shape, Reason::alone);
  job.linear = picks.size() == 1;
  job.in_place = true;
  job.read(fitted, Use::own_element);
  job.uses(buffer);
  job.uses(whole);
  job.uses(numbers_of(picks));
  SmallVector<std::optional<LastWriters>, 2> winners(picks.size());
  for (std::size_t k = 0; k < picks.size(); ++k) {
    const Pick& pick = picks[k];
    const bool may_repeat = !pick.distinct && !uniform;
    job.uses(pick.shape.size() << 1U | (may_repeat ? 1U : 0U));
    if (pick.list) job.read(pick.list, picks.size() == 1 && !may_repeat ? Use::own_element : Use::anywhere);
    if (!may_repeat) continue;
    const LastWriters& last =
        winners[k].emplace(pick.list, picks.size() == 1 ? count_of(whole) : whole[k], device);
    job.uses(last.buffer);
    job.uses(size_of(last.type));
  }
  job.run([&](Lowering& out, Index& index) {
    const Scalar x = out.element(fitted, index);
    const Value position = locate(out, picks, whole, index).linear(out);
    Value last = out.truth(true);
    std::size_t axis = 0;
    for (std::size_t k = 0; k < picks.size(); axis += picks[k++].shape.size()) {
      if (const std::optional<LastWriters>& winner = winners[k]) {
        const auto at = std::span(index.axes(out)).subspan(axis, picks[k].shape.size());
        last = out.op(Op::bit_and, last, winner->wins(out, picks[k].list, at));
      }
    }
    out.begin_if(last);
    out.put(out.bind(buffer, value->type, true), position, x);
    out.end();
  });
}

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
  Nodes sources{given};
  for (const Pick& pick : picks) {
    if (pick.list) sources.push_back(pick.list);
  }
  for (const NodePtr& source : sources) check_in_scope(source->region);
  sources.push_back(target);
  const ScopedValue scope(thread_context.device, &common_device(sources));
  sources.clear();

  const Extents shape = shape_of(picks);
  check_fits(given->shape, shape);
  if (count_of(shape).is(0)) return;
  if (NodePtr blended = blend_masked_update(target, picks, given)) {
    target = std::move(blended);
    return;
  }
  const auto overlaid = [&] { target = overlay(target, picks, expand(Array(given), shape).node()); };
  const bool is_large = is_large_box(picks, target->shape);
  if (is_large && is_unused_lazy(*target)) return overlaid();
  // A literal gets a new buffer each time that it is evaluated.
  target->form == Node::Form::literal ? renew(target, evaluate(target)) : void(evaluate(target));
  if (overwrite(target, picks, given)) return;
  // An array in the user's own memory stays there if it can.
  const bool is_foreign = evaluate(target)->is_foreign();
  if (is_large && !is_foreign) return overlaid();

  if (is_foreign || bytes_of(*target) > trifling_bytes) {
    // What has been stored no longer reads the target.
    detach_slices(target);
    if (overwrite(target, picks, given)) return;
    if (given != target && depends_on(*given, *target)) evaluate(given, Reason::alone);
    for (const Pick& pick : picks) {
      if (pick.list && pick.list != target && depends_on(*pick.list, *target))
        evaluate(pick.list, Reason::alone);
    }
    if (overwrite(target, picks, given)) return;
  }
  runtime::BufferPtr copy = runtime::copy_of(*evaluate(target));
  scatter(copy, target->shape, picks, given);
  renew(target, std::move(copy));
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
