#pragma once
#include "weft/array.h"

namespace weft::matlab {

/// a .^ b for real or complex operands of one precision. Real ones may give a complex result.
/// `real_base` is a logical scalar: whether Octave holds `a` as real. `scalars` is false for parts of arrays.
[[nodiscard]] Array float_power(const Array& a, const Array& b, const Array& real_base, bool scalars);

}  // namespace weft::matlab
