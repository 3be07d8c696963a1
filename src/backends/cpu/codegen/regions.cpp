#include "backends/cpu/codegen/regions.h"

#include <algorithm>

#include "backends/cpu/codegen/checks.h"

namespace weft::cpu {

using ir::Op;
using ir::Value;

Regions::Region& Regions::open(Value v) {
  Region region{.opener = v, .after = out_.new_block()};
  if (group_.plan.lanes.divergent[v]) {
    region.mask_slots = group_.each_vector([&](unsigned) { return out_.slot(group_.vector_type(boolean)); });
    group_.store_vectors(group_.active(), region.mask_slots);
    group_.mask_slots = region.mask_slots;
  }
  return open_.emplace_back(region);
}

void Regions::close() {
  const Value opener = open_.back().opener;
  out_.enter(open_.back().after);
  if (group_.plan.polls[opener] == Poll::at_end) poll_cancellation(out_);
  for (Node slot : open_.back().mask_slots) out_.release(slot);
  if (open_.back().counter != nullptr) out_.release(open_.back().counter);
  open_.pop_back();
  group_.mask_slots.clear();
  for (const Region& region : open_) {
    if (!region.mask_slots.empty()) group_.mask_slots = region.mask_slots;
  }
  const analysis::Lanes& lanes = group_.plan.lanes;
  if (lanes.divergent[opener] && lanes.escaped[opener]) leave_if_idle();
}

void Regions::leave_if_idle() {
  const auto owner = std::ranges::find(open_, group_.mask_slots, &Region::mask_slots);
  out_.jump_unless(group_.any(group_.active()), owner->after);
}

/// Keeps in the innermost region only the lanes where the condition has this value.
void Regions::narrow(const Pack& condition, bool set) {
  const Region& region = open_.back();
  if (condition.uniform()) {
    out_.jump_unless(set ? condition.scalar : out_.invert(condition.scalar), region.after,
                     group_.plan.favoured.contains(region.opener) ? Odds::likely : Odds::unknown);
    return;
  }
  group_.store_vectors(group_.active_where(condition.vectors, set), region.mask_slots);
  if (!is_small_and_pure(region.opener)) leave_if_idle();
}

bool Regions::is_small_and_pure(Value opener) const {
  constexpr Value small = 16;
  if (kernel_[opener].op == Op::for_ || kernel_.closer(opener) - opener > small) return false;
  return std::all_of(&kernel_[opener + 1], &kernel_[kernel_.closer(opener)], [](const ir::Inst& inst) {
    return (is_scalar_op(inst.op) && !is_math(inst.op)) || is_leaf(inst.op) || inst.op == Op::var ||
           inst.op == Op::read || inst.op == Op::write;
  });
}

void Regions::begin_if(Value v, const Pack& condition) {
  open(v);
  narrow(condition, true);
}

void Regions::begin_else(Value v, const Pack& condition) {
  if (!condition.uniform()) {
    end();
    open(v);
    narrow(condition, false);
    return;
  }
  Block after_both = out_.new_block();
  out_.jump(after_both);
  out_.enter(open_.back().after);
  open_.back() = {.opener = v, .after = after_both};
}

void Regions::begin(Value v) {
  Region& region = open(v);
  if (kernel_[v].op == Op::block) return;
  region.top = out_.new_block();
  out_.continue_in(region.top);
}

Node Regions::begin_for(Value v, const Pack& count) {
  Region& region = open(v);
  region.counter = out_.slot(out_.value_type(i64));
  region.count = count;
  enter_step(out_.integer(0));
  region.top = out_.new_block();
  out_.continue_in(region.top);
  return out_.load(out_.value_type(i64), region.counter);
}

/// A for_ is tested before its first step and after each, so that a step takes one branch.
void Regions::enter_step(Node counter) {
  const Region& region = open_.back();
  out_.store(counter, region.counter);
  Pack more;
  if (region.count.uniform()) {
    more.scalar =
        out_.compare(LLVMIsConstant(counter) != 0 ? LLVMIntSLT : LLVMIntNE, counter, region.count.scalar);
  } else {
    more.vectors = group_.each_vector([&](unsigned p) {
      return group_.to_mask(
          out_.compare(LLVMIntSLT, out_.splat(counter, group_.plan.width), group_.vector(region.count, p)));
    });
  }
  narrow(more, true);
}

void Regions::exit(Value v, const Pack& condition) {
  const auto target = std::ranges::find(open_, kernel_[v].args[0], &Region::opener);
  if (!group_.plan.lanes.divergent[v]) {
    out_.jump_if(condition.scalar, target->after);
    return;
  }
  const Nodes leaving = group_.vectors(condition);
  const Nodes active_and_leaving = group_.active_where(leaving);
  for (auto region = target; region != open_.end(); ++region) {
    if (region->mask_slots.empty()) continue;
    const Nodes& cleared = region->mask_slots == group_.mask_slots ? leaving : active_and_leaving;
    const Nodes mask = group_.load_vectors(group_.vector_type(boolean), region->mask_slots);
    group_.store_vectors(
        group_.each_vector([&](unsigned p) { return out_.both(mask[p], out_.invert(cleared[p])); }),
        region->mask_slots);
  }
  leave_if_idle();
}

void Regions::end() {
  const Region& region = open_.back();
  if (group_.plan.polls[region.opener] == Poll::each_step) poll_cancellation(out_);
  if (region.counter != nullptr) {
    Node next = out_.add(out_.load(out_.value_type(i64), region.counter), out_.integer(1));
    LLVMSetNSW(next, 1);
    enter_step(next);
  }
  out_.jump(region.top != nullptr ? region.top : region.after);
  close();
}

}  // namespace weft::cpu
