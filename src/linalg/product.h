#pragma once
#include <functional>

#include "weft/array.h"

namespace weft::linalg {

/// Multiplies the matrices on the first two axes, whose inner extents the caller has checked. The other
/// axes broadcast. The types are equal, except that a real one may meet a complex one of its precision.
///
/// Whole floating matrices go to the device's BLAS. Small ones, traced ones, integers, thin ones on the CPU
/// and those on a device without a BLAS are a fused reduction.
[[nodiscard]] Array multiply(const Array& a, const Array& b);

/// A square floating matrix to a power that has an integer value, by repeated squaring. `inverse` is used
/// where the exponent is negative, and may be empty if it never is.
[[nodiscard]] Array power(const Array& a, const Array& exponent, const std::function<Array()>& inverse);

}  // namespace weft::linalg
