// Folding an array along some of its axes, in the order of ir/sum_order.h.
#pragma once
#include <vector>

#include "array/lowering.h"

namespace weft::detail {

/// Which elements of an array meet in each result.
struct Folding {
  /// Folds everything, to rank 0.
  explicit Folding(const Extents& shape);
  /// Folds the marked axes, which stay with extent 1.
  Folding(const Extents& shape, std::vector<bool> folded_axes);
  /// Folds one axis, which may lie beyond the rank.
  Folding(const Extents& shape, std::size_t axis);

  /// Its members as the numbers of an expression, and back, for a formula that is to be replayed.
  [[nodiscard]] Numbers numbers() const;
  [[nodiscard]] static Folding from_numbers(const Expression& expression);

  /// Term number `k` of the result at `at`.
  [[nodiscard]] Scalar term(Lowering& out, const NodePtr& node, std::vector<ir::Value> at, ir::Value k) const;
  /// Whether the folded axes come first, so that the terms of each result are adjacent in memory.
  [[nodiscard]] bool is_leading() const;
  /// Whether it is faster to share each result's terms among lanes and threads (see partials.h) than to give
  /// each result a loop of its own.
  [[nodiscard]] bool is_parallel(const Array& a) const;

  std::vector<bool> folded;
  Extents result;
  /// The array's shape, with 1 for each axis that is kept.
  Extents terms;
  Extent count;
};

/// `combine` is add, mul, min, max, bit_and or bit_or; for complex arrays, add or mul.
[[nodiscard]] Array fold(ir::Op combine, const Array& a, const Folding& folding);
/// Folds all elements, to rank 0.
[[nodiscard]] Array fold_all(ir::Op combine, const Array& a);
/// The position of the first minimum or maximum among each result's terms.
[[nodiscard]] Array fold_position(ir::Op combine, const Array& a, const Folding& folding);

}  // namespace weft::detail
