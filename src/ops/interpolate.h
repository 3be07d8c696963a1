// Interpolation. Operands are floating. Where their precisions differ, each step is in single only if one of
// its own operands is, so that knots and points in double are subtracted in double. With OnKnots::value, the
// knots and points of an axis may also be integers of one 64-bit type, which are subtracted exactly.
#pragma once
#include "array/node.h"
#include "weft/signal.h"

namespace weft::detail {

using weft::Interpolation;

/// Whether a point on a knot takes the knot's value, or as in Octave that of the piece's formula, which is
/// NaN if a neighbour is. On a grid, `formula` also finds the nearest knot as Octave does, by distances.
enum class OnKnots : std::uint8_t { value, formula };

/// Interpolates each column of `y`, given at two or more ascending real knots, at the points `at`; beyond
/// the knots the outermost piece goes on. The result has a row for each point.
[[nodiscard]] Array interpolate(const Array& knots, const Array& y, const Array& at, Interpolation method,
                                OnKnots on_knots);
/// The same on a grid, at points whose two coordinates have one shape, which is the result's.
[[nodiscard]] Array interpolate_grid(const Array& row_knots, const Array& column_knots, const Array& z,
                                     const Array& at_row, const Array& at_column, Interpolation method,
                                     OnKnots on_knots);

/// Whether each point lies from the first of the ascending knots to the last, or outside them. NaN does
/// neither.
[[nodiscard]] Array is_within(const Array& knots, const Array& points);
[[nodiscard]] Array is_beyond(const Array& knots, const Array& points);

}  // namespace weft::detail
