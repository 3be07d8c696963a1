#include "schedule/cpu/cost.h"

#include <algorithm>
#include <bit>

#include "analysis/indices.h"
#include "ir/rare.h"
#include "ir/structure.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

constexpr double assumed_steps = 64;

/// The index of an access to memory, or no_value.
Value index_of(const ir::Inst& inst) {
  if (inst.op == Op::load || inst.op == Op::store || inst.op == Op::atomic) return inst.args[0];
  return inst.op == Op::load_local || inst.op == Op::store_local ? inst.args[1] : ir::no_value;
}

/// Whether a loop is light, and reaches a new value in every step. It then ends as soon as any pass over
/// memory.
bool streams_through_memory(const ir::Kernel& kernel, const analysis::Indices& indices, Value loop) {
  if (kernel.closer(loop) - loop > short_loop || kernel[loop].op == Op::loop) return false;
  const analysis::LoopStrides strides = indices.strides_in(loop);
  bool streams = false;
  for (Value v = loop + 1; v < kernel.closer(loop); ++v) {
    const ir::Inst& inst = kernel[v];
    if (is_loop(inst.op) || is_math(inst.op)) return false;
    const bool is_access = inst.op == Op::load || inst.op == Op::load_local || inst.op == Op::store_local;
    streams |= is_access && strides[index_of(inst)].contiguous() && indices.parent(v) == loop;
  }
  return streams;
}

}  // namespace

unsigned inline_size(const Target& target, Op op) {
  if (op == Op::exp) return 22;
  if (op == Op::log) return 32;
  return op == Op::erfc && target.fused_multiply_add ? 52 : 0;
}

bool is_scattered(const ir::Inst& inst, const Plan& plan) {
  return index_of(inst) != ir::no_value && !plan.lanes.strides[index_of(inst)].dense() &&
         plan.pattern_of(inst) == nullptr;
}

double size_per_vector(const ir::Kernel& kernel, const Plan& plan, const Target& target, Value v) {
  const ir::Inst& inst = kernel[v];
  if (plan.periodic.contains(v)) return 0;
  if (plan.bundles.contains(v))
    return std::countr_zero(plan.width) + (plan.bundles.at(v).leader == v ? plan.width : 0);
  if (plan.records.contains(v)) return 4 + std::countr_zero(plan.width);
  if (const LanePattern* pattern = plan.pattern_of(inst))
    return inst.op == Op::load ? 2 * pattern->windows : 2 + 2 * pattern->runs;
  // Subscripts that follow patterns are computed for one lane only.
  if (plan.period > 1 && inst.type == i64 && analysis::may_be_affine(inst.op)) return 0.25;
  if (is_scattered(inst, plan)) return 2.0 * plan.width;
  if (is_math(inst.op)) {
    const double size = std::max(inline_size(target, inst.op), 16U);
    return plan.lanes.strides[v].varying() || plan.width == 1 ? size : size / 4;
  }
  if (plan.width > 1 && (inst.op == Op::store || inst.op == Op::check || plan.lanes.divergent[v])) return 4;
  if (is_leaf(inst.op) || inst.op == Op::read || inst.op == Op::write || inst.op == Op::var) return 0;
  if (inst.op == Op::bitcast && size_of(inst.type) == size_of(kernel[inst.args[0]].type)) return 0;
  return plan.lanes.strides[v].varying() || plan.width == 1 ? 1 : 0.25;
}

std::vector<Value> innermost_loops(const ir::Kernel& kernel) {
  std::vector<Value> loops;
  for (Value v = 0; v < kernel.size(); ++v) {
    if (ir::opens_rare(kernel, v)) v = kernel.closer(v);
    if (!is_loop(kernel[v].op)) continue;
    if (!loops.empty() && v < kernel.closer(loops.back())) loops.pop_back();
    loops.push_back(v);
  }
  return loops;
}

unsigned register_pressure(const ir::Kernel& kernel, const Plan& plan) {
  std::vector<bool> is_live(kernel.size());
  unsigned live = 0;
  unsigned most = 0;
  for (Value v = kernel.size(); v-- > 0;) {
    if (is_live[v]) --live;
    ir::for_each_operand(kernel[v], [&](Value operand) {
      const bool is_near =
          plan.lanes.parent[operand] == plan.lanes.parent[v] && is_scalar_op(kernel[operand].op);
      if (!is_near || !plan.lanes.strides[operand].varying() || is_live[operand]) return;
      is_live[operand] = true;
      most = std::max(most, ++live);
    });
  }
  return most * plan.interleave;
}

void measure_work(const ir::Kernel& kernel, const Target& target, Plan& plan, std::vector<double> extra) {
  // From the innermost regions outwards.
  std::vector<double> inside = std::move(extra);
  const analysis::Indices indices(kernel);
  inside.resize(kernel.size());
  plan.polls.assign(kernel.size(), Poll::never);
  plan.group_work = 0;
  for (Value v = kernel.size(); v-- > 0;) {
    const ir::Inst& inst = kernel[v];
    double work = inside[v] + size_per_vector(kernel, plan, target, v) * plan.interleave;
    if (is_loop(inst.op)) {
      const auto steps = inst.op != Op::loop ? kernel.known(inst.args[0]) : std::nullopt;
      work *= steps ? std::max(static_cast<double>(*steps), 0.0) : assumed_steps;
      if (!steps || work > unwatched_work)
        plan.polls[v] = streams_through_memory(kernel, indices, v) ? Poll::at_end : Poll::each_step;
      plan.open_ended |= !steps;
    }
    if (ir::opens_rare(kernel, v)) work = size_per_vector(kernel, plan, target, v) * plan.interleave;
    const Value parent = plan.lanes.parent[v];
    (parent == ir::no_value ? plan.group_work : inside[parent]) += work;
  }
  plan.group_work = std::clamp(plan.group_work, 8.0, 1e18);
}

}  // namespace weft::cpu
