// Scalar operations on every lane of a group.
#pragma once
#include "backends/cpu/group.h"

namespace weft::cpu {

/// `spread` says which form the result takes.
[[nodiscard]] Pack apply(Group& group, const ir::Inst& inst, const schedule::Spread& spread,
                         const std::vector<Pack>& operands);

}  // namespace weft::cpu
