// Writing through subscripts.
#include "ops/put.h"

#include <algorithm>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/map.h"
#include "array/slot.h"
#include "array/trace.h"
#include "ops/masked_update.h"
#include "ops/overlay.h"
#include "ops/overwrite.h"
#include "ops/pick.h"
#include "ops/scatter.h"
#include "platform/fork.h"
#include "support/thread_context.h"

namespace weft::detail {
namespace {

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
  scatter(claim.buffer(), target->shape, picks, value, Visibility::visible);
  renew(target, claim.buffer());
  claim.redefine_value(target, picks);
  return true;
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
    // Storing a part is cheaper than a copy: first the other arrays that read the target, then the operands.
    detach_slices(target);
    if (overwrite(target, picks, given)) return;
    const auto store_if_in_the_way = [&](const NodePtr& operand) {
      if (operand && operand != target && (depends_on(*operand, *target) || has_loop(operand)))
        evaluate(operand, Reason::alone);
    };
    store_if_in_the_way(given);
    for (const Pick& pick : picks) store_if_in_the_way(pick.list);
    if (overwrite(target, picks, given)) return;
  }
  runtime::BufferPtr copy = runtime::copy_of(*evaluate(target));
  scatter(copy, target->shape, picks, given, Visibility::unseen);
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
