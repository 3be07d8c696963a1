// Indexing and indexed assignment. A front end applies its language's rules to each subscript, and turns it
// into a Pick. In `a(3, 2:2:8)`, MATLAB's front end makes Pick::one(2) and Pick::span(1, 4, 2).
#pragma once
#include <optional>
#include <vector>

#include "array/lowering.h"
#include "array/variable.h"

namespace weft::detail {

/// The positions taken along one axis, counted from 0: first, first + step..., or those in a list.
struct Pick {
  /// The axes that it gives the result: none for one position, one for a span, or the list's.
  Extents shape{};
  Extent first = Extent::fixed(0);
  Extent step = Extent::fixed(1);
  /// Of i64, or null.
  NodePtr list{};
  /// The untraced bool array whose positions the list is, if any.
  NodePtr mask{};
  /// No position occurs twice.
  bool distinct = true;
  /// Its check runs in the traced kernel.
  bool guarded = false;

  [[nodiscard]] static Pick one(const Extent& position) { return {.first = position}; }
  [[nodiscard]] static Pick whole(const Extent& count) { return {.shape = {count}}; }
  /// `count` is not negative, and `step` not 0.
  [[nodiscard]] static Pick span(const Extent& first, const Extent& count, const Extent& step) {
    return {.shape = {count}, .first = first, .step = step};
  }
  [[nodiscard]] static Pick listed(const Array& positions);
  /// The positions where a mask is nonzero.
  [[nodiscard]] static Pick masked(const Array& mask);

  /// Requires its positions to lie in an extent. `report` receives the position and the extent.
  void check(const Extent& extent, const Report& report);
};

/// With one pick, positions are linear; otherwise there is one for each axis. All must be in bounds.
using Picks = SmallVector<Pick, 2>;

[[nodiscard]] Extents shape_of(const Picks& picks);
/// The position in an array of shape `whole` that `index`, in the shape of the picks, refers to.
[[nodiscard]] Index locate(Lowering& out, const Picks& picks, const Extents& whole, Index& index);

/// Outside a trace: the linear position, if the picks name one element that the host knows.
[[nodiscard]] std::optional<std::int64_t> known_position(const Picks& picks, const Extents& whole);

/// Picks as numbers: for each its first position, its step and its count. A list has the step 0.
[[nodiscard]] Numbers numbers_of(const Picks& picks);
[[nodiscard]] inline bool stands_for_list(const Extent& step) { return step.is(0) && step.is_fixed(); }

/// The expression of `take`. Its inputs are the array and then the lists, and its numbers are `numbers_of`
/// the picks.
[[nodiscard]] Expression taking(const NodePtr& node, const Picks& picks);
/// The same for a result that has another shape, with as many elements.
[[nodiscard]] Expression taking_reshaped(const NodePtr& node, const Picks& picks);
/// The elements picked.
[[nodiscard]] NodePtr take(const NodePtr& node, const Picks& picks);
[[nodiscard]] inline Array take(const Array& a, const Picks& picks) { return Array(take(a.node(), picks)); }

/// Writes `value`, which has the target's type and broadcasts to the shape of the picks. It is read before
/// anything is written, and among repeated positions the last wins. Outside a trace the write happens in
/// place if nothing else refers to the target.
void put(NodePtr& target, const Picks& picks, const Array& value);
void put(Variable& target, const Picks& picks, const Array& value);

/// The linear positions of the nonzero elements, in order, as a vector of i64.
[[nodiscard]] Array nonzero_positions(const Array& mask);
/// The first or last of them, found without listing the others. It is out of bounds if there is none.
[[nodiscard]] Array outermost_nonzero(const Array& mask, bool last);

}  // namespace weft::detail
