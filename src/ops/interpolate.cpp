#include "ops/interpolate.h"

#include "ops/generate.h"

namespace weft::detail {
namespace {

/// The interval of knots that holds a point, or the outermost one.
struct Piece {
  Piece(const Input& knots, const Term& point)
      : x(point),
        k(bisect(1, knots.count() - 1, [&](const Term& j) { return knots[j] <= point; }) - 1),
        left(knots[k]),
        right(knots[k + 1]) {}

  /// The knot whose value a method other than linear takes.
  [[nodiscard]] Term chosen(Interpolation method) const {
    if (method == Interpolation::nearest) return k + (x >= (left + right) / 2).to(i64);
    return k + (method == Interpolation::previous ? x >= right : x > left).to(i64);
  }

  /// On the line between the values at the two knots, but on a knot its own, whatever the other is.
  [[nodiscard]] Term blend(const Term& a, const Term& b) const {
    return select(x == left, a, select(x == right, b, on_line(a, b)));
  }

  [[nodiscard]] Term on_line(const Term& a, const Term& b) const {
    return (b - a) / (right - left) * (x - left) + a;
  }

  Term x;
  Term k;
  Term left;
  Term right;
};

}  // namespace

Array interpolate(const Array& knots, const Array& y, const Array& at, Interpolation method,
                  OnKnots on_knots) {
  return generate(y.dtype(), {count_of(at), length_of(y, 1)}, {knots, y, at}, loop_work,
                  [=](const Place& place, const Inputs& in) {
                    const Piece piece(in[0], in[2][place.axis(0)]);
                    const auto value = [&](const Term& k) { return in[1].at({k, place.axis(1)}); };
                    if (method != Interpolation::linear) return value(piece.chosen(method));
                    const Term start = value(piece.k);
                    const Term end = value(piece.k + 1);
                    return on_knots == OnKnots::value ? piece.blend(start, end) : piece.on_line(start, end);
                  });
}

Array interpolate_grid(const Array& row_knots, const Array& column_knots, const Array& z, const Array& at_row,
                       const Array& at_column, Interpolation method, OnKnots on_knots) {
  return generate(z.dtype(), extents_of(at_row), {row_knots, column_knots, z, at_row, at_column}, loop_work,
                  [=](const Place& place, const Inputs& in) {
                    const Piece i(in[0], in[3].at(place.axes()));
                    const Piece j(in[1], in[4].at(place.axes()));
                    if (method != Interpolation::linear)
                      return in[2].at({i.chosen(method), j.chosen(method)});
                    if (on_knots == OnKnots::value) {
                      const auto column = [&](const Term& k) {
                        return i.blend(in[2].at({i.k, k}), in[2].at({i.k + 1, k}));
                      };
                      const Term start = column(j.k);
                      return j.blend(start, column(j.k + 1));
                    }
                    const Term down = (i.x - i.left) / (i.right - i.left);
                    const Term across = (j.x - j.left) / (j.right - j.left);
                    const Term a = in[2].at({i.k, j.k});
                    const Term b = in[2].at({i.k, j.k + 1}) - a;
                    const Term c = in[2].at({i.k + 1, j.k}) - a;
                    const Term d = in[2].at({i.k + 1, j.k + 1}) - a - b - c;
                    return a + b * across + c * down + d * across * down;
                  });
}

}  // namespace weft::detail
