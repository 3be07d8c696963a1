#pragma once
#include "weft/array.h"

namespace weft::matlab {

/// a .^ b for real or complex operands of one precision. Real ones may give a complex result.
[[nodiscard]] Array float_power(const Array& a, const Array& b);

}  // namespace weft::matlab
