// Running and total combinations of elements, in order, by any associative operator.
#pragma once
#include <functional>
#include <optional>

#include "ops/term.h"

namespace weft::detail {

using Combine = std::function<Term(const Term&, const Term&)>;

/// The inclusive scan, in the array's own type. It starts afresh wherever `heads`, a bool array of the same
/// shape, is set. Long lines of a whole array are cut into blocks by their shape alone, so results repeat
/// exactly.
[[nodiscard]] Array scan(const Combine& combine, const Array& a, std::size_t axis,
                         const std::optional<Array>& heads = {});
/// With add, mul, min or max.
[[nodiscard]] Array scan(ir::Op combine, const Array& a, std::size_t axis);
/// `a` itself, unless an audit wants the terms of a running sum disturbed.
[[nodiscard]] Array running_summands(const Array& a, std::size_t axis);

/// `initial` combined with `prepare` of each element of a vector, in the type of `initial`.
[[nodiscard]] Array combine_all(const Combine& combine, const Array& initial, const Array& vector,
                                const std::function<Term(const Term&)>& prepare);

/// For the result of a scan with min or max: the first position along the axis of each running extreme.
[[nodiscard]] Array record_positions(const Array& extremes, std::size_t axis);

}  // namespace weft::detail
