// Shorthand for the exact operations that checks and index arithmetic are made of.
#pragma once
#include <optional>

#include "array/map.h"
#include "matlab/values/value.h"

namespace weft::matlab {

using detail::constant;
using detail::convert;
using ir::Op;

[[nodiscard]] inline Array exact(Op op, const Array& a) { return detail::map(op, {a}); }
[[nodiscard]] inline Array exact(Op op, const Array& a, const Array& b) { return detail::map(op, {a, b}); }
[[nodiscard]] inline Array exact(Op op, const Array& a, double b) {
  return exact(op, a, constant(b, a.dtype()));
}
[[nodiscard]] inline Array exact(Op op, const Extent& a, const Extent& b) {
  return exact(op, a.array(), b.array());
}
[[nodiscard]] inline Array negation(const Array& a) { return exact(Op::bit_not, a); }
[[nodiscard]] inline Array fixed_truth(bool value) { return constant(value ? 1 : 0, boolean); }

/// The value of a real literal, unless it was read from an array.
[[nodiscard]] std::optional<double> literal_number(const Array& a);
[[nodiscard]] std::optional<bool> literal_truth(const Array& a);

// These drop an operand if the host knows that it cannot matter, so the result may have a smaller shape than
// broadcasting would give.

[[nodiscard]] Array both(const Array& a, const Array& b);
[[nodiscard]] Array either(const Array& a, const Array& b);
[[nodiscard]] Array choose(const Array& condition, const Array& a, const Array& b);
[[nodiscard]] Extent choose(const Array& condition, const Extent& a, const Extent& b);
[[nodiscard]] Array equals(const Extent& a, const Extent& b);
[[nodiscard]] inline Array equals(const Extent& a, int b) { return equals(a, Extent::fixed(b)); }

/// Where real elements are whole numbers or infinite.
[[nodiscard]] Array is_whole(const Array& a);
/// Whether every element of a logical array holds, as a scalar.
[[nodiscard]] Array everywhere(const Array& condition);

}  // namespace weft::matlab
