#pragma once
#include "ir/kernel.h"

namespace weft::cpu {

/// A counter in a loop that lanes leave at different times differs between lanes only afterwards. This gives
/// the loop its own copy, which stays a scalar, and so do the tests and subscripts that follow from it.
[[nodiscard]] ir::Kernel split_counters(const ir::Kernel& kernel, std::size_t lane_axis);

}  // namespace weft::cpu
