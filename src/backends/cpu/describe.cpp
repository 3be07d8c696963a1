#include "backends/cpu/describe.h"

#include <fmt/core.h>

namespace weft::cpu {

runtime::Description describe_plan(const ir::Kernel& kernel, const Plan& plan) {
  runtime::Description description;
  description.schedule =
      fmt::format("{} x {} lanes along axis {}", plan.interleave, plan.width, plan.lane_axis);
  if (plan.period > 1)
    description.schedule =
        fmt::format("{} x {} lanes along axes 0 to {}", plan.interleave, plan.width, plan.lane_axis);
  if (plan.width == 1 && kernel.domain.empty())
    description.schedule =
        plan.vectorizes_loops ? "scalar code, with vectors in the loops that allow them" : "scalar code";
  else if (plan.width == 1)
    description.schedule = "scalar code, because lanes would each read memory of their own";
  if (plan.jammed_rows > 1) description.schedule += fmt::format(", {} rows at once", plan.jammed_rows);
  if (plan.border) description.schedule += ", with the border apart";
  if (plan.strips) description.schedule += ", with its loops cut into strips";
  // With one element there are no neighbours.
  const bool has_lanes = !kernel.domain.empty() && kernel.known(kernel.domain[plan.lane_axis]) != 1;
  for (ir::Value v = 0; v < kernel.size(); ++v) {
    const ir::Inst& inst = kernel[v];
    if (!has_lanes || !is_access(inst.op) || plan.pattern_of(inst) != nullptr || plan.bundles.contains(v) ||
        plan.records.contains(v))
      continue;
    const analysis::Stride& index = plan.lanes.strides[inst.args[0]];
    if (!index.dense()) description.scattered.push_back({inst.site, inst.op != ir::Op::load, index.step});
  }
  for (const auto& [local, placement] : plan.locals) {
    if (placement.in_scratch()) description.scratch.push_back(kernel[local].site);
  }
  return description;
}

}  // namespace weft::cpu
