// Branches that only repair an unusual result, such as a mean that overflowed. Schedules are chosen as if
// they were not there, so that they cost the usual case only their test.
#pragma once
#include <algorithm>
#include <vector>

#include "ir/builder.h"

namespace weft::ir {

/// Takes the end of an if_ that has no else_, no check and no exit that leaves it, and changes only vars.
inline void mark_rare(Inst& end) { end.imm = 1; }

/// Closes such an if_.
inline void end_rare(Builder& out) {
  out.end();
  mark_rare(out.kernel.insts.back());
}

[[nodiscard]] inline bool opens_rare(const Kernel& kernel, Value at) {
  return kernel[at].op == Op::if_ && kernel[kernel.closer(at)].op == Op::end &&
         kernel[kernel.closer(at)].imm == 1;
}

/// Which instructions are part of a rare branch, from its opener to its end.
[[nodiscard]] inline std::vector<bool> find_rare(const Kernel& kernel) {
  std::vector<bool> rare(kernel.size());
  for (Value at = 0; at < kernel.size(); ++at) {
    if (!rare[at] && opens_rare(kernel, at))
      std::fill(rare.begin() + at, rare.begin() + kernel.closer(at) + 1, true);
  }
  return rare;
}

}  // namespace weft::ir
