#include "backends/cpu/plan.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "backends/cpu/frame.h"
#include "backends/cpu/inline_math.h"
#include "backends/cpu/join_rows.h"
#include "backends/cpu/order.h"
#include "backends/cpu/split_counters.h"
#include "backends/cpu/unroll_walks.h"
#include "ir/rare.h"
#include "passes/local_sizes.h"
#include "passes/rewriter.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

/// Compile time grows with the vector instructions emitted; this many take about 100 ms.
constexpr double instruction_budget = 1600;
/// The instructions of a loop that is light enough to wait for memory.
constexpr Value short_loop = 40;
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

bool is_loop(const ir::Inst& inst) { return ir::is_loop(inst.op); }

bool is_scattered(const ir::Inst& inst, const Plan& plan) {
  return index_of(inst) != ir::no_value && !is_dense(plan.lanes.spread[index_of(inst)]);
}

/// Roughly, the machine instructions in one part's copy of an instruction.
double size_per_part(const ir::Kernel& kernel, const Plan& plan, const Target& target, Value v) {
  const ir::Inst& inst = kernel[v];
  if (is_scattered(inst, plan)) return 2.0 * plan.width;
  if (is_math(inst.op)) {
    const double size = std::max(inline_size(target, inst.op), 16U);
    return plan.lanes.spread[v].varying() || plan.width == 1 ? size : size / 4;
  }
  if (plan.width > 1 && (inst.op == Op::store || inst.op == Op::check || plan.lanes.divergent[v])) return 4;
  if (is_leaf(inst.op) || inst.op == Op::read || inst.op == Op::write || inst.op == Op::var) return 0;
  if (inst.op == Op::bitcast && size_of(inst.type) == size_of(kernel[inst.args[0]].type)) return 0;
  return plan.lanes.spread[v].varying() || plan.width == 1 ? 1 : 0.25;
}

/// The loops that have no other inside them, but for rare ones.
std::vector<Value> innermost_loops(const ir::Kernel& kernel) {
  std::vector<Value> loops;
  for (Value v = 0; v < kernel.size(); ++v) {
    if (ir::opens_rare(kernel, v)) v = kernel.closer(v);
    if (!is_loop(kernel[v])) continue;
    if (!loops.empty() && v < kernel.closer(loops.back())) loops.pop_back();
    loops.push_back(v);
  }
  return loops;
}

/// The varying vars that a loop writes, each of which takes a register in every part.
int count_carried(const ir::Kernel& kernel, const Plan& plan, Value loop) {
  std::set<Value> vars;
  for (Value v = loop; v < kernel.closer(loop); ++v) {
    const Value var = kernel[v].args[0];
    if (kernel[v].op == Op::write && var < loop && plan.lanes.spread[var].varying()) vars.insert(var);
  }
  return static_cast<int>(vars.size());
}

