// Statistics and running totals. Axes are as in reduce.h. Integers are taken as f64, unless stated.
#pragma once
#include "weft/shape.h"

namespace weft {

/// Whether a variance divides by n - 1 or by n.
enum class Estimate : std::uint8_t { sample, population };

/// They divide by n - 1, or with `Estimate::population` by n. Only a result that is itself too large
/// overflows.
[[nodiscard]] Array var(const Operand& a, Estimate estimate = Estimate::sample);
[[nodiscard]] Array var(const Operand& a, const Axes& axes, Estimate estimate = Estimate::sample);
[[nodiscard]] Array stdev(const Operand& a, Estimate estimate = Estimate::sample);
[[nodiscard]] Array stdev(const Operand& a, const Axes& axes, Estimate estimate = Estimate::sample);

/// NaN if any element is. The median of nothing is an error.
[[nodiscard]] Array median(const Operand& a);
[[nodiscard]] Array median(const Operand& a, const Axes& axes);

/// The p-norm, without overflow. `p` is positive (by default 2) or infinite, or 0 to count the nonzero
/// elements.
[[nodiscard]] Array vector_norm(const Operand& a, double p = 2);
[[nodiscard]] Array vector_norm(const Operand& a, const Axes& axes, double p = 2);
/// Without this, `vector_norm(a, {1})` would take the axis for `p`.
[[nodiscard]] inline Array vector_norm(const Operand& a, std::initializer_list<int> axes) {
  return vector_norm(a, Axes(axes));
}

/// How many elements lie in each bin between ascending edges, as i64. A bin includes its lower edge, and
/// the last one its upper edge too. Integers and floats compare by value.
[[nodiscard]] Array histogram(const Operand& a, const Operand& edges);

/// Running totals. Integers and bools accumulate in 64 bits.
[[nodiscard]] Array cumsum(const Operand& a, int axis = 0);
[[nodiscard]] Array cumprod(const Operand& a, int axis = 0);
/// Running extremes, which keep the type and skip NaN.
[[nodiscard]] Array cummin(const Operand& a, int axis = 0);
[[nodiscard]] Array cummax(const Operand& a, int axis = 0);
/// Each element but the first, minus the one before it. Integers stay integers.
[[nodiscard]] Array diff(const Operand& a, int axis = 0);
/// The slope at each of two or more samples that lie 1 apart: central differences, and one-sided ones at the
/// ends.
[[nodiscard]] Array gradient(const Operand& a, int axis = 0);
/// The integral of `y` by the trapezoidal rule. `x` has a coordinate for each position along the axis, which
/// stays with extent 1.
[[nodiscard]] Array trapezoid(const Operand& y, const Operand& x, int axis = 0);

}  // namespace weft
