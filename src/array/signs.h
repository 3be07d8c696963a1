// Proves a check, such as that the argument of MATLAB's sqrt is not negative, from the signs of the stored
// arrays that it reads.
#pragma once
#include "array/lowering.h"

namespace weft::detail {

/// Whether the checks of a kernel over `elements` hold, so that it need not run. If they would hold for
/// positive inputs, a kernel tests the inputs' signs instead. That costs the same, but each buffer remembers
/// the answer, so `sqrt(x) + log(x)` tests x only once while it lives.
[[nodiscard]] bool holds_by_signs(const ir::Kernel& checks, const runtime::Inputs& inputs,
                                  std::int64_t elements);

}  // namespace weft::detail
