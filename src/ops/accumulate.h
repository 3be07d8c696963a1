// Combining values by their positions.
#pragma once
#include "ops/term.h"

namespace weft::detail {

/// A vector of `count`: the combination, by add, min or max, of `initial` and the real values whose
/// position it is. `values` has as many elements as `positions`, or one. Positions out of bounds are skipped.
[[nodiscard]] Array accumulate(ir::Op combine, const Array& positions, const Array& values,
                               const Extent& count, const Array& initial);

}  // namespace weft::detail
