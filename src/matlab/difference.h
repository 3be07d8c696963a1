#pragma once
#include <optional>

#include "matlab/value.h"

namespace weft::matlab {

/// a - b, for traced scalars that differ by the same whole number for every element of this call, as
/// `r + 3` and `r - h` do. Doubles are taken to be small enough for their sums to be nearly exact.
[[nodiscard]] std::optional<Extent> whole_difference(const Array& a, const Array& b);

/// Whether the instruction `value` is computed from the instruction `source`.
[[nodiscard]] bool computed_from(const ir::Kernel& kernel, ir::Value value, ir::Value source);

}  // namespace weft::matlab
