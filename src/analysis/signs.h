// Proving from signs alone that a kernel's checks hold, as for the argument of sqrt(x * x + y * y).
#pragma once
#include <span>
#include <vector>

#include "ir/kernel.h"

namespace weft::analysis {

/// Whether no check can fail with these arguments, if the buffers marked `positive` hold no negative number
/// and no -0. It takes one quick walk, and follows only what says that a float is not below 0.
[[nodiscard]] bool checks_hold_by_sign(const ir::Kernel& kernel, std::span<const ir::Bits> scalars,
                                       const std::vector<bool>& positive);

}  // namespace weft::analysis
