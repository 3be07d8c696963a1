// What can be known of floats that may have a fraction, or be too large for a Range.
//
// `min(max(floor(x), 1), 9)` is a whole number from 1 to 9 whatever x is, since min and max skip NaN. No step
// on the way has a Range, so these look a few steps back from the value.
#pragma once
#include <functional>

#include "analysis/ranges.h"

namespace weft::analysis {

using RangeOf = std::function<Range(ir::Value)>;

/// Whole numbers that a float lies between. Unknown if it may be NaN.
[[nodiscard]] Range bounds_of_float(const ir::Kernel& kernel, const ir::Inst& inst, const RangeOf& range_of);

/// Whether a float is sure to have no fraction. It may be infinite, or NaN.
[[nodiscard]] bool is_integral(const ir::Kernel& kernel, const ir::Inst& inst, const RangeOf& range_of);

}  // namespace weft::analysis
