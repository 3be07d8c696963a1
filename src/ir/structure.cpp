#include "ir/structure.h"

#include <algorithm>

namespace weft::ir {

Writes::Writes(const Kernel& kernel) {
  for (Value at = 0; at < kernel.size(); ++at) {
    if (kernel[at].op == Op::write || kernel[at].op == Op::store_local)
      writes_.emplace_back(kernel[at].args[0], at);
  }
  std::ranges::sort(writes_);
}

bool Writes::any_between(Value holder, Value first, Value last) const {
  const auto next = std::ranges::upper_bound(writes_, std::pair(holder, first));
  return next != writes_.end() && *next < std::pair(holder, last);
}

bool may_run_twice(const Kernel& kernel) {
  return std::ranges::none_of(kernel.insts, [&](const Inst& inst) {
    return inst.op == Op::atomic || (inst.op == Op::load && kernel.buffers[inst.imm].written);
  });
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

}  // namespace weft::ir
