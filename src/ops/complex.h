#pragma once
#include "ops/term.h"

namespace weft::detail {

/// As `a * b`, but an infinite complex factor gives an infinite product, as it does in std::complex. The
/// operator leaves out that test, as BLAS and FFT libraries do.
[[nodiscard]] Term times(const Term& a, const Term& b);

}  // namespace weft::detail
