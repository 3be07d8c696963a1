// Long folds of whole arrays, as a kernel of partial results and then kernels that join them pairwise. On a
// GPU there are at most two of those.
#pragma once
#include "ops/fold.h"
#include "ops/term.h"

namespace weft::detail {

/// The fold of nothing.
[[nodiscard]] Term identity(ir::Builder& out, ir::Op combine, DType type);

/// The result may have left the range, where a plain loop would not.
[[nodiscard]] Array fold_spread(ir::Op combine, const Array& a, const Folding& folding);

/// A real sum whose last kernel repairs such a result itself, so that the host need not look at it.
[[nodiscard]] Array sum_without_waiting(const Array& a, const Folding& folding);

}  // namespace weft::detail
