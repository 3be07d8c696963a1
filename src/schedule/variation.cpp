#include "schedule/variation.h"

#include <algorithm>

#include "passes/rewriter.h"
#include "schedule/grid.h"

namespace weft::schedule {
namespace {

using ir::Inst;
using ir::Kernel;
using ir::Op;
using ir::Value;

std::optional<std::int64_t> stride_of(const Kernel& kernel, const Inst& inst, const Strides& strides) {
  bool moves = false;
  ir::for_each_operand(inst, [&](Value operand) { moves = moves || strides[operand] != 0; });
  if (!moves) return 0;
  const std::optional<std::int64_t> a = strides[inst.args[0]];
  if (a && inst.op == Op::neg) return 0 - static_cast<std::uint64_t>(*a);
  if (inst.type != i64 || (inst.op != Op::add && inst.op != Op::sub && inst.op != Op::mul))
    return std::nullopt;
  const std::optional<std::int64_t> b = strides[inst.args[1]];
  if (!a || !b) return std::nullopt;
  // Like the kernel's own arithmetic, this wraps.
  const auto x = static_cast<std::uint64_t>(*a);
  const auto y = static_cast<std::uint64_t>(*b);
  if (inst.op != Op::mul) return inst.op == Op::add ? x + y : x - y;
  const Inst& factor = kernel[inst.args.at(x == 0 ? 0 : 1)];
  if (factor.op != Op::constant) return std::nullopt;
  return (x + y) * factor.imm;
}

Strides find_strides(const Kernel& kernel, const auto& is_variable) {
  Strides strides(kernel.size());
  for (Value at = 0; at < kernel.size(); ++at) {
    const bool counts = kernel[at].op == Op::for_ || kernel[at].op == Op::reduce;
    strides[at] = is_variable(at) ? 1 : counts ? 0 : stride_of(kernel, kernel[at], strides);
  }
  return strides;
}

}  // namespace

std::vector<unsigned> find_variation(const Kernel& kernel) {
  std::vector<unsigned> varies(kernel.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (Value at = 0; at < kernel.size(); ++at) {
      const Inst& inst = kernel[at];
      unsigned bits = inst.op == Op::load || inst.op == Op::local ? with_data : 0;
      if (inst.op == Op::index) bits = inst.imm == 0 ? along_first : along_others;
      ir::for_each_operand(inst, [&](Value operand) { bits |= varies[operand]; });
      const bool assigns = inst.op == Op::write || inst.op == Op::store_local;
      for (const Value target : {at, assigns ? inst.args[0] : at}) {
        changed |= (bits & ~varies[target]) != 0;
        varies[target] |= bits;
      }
    }
  }
  return varies;
}

Strides find_strides_in_loop(const Kernel& kernel, Value loop) {
  return find_strides(kernel, [&](Value at) { return at == loop; });
}

Strides find_strides_along(const Kernel& kernel, std::size_t axis) {
  return find_strides(kernel, [&](Value at) { return kernel[at].op == Op::index && kernel[at].imm == axis; });
}

std::vector<bool> find_foreseen(const Kernel& kernel, Value known) {
  std::vector<bool> foreseen(kernel.size(), true);
  for (Value at = known; at < kernel.size(); ++at) {
    foreseen[at] = is_scalar_op(kernel[at].op) || is_leaf(kernel[at].op);
    ir::for_each_operand(kernel[at],
                         [&](Value operand) { foreseen[at] = foreseen[at] && foreseen[operand]; });
  }
  return foreseen;
}

bool reads_its_output(const Kernel& kernel) {
  return std::ranges::any_of(kernel.insts, [&](const Inst& inst) {
    return inst.op == Op::load && kernel.buffers[inst.imm].written;
  });
}

}  // namespace weft::schedule
