// Recognises the kernels whose threads would each touch another cache line, though the group as a whole
// touches few. Shared memory lets the threads move the data in one order, and use it in another.
#pragma once
#include <optional>

#include "schedule/gpu/grid.h"

namespace weft::schedule {

/// For a kernel without checks, whose elements each loop through memory of their own:
///
///   for k: total += a[k, i]; b[k, i] = total
[[nodiscard]] std::optional<Grid> match_runs(const ir::Kernel& kernel, const GridLimits& limits);

/// For a kernel without loops, with a load that lies along another axis than 0:
///
///   b[i, j] = f(a[j, i])
[[nodiscard]] std::optional<Grid> match_squares(const ir::Kernel& kernel, const GridLimits& limits);

/// The if_ regions around an instruction, or nothing if another kind of region is around it too.
[[nodiscard]] std::optional<std::vector<ir::Value>> find_branches(const ir::Kernel& kernel, ir::Value at);

}  // namespace weft::schedule
