#include "backends/cpu/plan.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "backends/cpu/frame.h"
#include "backends/cpu/join_rows.h"
#include "passes/local_sizes.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

constexpr unsigned most_parts = 4;
/// Compile time grows with the vector instructions emitted; this many take about 100 ms.
constexpr double instruction_budget = 1600;
constexpr double assumed_steps = 64;
/// A loop that ends within about a millisecond need not watch for cancellation.
constexpr double unwatched_work = 1 << 18;
constexpr std::int64_t stack_budget = 32 << 10;

/// Axis 0, unless it is known to leave most lanes empty and a later one is longer.
std::size_t choose_lane_axis(const ir::Kernel& kernel) {
  constexpr std::int64_t long_enough = 8;
  const auto length = [&](std::size_t axis) {
    return known_value(kernel, kernel.domain[axis]).value_or(ir::max_elements);
  };
  std::size_t best = 0;
  for (std::size_t axis = 1; axis < kernel.domain.size() && length(best) < long_enough; ++axis) {
    if (length(axis) >= 2 * length(best)) best = axis;
  }
  return best;
}

/// The width in bits of the type that most of the vector work is done in.
unsigned dominant_bits(const ir::Kernel& kernel, const schedule::Lanes& lanes) {
  constexpr int float_weight = 8;
  int narrow_lead = 0;
  for (Value v = 0; v < kernel.size(); ++v) {
    const ir::Inst& inst = kernel[v];
    if ((!lanes.spread[v].varying() && inst.op != Op::store) || inst.type == boolean) continue;
    narrow_lead += (size_of(inst.type) < 8 ? 1 : -1) * (is_float(inst.type) ? float_weight : 1);
  }
  return narrow_lead > 0 ? 32 : 64;
}

/// The index of an access to memory, or no_value.
Value index_of(const ir::Inst& inst) {
  if (inst.op == Op::load || inst.op == Op::store || inst.op == Op::atomic) return inst.args[0];
  return inst.op == Op::load_local || inst.op == Op::store_local ? inst.args[1] : ir::no_value;
}

bool is_loop(const ir::Inst& inst) { return inst.op == Op::for_ || inst.op == Op::loop; }

bool is_scattered(const ir::Inst& inst, const Plan& plan) {
  return index_of(inst) != ir::no_value && !is_dense(plan.lanes.spread[index_of(inst)]);
}

/// Roughly, the machine instructions in one part's copy of an instruction.
double size_per_part(const ir::Kernel& kernel, const Plan& plan, Value v) {
  const ir::Inst& inst = kernel[v];
  if (is_scattered(inst, plan)) return 2.0 * plan.width;
  if (is_math(inst.op)) return 16;
  if (inst.op == Op::store || inst.op == Op::check || plan.lanes.divergent[v]) return 4;
  if (is_leaf(inst.op) || inst.op == Op::read || inst.op == Op::write || inst.op == Op::var) return 0;
  if (inst.op == Op::bitcast && size_of(inst.type) == size_of(kernel[inst.args[0]].type)) return 0;
  return plan.lanes.spread[v].varying() ? 1 : 0.25;
}

void choose_parts(const ir::Kernel& kernel, Plan& plan) {
  double size = 0;
  bool has_divergent_loop = false;
  for (Value v = 0; v < kernel.size(); ++v) {
    size += size_per_part(kernel, plan, v);
    has_divergent_loop |= is_loop(kernel[v]) && plan.lanes.divergent[v];
  }
  plan.compact = size > instruction_budget;
  // Lanes in a divergent loop wait for the slowest, and masks crowd the registers, as joined rows do.
  plan.parts = has_divergent_loop || plan.joined_rows > 1 ? 2 : most_parts;
  while (plan.parts > 1 && size * plan.parts > instruction_budget) --plan.parts;

  const std::optional<std::int64_t> extent =
      kernel.domain.empty() ? 1 : known_value(kernel, kernel.domain[plan.lane_axis]);
  if (!extent || *extent < 1) return;
  // As few groups as possible, and then as few empty lanes.
  const std::int64_t vectors = (*extent - 1) / plan.width + 1;
  const std::int64_t groups = (vectors - 1) / plan.parts + 1;
  plan.parts = static_cast<unsigned>((vectors - 1) / groups + 1);
}

/// Infinite unless every extent is known.
double count_groups(const ir::Kernel& kernel, const Plan& plan) {
  double groups = 1;
  for (std::size_t axis = 0; axis < kernel.domain.size(); ++axis) {
    const std::optional<std::int64_t> extent = known_value(kernel, kernel.domain[axis]);
    if (!extent) return std::numeric_limits<double>::infinity();
    groups *= std::ceil(static_cast<double>(*extent) / (axis == plan.lane_axis ? plan.group_size() : 1));
  }
  return groups;
}

