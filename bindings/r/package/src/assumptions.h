// Rare cases and warnings. R/assumptions.R explains how a kernel deals with them.
#pragma once
#include <span>

#include "weft/array.h"

namespace weft::r {

/// In a kernel: whether the code that follows may take it that every element of a bool array holds.
[[nodiscard]] bool assume(const Array& holds, const char* what);

/// Warns if any element of a bool array is true: now, or after the kernel.
void warn_where(const Array& happens, const char* message);

/// `y`, a real function of `x`, with NA passed through and its new NaNs marked. Looking for those at once
/// would end fusion at every square root and logarithm, so the warning waits until they are read.
[[nodiscard]] Array with_marked_nans(const Array& x, const Array& y);
/// Warns if values that have reached the host hold such a NaN, once after it was made.
void warn_of_marked_nans(std::span<const double> values);

}  // namespace weft::r
