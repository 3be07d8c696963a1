#pragma once
#include "runtime/description.h"
#include "schedule/cpu/plan.h"

namespace weft::cpu {

/// All but the compiler and the code, for a kernel as make_plan left it.
[[nodiscard]] runtime::Description describe_plan(const ir::Kernel& kernel, const Plan& plan);

}  // namespace weft::cpu
