#include "schedule/cpu/plan.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/indices.h"
#include "analysis/local_sizes.h"
#include "ir/rare.h"
#include "schedule/cpu/cost.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

/// The width in bits of the type that most of the vector work is done in.
unsigned dominant_bits(const ir::Kernel& kernel, const analysis::Lanes& lanes) {
  constexpr int float_weight = 8;
  int narrow_lead = 0;
  for (Value v = 0; v < kernel.size(); ++v) {
    const ir::Inst& inst = kernel[v];
    if ((!lanes.strides[v].varying() && inst.op != Op::store) || inst.type == boolean) continue;
    narrow_lead += (size_of(inst.type) < 8 ? 1 : -1) * (is_float(inst.type) ? float_weight : 1);
  }
  return narrow_lead > 0 ? 32 : 64;
}

/// The varying vars that a loop writes, each of which takes a register in every vector.
int count_carried(const ir::Kernel& kernel, const Plan& plan, Value loop) {
  std::set<Value> vars;
  for (Value v = loop; v < kernel.closer(loop); ++v) {
    const Value var = kernel[v].args[0];
    if (kernel[v].op == Op::write && var < loop && plan.lanes.strides[var].varying()) vars.insert(var);
  }
  return static_cast<int>(vars.size());
}

/// Whether each lane of a long loop reads through a run of memory of its own, such as a column.
bool has_stream_per_lane(const ir::Kernel& kernel, const Plan& plan) {
  constexpr std::int64_t long_run = 4096;
  const analysis::Indices indices(kernel);
  for (const Value loop : innermost_loops(kernel)) {
    if (kernel[loop].op != Op::for_ || kernel.closer(loop) - loop > short_loop) continue;
    const analysis::LoopStrides strides = indices.strides_in(loop);
    for (Value v = loop; v < kernel.closer(loop); ++v) {
      const ir::Inst& inst = kernel[v];
      if (inst.op == Op::load && is_scattered(inst, plan) && strides[inst.args[0]].contiguous() &&
          indices.range(loop).high >= long_run / static_cast<std::int64_t>(size_of(inst.type)))
        return true;
    }
  }
  return false;
}

/// As many as fit in the registers, if compile time were no object.
unsigned ideal_interleave(const ir::Kernel& kernel, const Target& target, const Plan& plan) {
  if (plan.jammed_rows > 1) return plan.jammed_rows == plan.width && !plan.bundles.empty() ? 1 : 2;
  if (has_stream_per_lane(kernel, plan))
    return std::clamp(static_cast<unsigned>(target.prefetch_streams) / 2 / plan.width, 1U, 4U);
  bool divergent = false;
  bool plain = true;
  for (Value v = 0; v < kernel.size(); ++v) {
    if (ir::opens_rare(kernel, v)) v = kernel.closer(v);
    divergent |= is_loop(kernel[v].op) && plan.lanes.divergent[v];
    plain &= !is_scattered(kernel[v], plan) && !is_math(kernel[v].op);
  }
  int carried = 0;
  for (const Value loop : innermost_loops(kernel)) {
    carried = std::max(carried, count_carried(kernel, plan, loop));
    plain &= kernel.closer(loop) - loop <= short_loop;
  }
  // Lanes in a divergent loop wait for the slowest, and their masks take registers too.
  if (divergent) return 2;
  // A lone sum gains from reading longer runs of memory.
  return plain && carried == 1 ? std::min(8U, most_lanes / plan.width) : 4;
}

/// The fewest vectors, from two up, that whole periods nearly fill. Failing that, those that they fill best.
unsigned interleave_for_period(const Plan& plan, unsigned most) {
  constexpr double nearly = 0.84;
  const auto filled = [&](unsigned vectors) {
    const unsigned lanes = vectors * plan.width;
    return 1 - static_cast<double>(lanes % plan.period) / lanes;
  };
  unsigned best = (plan.period - 1) / plan.width + 1;
  for (unsigned vectors = best + 1; vectors <= most; ++vectors) {
    // Filling them exactly keeps the stores aligned, which is worth a few more.
    const bool is_close = best == 1 || vectors <= 5 || filled(best) < nearly;
    if (is_close && (best == 1 ? filled(vectors) >= filled(best) : filled(vectors) > filled(best)))
      best = vectors;
  }
  return best;
}

