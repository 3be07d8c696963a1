// Eigenvalues of whole square floating matrices. Both functions refuse Inf and NaN.
#pragma once
#include "weft/linalg.h"

namespace weft::linalg {

/// As weft::eigh. Only the lower triangle has to be finite.
[[nodiscard]] EigResult hermitian_eigen(const Array& a, bool vectors);
/// As weft::eig, except that the results are real if `a` and all its eigenvalues are.
[[nodiscard]] EigResult general_eigen(const Array& a, bool vectors);

}  // namespace weft::linalg
