// Interpolation, polynomials, convolution and filters. Operands have one floating precision.
// Where whole arrays would leave a few lanes of a GPU with a long serial loop, these throw Code::unsupported.
#pragma once
#include "array/node.h"
#include "weft/signal.h"

namespace weft::detail {

using weft::Interpolation;

/// Whether a point on a knot takes the knot's value, or as in Octave that of the piece's formula, which is
/// NaN if a neighbour is.
enum class OnKnots : std::uint8_t { value, formula };

/// Interpolates each column of `y`, given at two or more ascending real knots, at the points `at`; beyond
/// the knots the outermost piece goes on. The result has a row for each point.
[[nodiscard]] Array interpolate(const Array& knots, const Array& y, const Array& at, Interpolation method,
                                OnKnots on_knots);
/// The same on a grid, at points whose two coordinates have one shape, which is the result's.
[[nodiscard]] Array interpolate_grid(const Array& row_knots, const Array& column_knots, const Array& z,
                                     const Array& at_row, const Array& at_column, Interpolation method,
                                     OnKnots on_knots);

/// Horner's rule, with the leading coefficient first.
[[nodiscard]] Array polyval(const Array& coefficients, const Array& x);

/// The block of the full convolution that starts at `first` and has `shape`, whose rank covers both arrays.
[[nodiscard]] Array convolve(const Array& a, const Array& kernel, const Extents& first, const Extents& shape);

struct Filtered {
  Array y;
  Array state;
};
/// The filter b / a along an axis, in transposed direct form II. All have one type. `b` and `a` are vectors
/// of one length n, with a[0] = 1; `state` has n - 1 values for each line. Without `recursive`, the rest of
/// `a` is taken as zero. A recursive filter runs serially along each line.
[[nodiscard]] Filtered filter(const Array& b, const Array& a, const Array& x, const Array& state,
                              std::size_t axis, bool recursive);

}  // namespace weft::detail