void choose_interleave(const ir::Kernel& kernel, const Target& target, Plan& plan) {
  // Rare branches take time to compile too, but should seldom cost the usual case its interleaving.
  constexpr double rare_weight = 0.125;
  const std::vector<bool> rare = ir::find_rare(kernel);
  double size = 0;
  for (Value v = 0; v < kernel.size(); ++v)
    size += size_per_vector(kernel, plan, target, v) * (rare[v] ? rare_weight : 1);
  plan.compact = size > instruction_budget;
  if (plan.period > 1) {
    const double most = std::min(double{most_lanes} / plan.width, instruction_budget / std::max(size, 1.0));
    plan.interleave = interleave_for_period(plan, static_cast<unsigned>(most));
    plan.compact = size * plan.interleave > instruction_budget;
    return;
  }
  plan.interleave = std::min(ideal_interleave(kernel, target, plan), plan.most_interleave);
  if (plan.interleave > 4 && size * plan.interleave > instruction_budget / 2) plan.interleave = 4;
  while (plan.interleave > 1 && size * plan.interleave > instruction_budget) --plan.interleave;

  const std::optional<std::int64_t> extent =
      kernel.domain.empty() ? 1 : kernel.known(kernel.domain[plan.lane_axis]);
  if (!extent || *extent < 1) return;
  // As few groups as possible, and then as few empty lanes.
  const std::int64_t vectors = (*extent - 1) / plan.width + 1;
  const std::int64_t groups = (vectors - 1) / plan.interleave + 1;
  plan.interleave = static_cast<unsigned>((vectors - 1) / groups + 1);
}

/// Infinite unless every extent is known.
double count_groups(const ir::Kernel& kernel, const Plan& plan) {
  double groups = 1;
  for (std::size_t axis = 0; axis < kernel.domain.size(); ++axis) {
    const std::optional<std::int64_t> extent = kernel.known(kernel.domain[axis]);
    if (!extent) return std::numeric_limits<double>::infinity();
    groups *= std::ceil(static_cast<double>(*extent) / (axis == plan.lane_axis ? plan.group_size() : 1));
  }
  return groups;
}

/// Rows share data if a load strides across cache lines, or if every row loads many of the same values.
bool rows_share_data(const ir::Kernel& kernel, const Plan& plan) {
  if (kernel.domain.size() < 2) return false;
  constexpr int many = 8;
  const analysis::Indices indices(kernel);
  int shared_loads = 0;
  Value loops_end = 0;
  for (Value v = 0; v < kernel.size(); ++v) {
    const ir::Inst& inst = kernel[v];
    if (is_loop(inst.op)) loops_end = std::max(loops_end, kernel.closer(v));
    if (inst.op != Op::load && inst.op != Op::store) continue;
    const Value index = inst.args[0];
    const analysis::Stride& stride = plan.lanes.strides[index];
    if (stride.affine() && !stride.dense()) return true;
    if (stride.uniform() || indices.sources(index).has_axis_besides(plan.lane_axis)) continue;
    if (v < loops_end || ++shared_loads == many) return true;
  }
  return false;
}

void find_streams(const ir::Kernel& kernel, Plan& plan) {
  for (const ir::BufferParam& buffer : kernel.buffers) plan.streams.push_back(buffer.written);
  Value loops_end = 0;
  for (Value v = 0; v < kernel.size(); ++v) {
    const ir::Inst& inst = kernel[v];
    if (is_loop(inst.op)) loops_end = std::max(loops_end, kernel.closer(v));
    if (inst.op == Op::load || inst.op == Op::atomic || (inst.op == Op::store && v < loops_end))
      plan.streams[inst.imm] = false;
  }
}

void place_locals(const ir::Kernel& kernel, const Target& target, Plan& plan) {
  const std::int64_t stack_budget = target.first_cache_bytes;
  std::int64_t stack_left = stack_budget;
  for (const auto& [local, type, unbounded, values] : analysis::find_local_sizes(kernel, stack_budget)) {
    const unsigned lanes = plan.lanes.strides[local].uniform() ? 1 : plan.group_size();
    const auto bytes = static_cast<std::int64_t>(size_of(type) * lanes);
    if (plan.strips && plan.strips->kept.contains(local)) {
      constexpr std::int64_t line = alignment;
      plan.locals[local].kept_offset = plan.kept_bytes;
      plan.kept_bytes += (values * bytes + line - 1) / line * line;
    } else if (!unbounded && values <= stack_left / bytes) {
      plan.locals[local].stack_values = values;
      stack_left -= values * bytes;
    } else {
      plan.locals[local].scratch_offset = plan.scratch_bytes;
      plan.scratch_bytes += bytes;
    }
  }
}

