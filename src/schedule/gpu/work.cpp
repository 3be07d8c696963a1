#include "schedule/gpu/work.h"

#include <algorithm>
#include <limits>

#include "analysis/ranges.h"
#include "ir/rare.h"
#include "ir/structure.h"
#include "schedule/gpu/grid.h"
#include "schedule/gpu/variation.h"

namespace weft::schedule {

namespace {

using ir::Op;

/// Roughly, in additions of singles on a GPU.
double cost_of(const ir::Kernel& kernel, const ir::Inst& inst, const std::vector<unsigned>& varies,
               double double_cost) {
  if (is_access(inst.op)) return (varies[inst.args[0]] & with_data) != 0 ? 100 : 4;
  if (!is_scalar_op(inst.op)) return 1;
  const bool on_doubles = inst.type == f64 || kernel[inst.args[0]].type == f64;
  const bool is_routine = is_math(inst.op) || inst.op == Op::div || inst.op == Op::rem;
  return (is_routine ? 30 : 1) * (on_doubles ? double_cost : 1);
}

}  // namespace

WorkBound::WorkBound(const ir::Kernel& kernel, double double_cost) : nests_(1) {
  const std::vector<analysis::Range> ranges = analysis::find_ranges(kernel);
  const std::vector<bool> uniform = ir::find_uniforms(kernel);
  const std::vector<unsigned> varies = find_variation(kernel);
  const std::vector<bool> rare = ir::find_rare(kernel);
  std::vector<ir::Value> counts;
  std::size_t open = 0;
  for (ir::Value at = 0; at < kernel.size(); ++at) {
    if (rare[at]) continue;
    const ir::Inst& inst = kernel[at];
    nests_[open].work += cost_of(kernel, inst, varies, double_cost);
    if (closes_region(inst.op) && ir::is_loop(kernel[inst.args[0]].op)) open = nests_[open].parent;
    if (!ir::is_loop(inst.op)) continue;
    Nest nest{.parent = open,
              .root = open == 0 ? at : nests_[open].root,
              .most_steps = std::numeric_limits<double>::infinity()};
    if (inst.op != ir::Op::loop) {
      const ir::Value count = inst.args[0];
      nest.most_steps = static_cast<double>(ranges[count].high);
      nest.counted_by_host = uniform[count] && kernel[count].op != ir::Op::constant;
      if (nest.counted_by_host) counts.push_back(count);
    }
    open = nests_.size();
    nests_.push_back(nest);
  }
  counts_ = ir::HostValues(kernel, counts);
}

WorkBound::Work WorkBound::per_element(std::span<const ir::Bits> scalars,
                                       std::span<const ir::Value> shared) const {
  if (nests_.size() == 1) return {.other = nests_[0].work};
  const std::vector<std::int64_t> counts = counts_.evaluate(scalars);
  auto count = counts.begin();
  std::vector<double> repeats(nests_.size(), 1);
  Work work;
  for (std::size_t k = 0; k < nests_.size(); ++k) {
    const Nest& nest = nests_[k];
    const double steps = nest.counted_by_host ? static_cast<double>(*count++) : nest.most_steps;
    repeats[k] = repeats[nest.parent] * std::max(steps, 1.0);
    (std::ranges::count(shared, nest.root) != 0 ? work.shared : work.other) += repeats[k] * nest.work;
  }
  return work;
}

}  // namespace weft::schedule
