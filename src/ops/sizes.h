// Making and joining arrays whose extents may be traced.
#pragma once
#include "array/extent.h"

namespace weft::detail {

/// Requires, now or in the kernel, that extents are not negative and that an array can have them.
void check_sizes(const Extents& shape);
/// A user's shape, checked.
[[nodiscard]] Extents extents_from(const Sizes& sizes);
/// 0, 1, ..., count - 1 as i64.
[[nodiscard]] Array positions(const Extent& count);
/// Joins arrays of one type along an axis, checking their other extents. Missing axes count as 1.
[[nodiscard]] Array join(const std::vector<Array>& parts, std::size_t axis);

}  // namespace weft::detail
