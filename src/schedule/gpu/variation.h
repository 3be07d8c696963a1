// Questions that several of the GPU's schedules ask of a kernel.
#pragma once
#include <vector>

#include "ir/kernel.h"

namespace weft::schedule {

/// Each value's sources, as the bits of Grid::varies.
[[nodiscard]] std::vector<unsigned> find_variation(const ir::Kernel& kernel);

/// Which values a thread can compute ahead of time: by arithmetic alone, from positions, params and what
/// comes before `known`.
[[nodiscard]] std::vector<bool> find_precomputable(const ir::Kernel& kernel, ir::Value known);

/// When several threads compute one element, one could read what another has already overwritten.
[[nodiscard]] bool reads_its_output(const ir::Kernel& kernel);

}  // namespace weft::schedule
