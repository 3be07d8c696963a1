// Fourier transforms of whole floating arrays. The axes are distinct; those beyond the rank have length 1.
#pragma once
#include <vector>

#include "weft/array.h"

namespace weft::linalg {

using AxisList = std::vector<std::size_t>;

/// As weft::fft and weft::ifft.
[[nodiscard]] Array fourier(const Array& a, const AxisList& axes, bool inverse);
/// As weft::rfft and weft::irfft, for at least one axis, of a length above 0.
[[nodiscard]] Array half_spectrum(const Array& a, const AxisList& axes);
[[nodiscard]] Array from_half_spectrum(const Array& half, std::int64_t length, const AxisList& axes);

}  // namespace weft::linalg
