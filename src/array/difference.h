#pragma once
#include <cstdint>
#include <optional>

#include "array/lowering.h"

namespace weft::detail {

/// a - b, for two traced integers that differ by the same amount for every element of this call, as
/// `r + 4` and `r - 3` do. With `through_casts` it also looks inside widening casts, and is then only right
/// if the narrow arithmetic did not wrap, which the caller must check.
[[nodiscard]] std::optional<std::int64_t> known_difference(const Lowering& trace, ir::Value a, ir::Value b,
                                                           bool through_casts);

}  // namespace weft::detail
