#include "schedule/cpu/schedule.h"

#include <algorithm>

#include "passes/pipeline.h"
#include "schedule/cpu/cost.h"
#include "schedule/cpu/order_for_registers.h"
#include "schedule/cpu/sink_branches.h"
#include "schedule/cpu/split_counters.h"
#include "schedule/cpu/unroll_and_jam.h"
#include "schedule/cpu/unroll_scalar_loops.h"
#include "support/log.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

using passes::checked;

/// Lanes gain nothing where each streams through memory of its own for its own number of steps,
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
  return scalars.work_per_element() < waiting * vectors.work_per_element();
}

ir::Kernel ordered(const ir::Kernel& kernel) {
  return checked("order_for_registers", order_for_registers(kernel));
}

std::optional<Scheduled> jammed_as(const ir::Kernel& kernel, const Target& target, const Jam& jam) {
  const std::optional<ir::Kernel> wider = unroll_and_jam(kernel, jam);
  if (!wider) return std::nullopt;
  Scheduled result{ordered(*wider), {}};
  result.plan = plan_for(result.kernel, target, Style::vector, {.jammed_rows = jam.rows});
  return result;
}

/// Jams as many rows as the budget allows, if that saves enough work.
std::optional<Scheduled> jammed(const Scheduled& plain, const Target& target) {
  // Lighter kernels wait for memory.
  constexpr double heavy = 100;
  constexpr double worthwhile = 0.7;
  const auto& [kernel, plan] = plain;
  if (plan.lane_axis != 0 || plan.group_work < heavy * plan.interleave ||
      kernel.size() > 2 * instruction_budget)
    return std::nullopt;
  std::optional<Scheduled> best;
  Jam chosen;
  for (const bool skews : {false, true}) {
    for (Jam jam{.rows = 4, .skews = skews}; jam.rows > 1; --jam.rows) {
      std::optional<Scheduled> one = jammed_as(kernel, target, jam);
      if (one && one->plan.compact) continue;
      const double to_beat = best ? best->plan.work_per_element() : worthwhile * plan.work_per_element();
      if (one && one->plan.work_per_element() < to_beat) {
        best = std::move(one);
        chosen = jam;
      }
      break;
    }
  }
  // Which order uses a shared value soonest depends on the order in which the kernel goes through its window.
  const unsigned pressure = best ? register_pressure(best->kernel, best->plan) : 0;
  if (pressure <= target.vector_registers) return best;
  chosen.in_lockstep = true;
  const std::optional<Scheduled> other = jammed_as(kernel, target, chosen);
  return other && register_pressure(other->kernel, other->plan) < pressure ? other : best;
}

Scheduled as_scalar_code(ir::Kernel kernel, const Target& target) {
  const std::vector<Unrolled> unrolled = unroll_scalar_loops(kernel);
  kernel = checked("unroll_scalar_loops", std::move(kernel));
  Plan plan = plan_for(kernel, target, Style::scalar);
  for (const auto& [main, remainder, guard, streams] : unrolled) {
    plan.prefetched.insert(streams.begin(), streams.end());
    if (plan.polls[remainder] == Poll::at_end) plan.polls[main] = Poll::never;
    if (guard == ir::no_value) continue;
    plan.polls[main] = plan.polls[remainder] = Poll::never;
    plan.favoured.insert(guard);
  }
  return {std::move(kernel), std::move(plan)};
}

Scheduled strip_mined(const ir::Kernel& whole, const Target& target) {
  ir::Kernel kernel = whole;
  const Strips strips = strip_mine(kernel, choose_lane_axis(kernel), target);
  kernel = checked("strip_mine", std::move(kernel));
  Plan plan = plan_for(kernel, target, Style::vector, {.strips = strips});
  // A group's work is that of all its strips.
  Plan unmined = plan;
  unmined.lanes = analysis::classify_lanes(whole, plan.lane_axis);
  measure_work(whole, target, unmined);
  plan.group_work = unmined.group_work;
  plan.open_ended = unmined.open_ended;
  return {std::move(kernel), std::move(plan)};
}

Scheduled choose(ir::Kernel kernel, const Target& target, Rows rows) {
  const std::size_t lane_axis = choose_lane_axis(kernel);
  if (suits_strip_mining(kernel, lane_axis, target)) return strip_mined(ordered(kernel), target);
  // The last passes may have changed a kernel that did suit it, and so kept its reduces.
  if (std::ranges::count(kernel.insts, Op::reduce, &ir::Inst::op) > 0) kernel = passes::finish(kernel);
  Scheduled plain{ordered(checked("split_counters", split_counters(kernel, lane_axis))), {}};
  plain.plan = plan_for(plain.kernel, target, Style::vector);
  if (suits_scalar_code(plain.kernel, target, plain.plan)) return as_scalar_code(plain.kernel, target);
  return rows == Rows::may_jam ? jammed(plain, target).value_or(plain) : plain;
}

/// The kernel in a form that suits strip-mining, if it has one.
std::optional<ir::Kernel> for_strip_mining(ir::Kernel kernel, const Target& target) {
  constexpr int deepest_branch = 3;
  for (int depth = 0; !suits_strip_mining(kernel, choose_lane_axis(kernel), target); ++depth) {
    if (depth == deepest_branch || kernel.size() > longest_strip_mined) return std::nullopt;
    ir::Kernel sunk = sink_branches(kernel);
    if (sunk.size() == kernel.size()) return std::nullopt;
    kernel = checked("sink_branches", std::move(sunk));
  }
  return kernel;
}

}  // namespace

passes::Prepared prepare(ir::Kernel kernel, const Target& target) {
  kernel = passes::restructure(std::move(kernel));
  const std::optional<ir::Kernel> mined = for_strip_mining(kernel, target);
  return passes::repack(
      passes::finish(mined.value_or(kernel), [&](const auto&...) { return mined.has_value(); }));
}

Scheduled schedule(const ir::Kernel& kernel, const Target& target, Rows rows) {
  Scheduled scheduled = choose(kernel, target, rows);
  if (logging("ir")) log_line("ir", "as scheduled for the CPU, " + to_string(scheduled.kernel));
  verify(scheduled.kernel);
  return scheduled;
}

}  // namespace weft::cpu
