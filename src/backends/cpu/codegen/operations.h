// Scalar operations on every lane of a group.
#pragma once
#include "backends/cpu/codegen/group.h"

namespace weft::cpu {

/// `lanes` says which form the result takes.
[[nodiscard]] Pack apply(Group& group, const ir::Inst& inst, const analysis::Stride& lanes,
                         const std::vector<Pack>& operands);

}  // namespace weft::cpu
