#include "schedule/gpu/variation.h"

#include <algorithm>

#include "analysis/indices.h"
#include "ir/structure.h"
#include "schedule/gpu/grid.h"

namespace weft::schedule {

using ir::Inst;
using ir::Kernel;
using ir::Op;
using ir::Value;

std::vector<unsigned> find_variation(const Kernel& kernel) {
  const analysis::Indices indices(kernel);
  std::vector<unsigned> varies(kernel.size());
  for (Value at = 0; at < kernel.size(); ++at) {
    const analysis::Sources& sources = indices.sources(at);
    varies[at] = (sources.has_axis(0) ? along_first : 0) | (sources.has_axis_besides(0) ? along_others : 0) |
                 (sources.memory ? with_data : 0);
  }
  return varies;
}

std::vector<bool> find_precomputable(const Kernel& kernel, Value known) {
  std::vector<bool> precomputable(kernel.size(), true);
  for (Value at = known; at < kernel.size(); ++at) {
    precomputable[at] = is_scalar_op(kernel[at].op) || is_leaf(kernel[at].op);
    ir::for_each_operand(
        kernel[at], [&](Value operand) { precomputable[at] = precomputable[at] && precomputable[operand]; });
  }
  return precomputable;
}

bool reads_its_output(const Kernel& kernel) {
  return std::ranges::any_of(kernel.insts, [&](const Inst& inst) {
    return inst.op == Op::load && kernel.buffers[inst.imm].written;
  });
}

}  // namespace weft::schedule
