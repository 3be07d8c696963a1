#include "passes/rewriter.h"

namespace weft::passes {

Rewriter::Rewriter(const Kernel& kernel) : in(kernel), map(kernel.size(), no_value) {
  out.kernel.params = kernel.params;
  out.kernel.buffers = kernel.buffers;
  out.kernel.insts.reserve(kernel.size());
}

Kernel Rewriter::run() {
  walk(0, in.size());
  if (out.kernel.domain.empty()) {
    for (const Value extent : in.domain) out.kernel.domain.push_back(map[extent]);
  }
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
  return inst;
}

Value Rewriter::copy(Value at) {
  map[at] = out.append(translated(at));
  return at + 1;
}

std::vector<Value> find_parents(const Kernel& kernel) {
  std::vector<Value> parents(kernel.size());
  Value current = no_value;
  for (Value at = 0; at < kernel.size(); ++at) {
    if (closes_region(kernel[at].op)) current = parents[current];
    parents[at] = current;
    if (opens_region(kernel[at].op)) current = at;
  }
  return parents;
}

}  // namespace weft::passes
