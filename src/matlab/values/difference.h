#pragma once
#include "array/difference.h"
#include "matlab/values/value.h"

namespace weft::matlab {

using detail::whole_difference;

/// Whether the instruction `value` is computed from the instruction `source`.
[[nodiscard]] bool computed_from(const ir::Kernel& kernel, ir::Value value, ir::Value source,
                                 bool through_loads = true);

}  // namespace weft::matlab
