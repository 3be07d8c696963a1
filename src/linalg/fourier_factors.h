// What Weft's own Fourier transforms need to know of a length.
#pragma once
#include <cstdint>
#include <vector>

#include "linalg/dense.h"

namespace weft::linalg {

/// exp(-2 pi i k / n).
[[nodiscard]] std::complex<double> root_of_unity(std::int64_t k, std::int64_t n);
/// That for each k below n.
[[nodiscard]] Numbers roots_of_unity(std::int64_t n);

/// The radix of each pass. Nothing if a prime factor is too large.
[[nodiscard]] std::vector<std::int64_t> radices_of(std::int64_t n);

}  // namespace weft::linalg
