#include "schedule/work.h"

#include <algorithm>
#include <limits>

#include "passes/ranges.h"
#include "passes/rewriter.h"

namespace weft::schedule {

WorkBound::WorkBound(const ir::Kernel& kernel, double double_cost) : nests_(1) {
  constexpr double math_cost = 30;
  const std::vector<passes::Range> ranges = passes::find_ranges(kernel);
  const std::vector<bool> uniform = ir::find_uniforms(kernel);
  std::vector<ir::Value> counts;
  std::size_t open = 0;
  for (const ir::Inst& inst : kernel.insts) {
    const bool on_doubles = is_scalar_op(inst.op) && (inst.type == f64 || kernel[inst.args[0]].type == f64);
    nests_[open].work += (is_math(inst.op) ? math_cost : 1) * (on_doubles ? double_cost : 1);
    if (closes_region(inst.op) && passes::is_loop(kernel[inst.args[0]].op)) open = nests_[open].parent;
    if (!passes::is_loop(inst.op)) continue;
    Nest nest{.parent = open, .most_steps = std::numeric_limits<double>::infinity()};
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

double WorkBound::per_element(std::span<const ir::Bits> scalars) const {
  if (nests_.size() == 1) return nests_[0].work;
  const std::vector<std::int64_t> counts = counts_.evaluate(scalars);
  auto count = counts.begin();
  std::vector<double> repeats(nests_.size(), 1);
  double work = 0;
  for (std::size_t k = 0; k < nests_.size(); ++k) {
    const Nest& nest = nests_[k];
    const double steps = nest.counted_by_host ? static_cast<double>(*count++) : nest.most_steps;
    repeats[k] = repeats[nest.parent] * std::max(steps, 1.0);
    work += repeats[k] * nest.work;
  }
  return work;
}

}  // namespace weft::schedule
