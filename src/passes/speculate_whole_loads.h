// MATLAB and R keep tables of subscripts as doubles. In `a(i + offsets(k))` the sum is then a double too,
// which hides that neighbouring elements read neighbouring values. Such a table nearly always holds whole
// numbers, so this pass bets on that behind a check, and integer inference does the rest.
#pragma once
#include <cstdint>

#include "ir/kernel.h"

namespace weft::passes {

/// The number of the checks that it adds. Where one fails, the kernel has to run again as it was.
inline constexpr std::uint32_t speculation_check = 0xFFFFFFFF;

/// Whether a kernel computes subscripts from loaded doubles, and may run twice.
[[nodiscard]] bool suits_speculation(const ir::Kernel& kernel);

/// Takes what such a kernel loads from those buffers to be whole numbers of 32 bits.
[[nodiscard]] ir::Kernel speculate_whole_loads(const ir::Kernel& kernel);

}  // namespace weft::passes
