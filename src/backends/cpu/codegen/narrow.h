// Cheaper code for operations whose ranges are known. A conversion that cannot overflow need not saturate,
// and indices that fit 32 bits take half the registers, and have instructions that 64-bit ones lack.
//
// Such an index is still given as a vector of i64, but one that extends a vector of i32. Operations here look
// through the extension, and LLVM drops it if nothing else uses it. In the other direction, 32-bit products
// stay in the 64-bit lanes that they were made in.
#pragma once
#include <optional>

#include "analysis/indices.h"
#include "backends/cpu/codegen/group.h"

namespace weft::cpu {

/// The result of scalar operation `v`, unless its ranges allow nothing better than the usual code.
[[nodiscard]] std::optional<Pack> apply_narrow(Group& group, const ir::Kernel& kernel,
                                               const analysis::Indices& indices, ir::Value v,
                                               const std::vector<Pack>& operands);

}  // namespace weft::cpu
