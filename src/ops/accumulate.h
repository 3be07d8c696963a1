// Combining values by their positions.
#pragma once
#include <optional>

#include "ops/term.h"

namespace weft::detail {

/// A vector of `count`: the combination, by add, min or max, of `initial` and the real values whose
/// position it is. `values` has as many elements as `positions`, or one. Positions out of bounds are skipped.
[[nodiscard]] Array accumulate(ir::Op combine, const Array& positions, const Array& values,
                               const Extent& count, const Array& initial);
/// The same for untraced arrays, but gives nothing if a position is out of bounds. The kernel that scatters
/// checks them, so they are read once.
[[nodiscard]] std::optional<Array> accumulate_in_bounds(ir::Op combine, const Array& positions,
                                                        const Array& values, const Extent& count,
                                                        const Array& initial);

/// For each line along an axis of i64 `bins`, how many of its elements are 0, 1, ... count - 1, as i64. The
/// axis is within the rank, and has `count` elements in the result.
[[nodiscard]] Array count_bins(const Array& bins, std::size_t axis, const Extent& count);

}  // namespace weft::detail
