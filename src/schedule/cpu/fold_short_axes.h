// Lanes that run through several axes, where the leading ones are too short to fill them.
//
// For a 3 x n array, lanes along axis 0 would be mostly empty, and lanes along axis 1 would stride through
// memory. So a group takes whole columns, 8 of them in 24 lanes, in the order of the elements. Its results
// are then consecutive, and its other subscripts repeat with the *period* of 3; see lane_patterns.h.
#pragma once
#include <optional>

#include "schedule/cpu/plan.h"

namespace weft::cpu {

/// The cheapest such plan, if it is cheaper than `plain`.
[[nodiscard]] std::optional<Plan> fold_short_axes(const ir::Kernel& kernel, const Target& target,
                                                  const Plan& plain);

}  // namespace weft::cpu
