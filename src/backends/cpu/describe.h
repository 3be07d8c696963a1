#pragma once
#include "runtime/description.h"
#include "schedule/cpu/plan.h"

namespace weft::cpu {

/// Describes a scheduled kernel for `explain`. The caller adds the compiler and the code.
[[nodiscard]] runtime::Description describe_plan(const ir::Kernel& kernel, const Plan& plan);

}  // namespace weft::cpu
