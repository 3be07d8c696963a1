// Questions that several of the GPU's schedules ask of a kernel.
#pragma once
#include <vector>

#include "ir/kernel.h"

namespace weft::schedule {

/// Each value's sources, as the bits of Grid::varies.
[[nodiscard]] std::vector<unsigned> find_variation(const ir::Kernel& kernel);

/// Which values follow by arithmetic from positions, params and what comes before `known`.
[[nodiscard]] std::vector<bool> find_foreseen(const ir::Kernel& kernel, ir::Value known);

/// When several threads compute one element, one could read what another has already overwritten.
[[nodiscard]] bool reads_its_output(const ir::Kernel& kernel);

}  // namespace weft::schedule
