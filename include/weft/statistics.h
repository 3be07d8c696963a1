// Statistics and running totals. Axes are as in reduce.h. Integers are taken as f64, unless stated.
#pragma once
#include "weft/shape.h"

namespace weft {

/// Whether a variance divides by n - 1 or by n.
enum class Estimate : std::uint8_t { sample, population };

/// These overflow only where the result itself is too large.
[[nodiscard]] Array var(const Operand& a, Estimate estimate = Estimate::sample);
[[nodiscard]] Array var(const Operand& a, const Axes& axes, Estimate estimate = Estimate::sample);
[[nodiscard]] Array stdev(const Operand& a, Estimate estimate = Estimate::sample);
[[nodiscard]] Array stdev(const Operand& a, const Axes& axes, Estimate estimate = Estimate::sample);

/// NaN if any element is. The median of nothing is an error.
[[nodiscard]] Array median(const Operand& a);
[[nodiscard]] Array median(const Operand& a, const Axes& axes);

/// The p-norm, without overflow. `p` is positive or infinite, or 0 to count the nonzero elements.
[[nodiscard]] Array vector_norm(const Operand& a, double p = 2);
[[nodiscard]] Array vector_norm(const Operand& a, const Axes& axes, double p = 2);
/// Without this, `vector_norm(a, {1})` would take the axis for `p`.
[[nodiscard]] inline Array vector_norm(const Operand& a, std::initializer_list<int> axes) {
  return vector_norm(a, Axes(axes));
}

/// How many elements lie in each bin between ascending edges, as i64. A bin includes its lower edge, and
/// the last one its upper edge too. Integers and floats compare by value.
[[nodiscard]] Array histogram(const Operand& a, const Operand& edges);

/// Integers and bools accumulate in 64 bits.
[[nodiscard]] Array cumsum(const Operand& a, int axis = 0);
[[nodiscard]] Array cumprod(const Operand& a, int axis = 0);
/// These keep the type, and skip NaN.
[[nodiscard]] Array cummin(const Operand& a, int axis = 0);
[[nodiscard]] Array cummax(const Operand& a, int axis = 0);
/// Each element but the first, minus the one before it. Integers stay integers.
[[nodiscard]] Array diff(const Operand& a, int axis = 0);

}  // namespace weft
