// Making and concatenating arrays whose extents may be traced.
#pragma once
#include "array/extent.h"

namespace weft::detail {

/// Requires, now or in the kernel, that extents are not negative and that an array can have them.
void check_sizes(const Extents& shape);
/// A user's shape, checked.
[[nodiscard]] Extents extents_from(const Sizes& sizes);
/// 0, 1, ..., count - 1 as i64.
[[nodiscard]] Array positions(const Extent& count);
/// The arrays have one type. Their other extents are checked, and missing axes count as 1.
[[nodiscard]] Array concatenate_along(const std::vector<Array>& parts, std::size_t axis);

}  // namespace weft::detail
