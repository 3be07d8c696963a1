// Differences, integrals and slopes of the samples along an axis.
#pragma once
#include <optional>

#include "ops/arithmetic.h"

namespace weft::detail {

/// Each element minus the one `lag` places before it, and so again, `order` times in all.
[[nodiscard]] Array differences(const Array& a, std::size_t axis, std::int64_t lag, std::int64_t order,
                                const BinaryRule& apply = plain_arithmetic);

/// Twice the area of the trapezoid between each sample and the next. The samples lie 1 apart, or else at
/// `coordinates`, which broadcast against them.
[[nodiscard]] Array doubled_trapezoids(const Array& heights, const std::optional<Array>& coordinates,
                                       std::size_t axis, const BinaryRule& apply = plain_arithmetic);

/// Central differences of a floating array, and one-sided ones at the ends. `spacing` is one real step, or
/// else the coordinates, which are subtracted in their own type. The axis is within the rank.
[[nodiscard]] Array slopes(const Array& a, std::size_t axis, const Array& spacing);

}  // namespace weft::detail
