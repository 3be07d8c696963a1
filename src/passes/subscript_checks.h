#pragma once
#include "ir/kernel.h"

namespace weft::passes {

/// In `sum(x(list))`, a loop checks the whole list before the reduce reads it again. Finds such a loop, if
/// each of its steps may instead run just before the same step of the reduce. Otherwise gives no_value.
[[nodiscard]] ir::Value find_subscript_checks(const ir::Kernel& kernel, ir::Value reduce);

}  // namespace weft::passes
