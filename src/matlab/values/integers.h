// Arithmetic that rounds and saturates. 64-bit integers never lose bits by passing through a double.
#pragma once
#include "ir/op.h"
#include "weft/array.h"

namespace weft::matlab {

/// The same bits as another type of the same size.
[[nodiscard]] Array reinterpreted(const Array& a, DType type);
/// add, sub, mul or div, giving an integer `type`. Each operand has that type, or is f64.
[[nodiscard]] Array saturating(ir::Op op, const Array& a, const Array& b, DType type);
/// Likewise for a power.
[[nodiscard]] Array integer_power(const Array& a, const Array& b, DType type);
/// eq, ne, lt or le by value, where one operand is a 64-bit integer and the other f64.
[[nodiscard]] Array compare_wide(ir::Op op, const Array& a, const Array& b);

}  // namespace weft::matlab
