#include "analysis/local_sizes.h"

#include <algorithm>

#include "analysis/ranges.h"

namespace weft::analysis {

std::vector<LocalSize> find_local_sizes(const ir::Kernel& kernel, std::int64_t largest_fixed) {
  const std::vector<Range> ranges = find_ranges(kernel);
  std::vector<LocalSize> locals;
  for (ir::Value at = 0; at < kernel.size(); ++at) {
    const ir::Inst& inst = kernel[at];
    if (inst.op == ir::Op::local) locals.push_back({.local = at, .type = inst.type, .size = 1});
    if (inst.op != ir::Op::reserve) continue;
    LocalSize& local = *std::ranges::lower_bound(locals, inst.args[0], {}, &LocalSize::local);
    local.in_scratch = local.in_scratch || ranges[inst.args[1]].high > largest_fixed;
    local.size = local.in_scratch ? 0 : std::max(local.size, ranges[inst.args[1]].high);
  }
  return locals;
}

}  // namespace weft::analysis
