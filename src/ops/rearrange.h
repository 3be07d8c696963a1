// Views that move, repeat or zero elements. None allocates.
#pragma once
#include "array/extent.h"

namespace weft::detail {

/// `count` elements along an axis from `first` on, which are in bounds.
[[nodiscard]] Array slice(const Array& a, std::size_t axis, const Extent& first, const Extent& count);
[[nodiscard]] Array flip(const Array& a, std::size_t axis);
/// Moves elements forward along an axis, around its end, by one i64 of any sign.
[[nodiscard]] Array roll(const Array& a, std::size_t axis, const Array& shift);
/// Rotates each matrix on the first two axes anticlockwise, by 0 to 3 quarter turns.
[[nodiscard]] Array rotate_quarters(const Array& a, int quarters);
/// Merges some axes, listed in ascending order, into the first of them, so that an operation along one axis
/// can cover them all. The others are left with extent 1, and those beyond the rank are ignored.
[[nodiscard]] Array merge_axes(const Array& a, const std::vector<std::size_t>& axes);
/// Repeats the whole of `a` along each axis.
[[nodiscard]] Array tile(const Array& a, const Extents& times);
/// Repeats each element along each axis.
[[nodiscard]] Array repeat_each(const Array& a, const Extents& times);
/// For each vector, an array of the grid's shape in which it varies along its own axis.
[[nodiscard]] std::vector<Array> grids(const std::vector<Array>& vectors);

/// An array as another one, with its first two axes swapped or its elements conjugated, or neither.
struct TransposedView {
  Array source;
  bool transposed = false;
  bool conjugated = false;
};
/// Undoes the transposes and conjugations that are still lazy, for operations whose speed depends on how
/// the elements lie in memory.
[[nodiscard]] TransposedView look_through_transposes(const Array& a);

// Diagonal 0 is the main one, and positive ones lie above it.

/// A vector of the elements on a diagonal of a matrix.
[[nodiscard]] Array diagonal(const Array& matrix, const Extent& offset);
/// A matrix of zeros, with a vector that fits, or one value throughout, on a diagonal.
[[nodiscard]] Array diagonal_matrix(const Array& values, const Extent& offset, const Extents& shape);
/// Keeps the elements on and above, or on and below, a diagonal.
[[nodiscard]] Array triangle(const Array& matrix, const Extent& offset, bool upper);

/// The array without its first `lag` elements along an axis, and without its last `lag`.
[[nodiscard]] std::pair<Array, Array> neighbours(const Array& a, std::size_t axis, std::int64_t lag = 1);

/// The linear positions of i64 subscripts, one for each axis of `shape`, which broadcast and are in bounds.
[[nodiscard]] Array ravel_index(const std::vector<Array>& subscripts, const Extents& shape);
/// The inverse: the subscripts of linear positions.
[[nodiscard]] std::vector<Array> unravel_index(const Array& linear, const Extents& shape);

[[nodiscard]] Extent smaller(const Extent& a, const Extent& b);
[[nodiscard]] Extent larger(const Extent& a, const Extent& b);
/// From one single number to another of the same floating type. A lone point is the last.
[[nodiscard]] Array evenly_spaced(const Array& first_end, const Array& last_end, const Extents& shape);

}  // namespace weft::detail
