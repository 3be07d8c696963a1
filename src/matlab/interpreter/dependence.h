// Data dependence between the instructions of a kernel that is being traced.
#pragma once
#include "ir/kernel.h"

namespace weft::matlab {

/// Whether the instruction `value` is computed from the instruction `source`. With `through_loads`, a load
/// counts as computed from its index.
[[nodiscard]] bool computed_from(const ir::Kernel& kernel, ir::Value value, ir::Value source,
                                 bool through_loads = true);

}  // namespace weft::matlab
