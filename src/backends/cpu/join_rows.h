#pragma once
#include <optional>

#include "ir/kernel.h"

namespace weft::cpu {

/// Makes each element do the work of `rows` neighbours along axis 1, which shrinks by that factor.
///
/// Windows around neighbouring elements overlap, and what they have in common is then computed once.
/// The last rows may be computed twice. So this gives nothing for a kernel that reads what it writes; nor if
/// it has locals, or control flow that differs by row. The result needs at least `rows` rows, and where it
/// fails, only the kernel as it was can say which element failed first.
[[nodiscard]] std::optional<ir::Kernel> join_rows(const ir::Kernel& kernel, unsigned rows);

}  // namespace weft::cpu