/// As many as fit in the registers, if compile time were no object.
unsigned ideal_parts(const ir::Kernel& kernel, const Plan& plan) {
  if (plan.joined_rows > 1) return 2;
  bool divergent = false;
  bool plain = true;
  for (Value v = 0; v < kernel.size(); ++v) {
    if (ir::opens_rare(kernel, v)) v = kernel.closer(v);
    divergent |= is_loop(kernel[v]) && plan.lanes.divergent[v];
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

void choose_parts(const ir::Kernel& kernel, const Target& target, Plan& plan) {
  // Rare branches take time to compile too, but should seldom cost the usual case its parts.
  constexpr double rare_weight = 0.125;
  const std::vector<bool> rare = ir::find_rare(kernel);
  double size = 0;
  for (Value v = 0; v < kernel.size(); ++v)
    size += size_per_part(kernel, plan, target, v) * (rare[v] ? rare_weight : 1);
  plan.compact = size > instruction_budget;
  plan.parts = ideal_parts(kernel, plan);
  if (plan.parts > 4 && size * plan.parts > instruction_budget / 2) plan.parts = 4;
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

/// Whether a loop is light, and reads a new value in every step. It then ends as soon as any pass over
/// memory.
bool walks_through_memory(const ir::Kernel& kernel, const Plan& plan, Value loop) {
  if (kernel.closer(loop) - loop > short_loop) return false;
  const std::set<Value> advancing = find_advancing(kernel, loop);
  bool walks = false;
  for (Value v = loop + 1; v < kernel.closer(loop); ++v) {
    const ir::Inst& inst = kernel[v];
    if (is_loop(inst) || is_math(inst.op)) return false;
    walks |= inst.op == Op::load && advancing.contains(inst.args[0]) && plan.lanes.parent[v] == loop;
  }
  return walks;
}

/// Estimates the work from the innermost regions outwards. `inside` starts as what each instruction costs
/// beyond its size.
void measure_work(const ir::Kernel& kernel, const Target& target, Plan& plan,
                  std::vector<double> inside = {}) {
  inside.resize(kernel.size());
  plan.polls.assign(kernel.size(), Poll::never);
  plan.group_work = 0;
  for (Value v = kernel.size(); v-- > 0;) {
    const ir::Inst& inst = kernel[v];
    double work = inside[v] + size_per_part(kernel, plan, target, v) * plan.parts;
    if (is_loop(inst)) {
      const auto steps = inst.op != Op::loop ? known_value(kernel, inst.args[0]) : std::nullopt;
      work *= steps ? std::max(static_cast<double>(*steps), 0.0) : assumed_steps;
      if (!steps || work > unwatched_work)
        plan.polls[v] = walks_through_memory(kernel, plan, v) ? Poll::at_end : Poll::each_step;
      plan.open_ended |= !steps;
    }
    if (ir::opens_rare(kernel, v)) work = size_per_part(kernel, plan, target, v) * plan.parts;
    const Value parent = plan.lanes.parent[v];
    (parent == ir::no_value ? plan.group_work : inside[parent]) += work;
  }
  plan.group_work = std::clamp(plan.group_work, 8.0, 1e18);
}

/// Rows share data if a load strides across cache lines, or if a loop loads the same for every row.
bool rows_share_data(const ir::Kernel& kernel, const Plan& plan) {
  if (kernel.domain.size() < 2) return false;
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
  Value loops_end = 0;
  for (Value v = 0; v < kernel.size(); ++v) {
    const ir::Inst& inst = kernel[v];
    if (is_loop(inst)) loops_end = std::max(loops_end, kernel.closer(v));
    if (inst.op == Op::load || inst.op == Op::atomic || (inst.op == Op::store && v < loops_end))
      plan.streams[inst.imm] = false;
  }
}

void place_locals(const ir::Kernel& kernel, Plan& plan) {
  std::int64_t stack_left = stack_budget;
  for (const auto& [local, type, unbounded, values] : passes::find_local_sizes(kernel, stack_budget)) {
    const unsigned lanes = plan.lanes.spread[local].uniform() ? 1 : plan.group_size();
    const auto bytes = static_cast<std::int64_t>(size_of(type) * lanes);
    if (plan.sweeps && plan.sweeps->kept.contains(local)) {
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

/// Moves subtractions to the multipliers in loops where the adders have more to do.
void balance_units(const ir::Kernel& kernel, const Target& target, Plan& plan) {
  plan.fused_parts.resize(kernel.size());
  if (!target.separate_adders) return;
  for (const Value loop : innermost_loops(kernel)) {
    double lead = 0;
    std::vector<Value> subtractions;
    for (Value v = loop; v < kernel.closer(loop); ++v) {
      const ir::Inst& inst = kernel[v];
      if (!is_scalar_op(inst.op) || !plan.lanes.spread[v].varying()) continue;
      const bool adds = is_float(inst.type) && (inst.op == Op::add || inst.op == Op::sub);
      lead += adds ? 1 : is_math(inst.op) ? -size_per_part(kernel, plan, target, v) / 2 : -1;
      if (adds && inst.op == Op::sub && !inst.fast) subtractions.push_back(v);
    }
    // A small lead is not worth the longer latency.
    if (subtractions.empty() || 2 * lead < static_cast<double>(subtractions.size())) continue;
    const double share = std::min(lead / 2 / static_cast<double>(subtractions.size()), 1.0);
    for (const Value v : subtractions)
      plan.fused_parts[v] = static_cast<unsigned>(std::lround(share * plan.parts));
  }
}

enum class Style : std::uint8_t { vector, scalar };

Plan plan_for(const ir::Kernel& kernel, const Target& target, Style style, Plan plan = {}) {
  plan.lane_axis = choose_lane_axis(kernel);
  // Nothing varies along an axis that the domain lacks.
  plan.lanes =
      schedule::classify_lanes(kernel, style == Style::vector ? plan.lane_axis : kernel.domain.size());
  if (style == Style::vector) {
    plan.width = target.vector_bits / dominant_bits(kernel, plan.lanes);
    choose_parts(kernel, target, plan);
  }
  measure_work(kernel, target, plan);
  // A few heavy elements gain more from threads than from parts.
  while (plan.parts > 1 && (plan.open_ended || plan.group_work > unwatched_work) &&
         count_groups(kernel, plan) < target.threads) {
    --plan.parts;
    measure_work(kernel, target, plan);
  }
  plan.rows_share_data = rows_share_data(kernel, plan);
  find_streams(kernel, plan);
  place_locals(kernel, plan);
  balance_units(kernel, target, plan);
  for (Value v = 0; v < kernel.size(); ++v)
    plan.keeps_order |= plan.lanes.spread[v].varying() && inline_size(target, kernel[v].op) > 0;
  plan.keeps_order |= plan.joined_rows > 1;
  return plan;
}

double work_per_element(const Plan& plan) { return plan.group_work / (plan.group_size() * plan.joined_rows); }

/// Lanes gain nothing where each walks through memory of its own for its own number of steps,
/// or where there are so many gathers that they go lane by lane.
bool suits_scalar_code(const ir::Kernel& kernel, const Target& target, Plan vectors) {
  // Roughly, in instructions: a masked gather's time for each lane, and a branch that is hard to predict.
  constexpr double gather = 8;
  constexpr double branch = 8;
  // Lanes wait for the longest loop.
  constexpr double waiting = 1.5;
  const bool gathers = std::ranges::any_of(innermost_loops(kernel), [&](Value loop) {
    return (vectors.lanes.divergent[loop] || vectors.compact) &&
           std::any_of(&kernel[loop], &kernel[kernel.closer(loop)],
                       [&](const ir::Inst& inst) { return is_scattered(inst, vectors); });
  });
  if (!gathers) return false;
  std::vector<double> in_vectors(kernel.size());
  std::vector<double> in_scalars(kernel.size());
  for (Value v = 0; v < kernel.size(); ++v) {
    if (is_scattered(kernel[v], vectors)) in_vectors[v] = gather * vectors.group_size();
    if (kernel[v].op == Op::if_ && vectors.lanes.divergent[v]) in_scalars[v] = branch;
  }
  Plan scalars = plan_for(kernel, target, Style::scalar);
  measure_work(kernel, target, vectors, std::move(in_vectors));
  measure_work(kernel, target, scalars, std::move(in_scalars));
  return work_per_element(scalars) < waiting * work_per_element(vectors);
}

std::optional<Plan> plan_joined(ir::Kernel& kernel, const Target& target, const Plan& plan) {
  constexpr unsigned rows = 4;
  // Lighter kernels wait for memory, and larger ones would take too long to compile.
  constexpr double heavy = 100;
  constexpr double worthwhile = 0.7;
  if (plan.lane_axis != 0 || plan.group_work < heavy * plan.parts || kernel.size() > instruction_budget / 2)
    return std::nullopt;
  const std::optional<ir::Kernel> joined = join_rows(kernel, rows);
  if (!joined) return std::nullopt;
  ir::Kernel ordered = order_for_registers(*joined);
  Plan other;
  other.joined_rows = rows;
  other = plan_for(ordered, target, Style::vector, other);
  if (other.compact || work_per_element(other) > worthwhile * work_per_element(plan)) return std::nullopt;
  kernel = std::move(ordered);
  return other;
}

Plan plan_scalar(ir::Kernel& kernel, const Target& target) {
  const std::vector<Unrolled> unrolled = unroll_walks(kernel);
  Plan plan = plan_for(kernel, target, Style::scalar);
  for (const auto& [copy, rest, guard, walks] : unrolled) {
    plan.prefetched.insert(walks.begin(), walks.end());
    if (plan.polls[rest] == Poll::at_end) plan.polls[copy] = Poll::never;
    if (guard == ir::no_value) continue;
    plan.polls[copy] = plan.polls[rest] = Poll::never;
    plan.favoured.insert(guard);
  }
  return plan;
}

Plan plan_swept(ir::Kernel& kernel, const Target& target) {
  const ir::Kernel uncut = kernel = order_for_registers(kernel);
  Plan plan;
  plan.sweeps = cut_into_sweeps(kernel, choose_lane_axis(kernel));
  plan = plan_for(kernel, target, Style::vector, plan);
  // A group's work is that of all its sweeps.
  Plan whole = plan;
  whole.lanes = schedule::classify_lanes(uncut, plan.lane_axis);
  measure_work(uncut, target, whole);
  plan.group_work = whole.group_work;
  plan.open_ended = whole.open_ended;
  return plan;
}

}  // namespace

passes::Prepared prepare_for_plan(ir::Kernel kernel) {
  kernel = passes::restructure(std::move(kernel));
  const bool swept = suits_sweeps(kernel, choose_lane_axis(kernel));
  return passes::repack(passes::finish(std::move(kernel), [swept](const auto&...) { return swept; }));
}

Plan make_plan(ir::Kernel& kernel, const Target& target, Rows rows) {
  if (suits_sweeps(kernel, choose_lane_axis(kernel))) return plan_swept(kernel, target);
  // The last passes may have changed a kernel that did suit them.
  if (std::ranges::count(kernel.insts, Op::reduce, &ir::Inst::op) > 0) kernel = passes::finish(kernel);
  kernel = order_for_registers(split_counters(kernel, choose_lane_axis(kernel)));
  Plan plan = plan_for(kernel, target, Style::vector);
  if (suits_scalar_code(kernel, target, plan)) return plan_scalar(kernel, target);
  return rows == Rows::may_join ? plan_joined(kernel, target, plan).value_or(plan) : plan;
}

bool is_dense(const schedule::Spread& index) {
  return index.stride && *index.stride >= -widest_dense_stride && *index.stride <= widest_dense_stride;
}

std::optional<std::int64_t> known_value(const ir::Kernel& kernel, Value value) {
  if (kernel[value].op != Op::constant) return std::nullopt;
  return ir::from_bits<std::int64_t>(kernel[value].imm);
}

}  // namespace weft::cpu
