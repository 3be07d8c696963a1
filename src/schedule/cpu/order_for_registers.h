#pragma once
#include "ir/kernel.h"

namespace weft::cpu {

/// Reorders straight-line arithmetic so that few values wait in registers: an operation that is the last
/// to use an operand runs as soon as it can. Math functions keep their places, so that neighbours overlap.
[[nodiscard]] ir::Kernel order_for_registers(const ir::Kernel& kernel);

/// Whether an instruction may trade places with others of which this is true.
[[nodiscard]] bool is_movable(const ir::Kernel& kernel, ir::Value v);

}  // namespace weft::cpu
