#include "schedule/cpu/fold_short_axes.h"

#include <algorithm>
#include <cmath>

#include "schedule/cpu/cost.h"

namespace weft::cpu {
namespace {

using ir::Value;

/// The work for each element, counting the empty lanes at the end of each row and the start of the next.
double work_with_idle_lanes(const ir::Kernel& kernel, const Plan& plan) {
  constexpr double row_work = 16;
  constexpr std::int64_t assumed_extent = 1 << 12;
  const double length =
      static_cast<double>(kernel.known(kernel.domain[plan.lane_axis]).value_or(assumed_extent)) * plan.period;
  // Lanes that skip the leading axes come back to each cache line many times.
  const double revisits = plan.period == 1 && plan.lane_axis > 0 ? 2 : 1;
  return revisits * (std::ceil(length / plan.used_lanes()) * plan.group_work + row_work) / length;
}

/// Whether an access would become a gather, or lanes would wait for costly work that only some of them need.
/// The cost model cannot tell: it takes a gather for a strided load, and counts both sides of every branch.
bool has_hidden_cost(const ir::Kernel& kernel, const Plan& folded, const Plan& plain) {
  for (Value v = 0; v < kernel.size(); ++v) {
    const ir::Inst& access = kernel[v];
    if (is_access(access.op) && is_scattered(access, folded) &&
        !plain.lanes.strides[access.args[0]].varying())
      return true;
    if (!opens_region(kernel[v].op) || !folded.lanes.divergent[v] || plain.lanes.divergent[v]) continue;
    const auto is_costly = [](const ir::Inst& inst) { return is_loop(inst.op) || is_math(inst.op); };
    if (std::any_of(&kernel[v], &kernel[kernel.closer(v)], is_costly)) return true;
  }
  return false;
}

}  // namespace

std::optional<Plan> fold_short_axes(const ir::Kernel& kernel, const Target& target, const Plan& plain) {
  constexpr double worthwhile = 0.9;
  constexpr std::int64_t enough_vectors = 4;
  if (kernel.domain.empty() || kernel.known(kernel.domain[0]) >= enough_vectors * plain.width)
    return std::nullopt;
  std::optional<Plan> best;
  std::int64_t period = 1;
  for (std::size_t axis = 1; axis < kernel.domain.size(); ++axis) {
    const std::int64_t extent = kernel.known(kernel.domain[axis - 1]).value_or(0);
    if (extent < 1 || extent > most_lanes / period) break;
    period *= extent;
    // A few elements are not worth the longer code.
    if (period == 1 || kernel.known(kernel.domain[axis]).value_or(most_lanes) < most_lanes / period) continue;
    Plan plan =
        plan_for(kernel, target, Style::vector, {.lane_axis = axis, .period = static_cast<unsigned>(period)});
    if (plan.compact || has_hidden_cost(kernel, plan, plain)) continue;
    if (work_with_idle_lanes(kernel, plan) < worthwhile * work_with_idle_lanes(kernel, best ? *best : plain))
      best = std::move(plan);
  }
  return best;
}

}  // namespace weft::cpu
