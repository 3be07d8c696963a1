// Fourier transforms of an element's own arrays, as loops of the kernel that is being traced.
#pragma once
#include "array/extent.h"
#include "linalg/fourier.h"

namespace weft::linalg {

/// The shape must be known and not empty, and no length may have a large prime factor.
[[nodiscard]] bool can_transform_in_kernel(const detail::Extents& shape, const AxisList& axes);

/// As `fourier`. The transform of a line whose opposite points are conjugate has no imaginary part, and that
/// of a real line has exactly that symmetry.
[[nodiscard]] Array fourier_in_kernel(const Array& a, const AxisList& axes, bool inverse);

}  // namespace weft::linalg
