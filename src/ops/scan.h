// Running results along an axis.
#pragma once
#include "array/node.h"

namespace weft::detail {

/// The inclusive scan with add, mul, min or max, in the array's own type. Long lines of a whole array are
/// cut into blocks by their shape alone, so results repeat exactly.
[[nodiscard]] Array scan(ir::Op combine, const Array& a, std::size_t axis);

/// For the result of a scan with min or max: the first position along the axis of each running extreme.
[[nodiscard]] Array record_positions(const Array& extremes, std::size_t axis);

}  // namespace weft::detail
