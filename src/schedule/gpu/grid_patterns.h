// Recognises the kernels that have a better grid than a thread per element.
#pragma once
#include <optional>

#include "schedule/gpu/grid.h"

namespace weft::schedule {

/// For a 1-D kernel without regions whose elements each touch their own place in every buffer.
[[nodiscard]] std::optional<Grid> match_wide(const ir::Kernel& kernel);

/// For a kernel without regions or checks that reads memory.
[[nodiscard]] std::optional<Grid> match_batches(const ir::Kernel& kernel);

/// For a kernel with a reduce, outside every region, that may have many terms.
[[nodiscard]] std::optional<Grid> match_groups(const ir::Kernel& kernel, const GridLimits& limits);

/// For a 2-D kernel whose elements all take the same path, through a loop that loads one value for each
/// row and one for each column:
///
///   for k: total += f(a[i, k], b[j, k])
[[nodiscard]] std::vector<Grid> match_tiles(const ir::Kernel& kernel, const GridLimits& limits);

}  // namespace weft::schedule