/// Estimates the work from the innermost regions outwards.
void measure_work(const ir::Kernel& kernel, Plan& plan) {
  std::vector<double> inside(kernel.size());
  plan.polls.resize(kernel.size());
  plan.group_work = 0;
  for (Value v = kernel.size(); v-- > 0;) {
    const ir::Inst& inst = kernel[v];
    double work = inside[v] + size_per_part(kernel, plan, v) * plan.parts;
    if (is_loop(inst)) {
      const auto steps = inst.op == Op::for_ ? known_value(kernel, inst.args[0]) : std::nullopt;
      work *= steps ? std::max(static_cast<double>(*steps), 0.0) : assumed_steps;
      plan.polls[v] = !steps || work > unwatched_work;
      plan.open_ended |= !steps;
    }
    const Value parent = plan.lanes.parent[v];
    (parent == ir::no_value ? plan.group_work : inside[parent]) += work;
  }
  plan.group_work = std::clamp(plan.group_work, 8.0, 1e18);
}

/// Rows share data if a load strides across cache lines, or if a loop loads the same for every row.
bool rows_share_data(const ir::Kernel& kernel, const Plan& plan) {
  std::vector<bool> follows_row(kernel.size());
  std::vector<bool> in_loop(kernel.size());
  for (Value v = 0; v < kernel.size(); ++v) {
    const ir::Inst& inst = kernel[v];
    const Value parent = plan.lanes.parent[v];
    in_loop[v] = is_loop(inst) || (parent != ir::no_value && in_loop[parent]);
    follows_row[v] =
        (inst.op == Op::index && inst.imm != plan.lane_axis) ||
        std::ranges::any_of(inst.args, [&](Value a) { return a != ir::no_value && follows_row[a]; });
    if (inst.op != Op::load && inst.op != Op::store) continue;
    const schedule::Spread& index = plan.lanes.spread[inst.args[0]];
    if (index.affine() && !is_dense(index)) return true;
    if (!index.uniform() && in_loop[v] && !follows_row[inst.args[0]]) return true;
  }
  return false;
}

void find_streams(const ir::Kernel& kernel, Plan& plan) {
  for (const ir::BufferParam& buffer : kernel.buffers) plan.streams.push_back(buffer.written);
  for (Value v = 0; v < kernel.size(); ++v) {
    const ir::Inst& inst = kernel[v];
    const bool nested = plan.lanes.parent[v] != ir::no_value;
    if (inst.op == Op::load || inst.op == Op::atomic || (inst.op == Op::store && nested))
      plan.streams[inst.imm] = false;
  }
}

void place_locals(const ir::Kernel& kernel, Plan& plan) {
  std::int64_t stack_left = stack_budget;
  for (const auto& [local, type, unbounded, values] : passes::find_local_sizes(kernel, stack_budget)) {
    const unsigned lanes = plan.lanes.spread[local].uniform() ? 1 : plan.group_size();
    const auto bytes = static_cast<std::int64_t>(size_of(type) * lanes);
    if (!unbounded && values <= stack_left / bytes) {
      plan.locals[local].stack_values = values;
      stack_left -= values * bytes;
    } else {
      plan.locals[local].scratch_offset = plan.scratch_bytes;
      plan.scratch_bytes += bytes;
    }
  }
}

Plan plan_for(const ir::Kernel& kernel, const Target& target, unsigned joined_rows) {
  Plan plan;
  plan.joined_rows = joined_rows;
  plan.lane_axis = choose_lane_axis(kernel);
  plan.lanes = schedule::classify_lanes(kernel, plan.lane_axis);
  plan.width = target.vector_bits / dominant_bits(kernel, plan.lanes);
  choose_parts(kernel, plan);
  measure_work(kernel, plan);
  // A few heavy elements gain more from threads than from parts.
  while (plan.parts > 1 && (plan.open_ended || plan.group_work > unwatched_work) &&
         count_groups(kernel, plan) < target.threads) {
    --plan.parts;
    measure_work(kernel, plan);
  }
  plan.rows_share_data = rows_share_data(kernel, plan);
  find_streams(kernel, plan);
  place_locals(kernel, plan);
  return plan;
}

double work_per_element(const Plan& plan) { return plan.group_work / (plan.group_size() * plan.joined_rows); }

}  // namespace

Plan make_plan(ir::Kernel& kernel, const Target& target) {
  constexpr unsigned rows = 4;
  // Lighter kernels wait for memory, and larger ones would take too long to compile.
  constexpr double heavy = 100;
  constexpr double worthwhile = 0.7;
  Plan plan = plan_for(kernel, target, 1);
  if (plan.lane_axis != 0 || plan.group_work < heavy * plan.parts || kernel.size() > instruction_budget / 2)
    return plan;
  std::optional<ir::Kernel> joined = join_rows(kernel, rows);
  if (!joined) return plan;
  Plan other = plan_for(*joined, target, rows);
  if (other.compact || work_per_element(other) > worthwhile * work_per_element(plan)) return plan;
  kernel = std::move(*joined);
  return other;
}

bool is_dense(const schedule::Spread& index) {
  return index.stride && *index.stride >= -widest_dense_stride && *index.stride <= widest_dense_stride;
}

std::optional<std::int64_t> known_value(const ir::Kernel& kernel, Value value) {
  if (kernel[value].op != Op::constant) return std::nullopt;
  return ir::from_bits<std::int64_t>(kernel[value].imm);
}

}  // namespace weft::cpu
