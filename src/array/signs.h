// Settles a check such as that of MATLAB's sqrt from what is known of the stored arrays that it reads.
#pragma once
#include "array/lowering.h"

namespace weft::detail {

/// Whether the checks of a kernel over `elements` hold, so that it need not run. If they would hold for
/// positive inputs, it looks at those inputs instead. That costs the same, but a buffer remembers the answer,
/// so `sqrt(x) + log(x)` looks once, and never again while x lives.
[[nodiscard]] bool holds_by_signs(const Lowering& checks, std::int64_t elements);

}  // namespace weft::detail
