#pragma once
#include <optional>

#include "array/extent.h"

namespace weft::detail {

/// a - b, for traced scalars that differ by the same whole number for every element of this call, as
/// `r + 3` and `r - h` do. Doubles are taken to be small enough for their sums to be nearly exact.
[[nodiscard]] std::optional<Extent> whole_difference(const Array& a, const Array& b);

}  // namespace weft::detail
