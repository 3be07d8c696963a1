// Math functions. Each has one routine on a target, whatever the shape of the kernel that calls it.
#pragma once
#include "backends/cpu/codegen/group.h"

namespace weft::cpu {

[[nodiscard]] Pack apply_math(Group& group, ir::Op op, const std::vector<Pack>& operands, bool uniform);

}  // namespace weft::cpu
