#include "passes/ranges.h"

namespace weft::passes {

std::vector<Range> find_ranges(const ir::Kernel& kernel) {
  std::vector<Range> ranges(kernel.size());
  for (ir::Value at = 0; at < kernel.size(); ++at) {
    const auto value = ir::from_bits<std::int64_t>(kernel[at].imm);
    if (kernel[at].op == ir::Op::constant && kernel[at].type == i64) ranges[at] = {value, value};
  }
  return ranges;
}

}  // namespace weft::passes