/// Moves subtractions to the multipliers in loops where the adders have more to do, as they have in a sum of
/// squared differences. A fused multiply-add by -1 gives the same bits.
void balance_units(const ir::Kernel& kernel, const Target& target, Plan& plan) {
  plan.fused_vectors.resize(kernel.size());
  if (!target.separate_adders) return;
  for (const Value loop : innermost_loops(kernel)) {
    double lead = 0;
    std::vector<Value> subtractions;
    for (Value v = loop; v < kernel.closer(loop); ++v) {
      const ir::Inst& inst = kernel[v];
      if (!is_scalar_op(inst.op) || !plan.lanes.strides[v].varying()) continue;
      const bool adds = is_float(inst.type) && (inst.op == Op::add || inst.op == Op::sub);
      lead += adds ? 1 : is_math(inst.op) ? -size_per_vector(kernel, plan, target, v) / 2 : -1;
      if (adds && inst.op == Op::sub && !inst.fast) subtractions.push_back(v);
    }
    // A small lead is not worth the longer latency.
    if (subtractions.empty() || 2 * lead < static_cast<double>(subtractions.size())) continue;
    const double share = std::min(lead / 2 / static_cast<double>(subtractions.size()), 1.0);
    for (const Value v : subtractions)
      plan.fused_vectors[v] = static_cast<unsigned>(std::lround(share * plan.interleave));
  }
}

}  // namespace

const LanePattern* Plan::pattern_of(const ir::Inst& inst) const {
  const auto found = may_follow_pattern(inst, *this) ? patterns.find(inst.args[0]) : patterns.end();
  return found == patterns.end() ? nullptr : &found->second;
}

std::int64_t position_of_lane(const ir::Kernel& kernel, const Plan& plan, std::size_t axis, unsigned lane) {
  const auto extent = [&](std::size_t k) { return kernel.known(kernel.domain[k]).value_or(1); };
  std::int64_t rest = lane;
  for (std::size_t before = 0; before < axis; ++before) rest /= extent(before);
  return axis == plan.lane_axis ? rest : rest % extent(axis);
}

std::size_t choose_lane_axis(const ir::Kernel& kernel) {
  constexpr std::int64_t long_enough = 8;
  const auto length = [&](std::size_t axis) {
    return kernel.known(kernel.domain[axis]).value_or(ir::max_elements);
  };
  std::size_t best = 0;
  for (std::size_t axis = 1; axis < kernel.domain.size() && length(best) < long_enough; ++axis) {
    if (length(axis) >= 2 * length(best)) best = axis;
  }
  return best;
}

Plan plan_for(const ir::Kernel& kernel, const Target& target, Style style, Plan plan) {
  if (plan.period == 1) plan.lane_axis = choose_lane_axis(kernel);
  // Nothing varies along an axis that the domain lacks.
  plan.lanes = plan.period > 1 ? analysis::classify_folded_lanes(kernel, plan.lane_axis)
                               : analysis::classify_lanes(
                                     kernel, style == Style::vector ? plan.lane_axis : kernel.domain.size());
  if (style == Style::vector) {
    plan.width = target.vector_bits / dominant_bits(kernel, plan.lanes);
    plan.periodic = find_periodic(kernel, plan);
    plan.patterns = find_patterns(kernel, plan);
    plan.bundles = find_bundles(kernel, plan);
    plan.records = find_records(kernel, plan);
    choose_interleave(kernel, target, plan);
  }
  measure_work(kernel, target, plan);
  // A few heavy elements gain more from threads than from interleaving.
  while (plan.interleave > 1 && plan.period == 1 && (plan.open_ended || plan.group_work > unwatched_work) &&
         count_groups(kernel, plan) < target.threads) {
    --plan.interleave;
    measure_work(kernel, target, plan);
  }
  plan.rows_share_data = rows_share_data(kernel, plan);
  find_streams(kernel, plan);
  place_locals(kernel, target, plan);
  balance_units(kernel, target, plan);
  for (Value v = 0; v < kernel.size(); ++v)
    plan.keeps_order |= plan.lanes.strides[v].varying() && inline_size(target, kernel[v].op) > 0;
  plan.keeps_order |= plan.jammed_rows > 1;
  constexpr int many_branches = 256;
  const auto branches = [](const ir::Inst& inst) { return opens_region(inst.op) || inst.op == Op::check; };
  plan.is_long = std::ranges::count_if(kernel.insts, branches) > many_branches ||
                 (plan.compact && kernel.size() > instruction_budget);
  return plan;
}

}  // namespace weft::cpu
