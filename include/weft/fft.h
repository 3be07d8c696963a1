// Discrete Fourier transforms of whole arrays, of any length, over one or more axes. Integers and bools
// become f64. The inverse transforms divide by the number of points.
#pragma once
#include "weft/array.h"
#include "weft/shape.h"

namespace weft {

/// Of any length, over any axes; by default `{0}`. `ifft` divides by the number of points.
[[nodiscard]] Array fft(const Operand& a, const Axes& axes = {0});
[[nodiscard]] Array ifft(const Operand& a, const Axes& axes = {0});

/// For real `a`. Of the n frequencies along the first of `axes` it keeps n / 2 + 1, which imply the others.
[[nodiscard]] Array rfft(const Operand& a, const Axes& axes = {0});
/// The inverse of `rfft`, given that n. Of a spectrum that no real array has, it takes the Hermitian part.
[[nodiscard]] Array irfft(const Operand& a, std::int64_t length, const Axes& axes = {0});

}  // namespace weft
