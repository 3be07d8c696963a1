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

}  // namespace weft::passes
