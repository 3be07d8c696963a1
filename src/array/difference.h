// Differences of traced scalars that are the same for every element, which give a window its size.
#pragma once
#include <cstdint>
#include <optional>

#include "array/extent.h"

namespace weft::detail {

/// Whether two i64 values of the current trace are provably equal in this call.
[[nodiscard]] bool are_always_equal(ir::Value a, ir::Value b);

/// a - b, for two integers of the current trace such as `r + 4` and `r - 3`. It looks inside widening casts,
/// so it is only right if the narrow arithmetic did not wrap, which the caller must check.
[[nodiscard]] std::optional<std::int64_t> integer_difference(ir::Value a, ir::Value b);

/// a - b, for traced doubles that differ by a whole number, as `r + 3` and `r - h` do. They are taken to be
/// small enough for their sums to be nearly exact.
[[nodiscard]] std::optional<Extent> whole_difference(const Array& a, const Array& b);

}  // namespace weft::detail
