// Long folds of whole arrays, as a kernel of partial results and then kernels that combine them pairwise.
// On a GPU there are at most two of the latter. On the CPU there is seldom any: see host_partials.h.
#pragma once
#include "ops/fold.h"
#include "ops/term.h"

namespace weft::detail {

/// The fold of nothing.
[[nodiscard]] Term identity(ir::Builder& out, ir::Op combine, DType type);

/// A floating result may overflow or underflow where a plain loop would not, so the caller checks it.
[[nodiscard]] Array parallel_fold(ir::Op combine, const Array& a, const Folding& folding);

/// A real sum whose last kernel repairs such a result itself, so that the host need not look at it.
[[nodiscard]] Array sum_without_waiting(const Array& a, const Folding& folding);

}  // namespace weft::detail
