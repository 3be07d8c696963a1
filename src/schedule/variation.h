// How a kernel's values change from element to element, and from step to step of a loop.
#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "ir/kernel.h"

namespace weft::schedule {

/// The bits of Grid::varies. It follows data alone, so it holds for vars only if no branch or loop varies.
[[nodiscard]] std::vector<unsigned> find_variation(const ir::Kernel& kernel);

/// For each value, how much it grows when one variable grows by 1; nothing if that is not a constant. Vars
/// are not followed.
using Strides = std::vector<std::optional<std::int64_t>>;
[[nodiscard]] Strides find_strides_in_loop(const ir::Kernel& kernel, ir::Value loop);
[[nodiscard]] Strides find_strides_along(const ir::Kernel& kernel, std::size_t axis);

/// Whether accesses this far apart touch neighbouring values, or the parts of neighbouring complex ones.
constexpr bool is_dense(std::optional<std::int64_t> stride) {
  return stride && *stride != 0 && *stride >= -2 && *stride <= 2;
}

/// Which values follow by arithmetic from positions, params and what comes before `known`.
[[nodiscard]] std::vector<bool> find_foreseen(const ir::Kernel& kernel, ir::Value known);

/// When several threads compute one element, one could read what another has already overwritten.
[[nodiscard]] bool reads_its_output(const ir::Kernel& kernel);

}  // namespace weft::schedule
