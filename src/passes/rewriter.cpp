#include "passes/rewriter.h"

namespace weft::passes {

Rewriter::Rewriter(const Kernel& kernel) : in(kernel), map(kernel.size(), no_value), exit_targets_(map) {
  out.kernel.params = kernel.params;
  out.kernel.buffers = kernel.buffers;
  out.kernel.insts.reserve(kernel.size());
}

Kernel Rewriter::run() {
  begin();
  walk(0, in.size());
  finish();
  if (out.kernel.domain.empty()) {
    for (const Value extent : in.domain) out.kernel.domain.push_back(map[extent]);
  }
  if (out.kernel.padding == no_value && in.padding != no_value) out.kernel.padding = map[in.padding];
  return std::move(out.kernel);
}

void Rewriter::walk(Value first, Value last) {
  while (first < last) {
    out.site = in[first].site;
    first = visit(first);
  }
}

Inst Rewriter::translated(Value at) const {
  Inst inst = in[at];
  for (Value& arg : inst.args) arg = arg == no_value ? arg : map[arg];
  const bool redirected = inst.op == Op::exit && exit_targets_[in[at].args[0]] != no_value;
  if (redirected) inst.args[0] = exit_targets_[in[at].args[0]];
  return inst;
}

Value Rewriter::copy(Value at) {
  map[at] = out.append(translated(at));
  return at + 1;
}

Value Rewriter::emit_sum(const Affine& sum) {
  Value total = no_value;
  for (const auto& [atom, scale] : sum.terms) {
    const Value term = scale == 1 ? map[atom] : out.mul(map[atom], out.integer(scale));
    total = total == no_value ? term : out.add(total, term);
  }
  if (total == no_value) return out.integer(sum.constant);
  return sum.constant == 0 ? total : out.add(total, out.integer(sum.constant));
}

}  // namespace weft::passes
