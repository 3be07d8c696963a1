#include "ops/interpolate.h"

#include <algorithm>

#include "ops/bracket.h"
#include "ops/generate.h"
#include "ops/rearrange.h"
#include "ops/reorder.h"

namespace weft::detail {
namespace {

/// An operation in the lower of two precisions.
Term mixed(ir::Op op, const Term& a, const Term& b) {
  const DType part = part_type(a.type()) == f32 ? f32 : part_type(b.type());
  const auto narrowed = [part](const Term& x) {
    return x.to(is_complex(x.type()) ? complex_type(part) : part);
  };
  return Term::apply(op, {narrowed(a), narrowed(b)});
}

Term plus(const Term& a, const Term& b) { return mixed(ir::Op::add, a, b); }
Term minus(const Term& a, const Term& b) { return mixed(ir::Op::sub, a, b); }
Term mixed_product(const Term& a, const Term& b) { return mixed(ir::Op::mul, a, b); }
Term over(const Term& a, const Term& b) { return mixed(ir::Op::div, a, b); }
Term at_most(const Term& a, const Term& b) { return mixed(ir::Op::le, a, b); }

/// Between integers it is unsigned, so that it cannot overflow, and `to` may not be the smaller.
Term distance(const Term& from, const Term& to) {
  return is_integer(from.type()) ? to.bits(u64) - from.bits(u64) : minus(to, from);
}

/// The first point that is no nearer to `left` than to `right`.
Term midpoint(const Term& left, const Term& right) {
  if (is_integer(left.type())) return right - (distance(left, right) / 2).to(left.type());
  return select(is_finite(left + right), (left + right) / 2, left / 2 + right / 2);
}

DType result_type(Interpolation method, const Array& values, std::initializer_list<Array> coordinates) {
  const bool narrows = method == Interpolation::linear &&
                       std::ranges::any_of(coordinates, [](const Array& a) { return a.dtype() == f32; });
  return !narrows ? values.dtype() : is_complex(values.dtype()) ? c64 : f32;
}

/// The knot whose value a method other than linear takes.
Term chosen_knot(const Input& knots, const Term& x, Interpolation method) {
  const auto has_passed = [&](const Term& knot) {
    return method == Interpolation::next ? mixed(ir::Op::lt, knot, x) : at_most(knot, x);
  };
  const auto [k, left, right] = find_bracket(knots, x, has_passed);
  const Term boundary = method == Interpolation::next       ? left
                        : method == Interpolation::previous ? right
                                                            : midpoint(left, right);
  return k + has_passed(boundary).to(i64);
}

/// The interval of knots that holds a point, or the outermost one.
struct Piece : Bracket {
  Piece(const Input& knots, const Term& point)
      : Bracket(find_bracket(knots, point, [&](const Term& knot) { return at_most(knot, point); })),
        x(point) {}

  [[nodiscard]] Term nearer_knot() const { return k + (minus(x, left) >= minus(right, x)).to(i64); }
  [[nodiscard]] Term fraction() const { return over(minus(x, left), right - left); }

  /// On the line between the values at the two knots, but on a knot its own, whatever the other is.
  [[nodiscard]] Term blend(const Term& a, const Term& b) const {
    const Term between = safely_on_line(a, b);
    const auto is_at = [&](const Term& knot) { return mixed(ir::Op::eq, x, knot); };
    return select(is_at(left), a.to(between.type()), select(is_at(right), b.to(between.type()), between));
  }

  [[nodiscard]] Term on_line(const Term& a, const Term& b) const {
    return plus(mixed_product(over(b - a, right - left), minus(x, left)), a);
  }

  /// As `on_line`, but by weights where the slope overflows or vanishes.
  [[nodiscard]] Term safely_on_line(const Term& a, const Term& b) const {
    const DType type = is_integer(x.type()) ? f64 : x.type();
    const Term width = distance(left, right).to(type);
    const Term gone = distance(left, x).to(type);
    const Term slope = over(b - a, width);
    const Mutable result(plus(mixed_product(slope, gone), a));
    rarely_if(!is_finite(result.get()) || (max_norm(slope) < least_of(slope.type()) && a != b), [&] {
      const Term t = is_integer(x.type()) ? gone / width
                                          : select(is_finite(width), gone / width,
                                                   (x / 2 - left / 2) / (right / 2 - left / 2));
      const Term weighted = plus(mixed_product(a, 1 - t), mixed_product(b, t));
      result.set(select(a == b, a.to(weighted.type()), weighted));
    });
    return result.get();
  }

  Term x;
};

/// Applies `test(first knot, point, last knot)` to each point.
Array test_against_ends(const Array& knots, const Array& points,
                        Term (*test)(const Term&, const Term&, const Term&)) {
  const auto knot = [&](const Extent& k) { return with_shape(slice(knots, 0, k, Extent::fixed(1)), {}); };
  return map_terms(boolean, arithmetic_work, test, knot(Extent::fixed(0)), points,
                   knot(count_of(knots) - Extent::fixed(1)));
}

}  // namespace

Array interpolate(const Array& knots, const Array& y, const Array& at, Interpolation method,
                  OnKnots on_knots) {
  return generate(result_type(method, y, {knots, at}), {count_of(at), length_of(y, 1)}, {knots, y, at},
                  loop_work, [=](const ElementIndex& place, const Inputs& in) {
                    const Term x = in[2][place.axis(0)];
                    const auto value = [&](const Term& k) { return in[1].at({k, place.axis(1)}); };
                    if (method != Interpolation::linear) return value(chosen_knot(in[0], x, method));
                    const Piece piece(in[0], x);
                    const Term start = value(piece.k);
                    const Term end = value(piece.k + 1);
                    return on_knots == OnKnots::value ? piece.blend(start, end) : piece.on_line(start, end);
                  });
}

Array interpolate_grid(const Array& row_knots, const Array& column_knots, const Array& z, const Array& at_row,
                       const Array& at_column, Interpolation method, OnKnots on_knots) {
  const DType type = result_type(method, z, {row_knots, column_knots, at_row, at_column});
  return generate(type, extents_of(at_row), {row_knots, column_knots, z, at_row, at_column}, loop_work,
                  [=](const ElementIndex& place, const Inputs& in) {
                    const Term row = in[3].at(place.axes());
                    const Term column = in[4].at(place.axes());
                    const bool by_distance = method == Interpolation::nearest && on_knots == OnKnots::formula;
                    if (method != Interpolation::linear && !by_distance)
                      return in[2].at({chosen_knot(in[0], row, method), chosen_knot(in[1], column, method)});
                    const Piece i(in[0], row);
                    const Piece j(in[1], column);
                    if (by_distance) return in[2].at({i.nearer_knot(), j.nearer_knot()});
                    if (on_knots == OnKnots::value) {
                      const auto down_column = [&](const Term& k) {
                        return i.blend(in[2].at({i.k, k}), in[2].at({i.k + 1, k}));
                      };
                      const Term start = down_column(j.k);
                      return j.blend(start, down_column(j.k + 1));
                    }
                    const Term down = i.fraction();
                    const Term across = j.fraction();
                    const Term a = in[2].at({i.k, j.k});
                    const Term b = in[2].at({i.k, j.k + 1}) - a;
                    const Term c = in[2].at({i.k + 1, j.k}) - a;
                    const Term d = in[2].at({i.k + 1, j.k + 1}) - a - b - c;
                    return plus(plus(plus(a, mixed_product(b, across)), mixed_product(c, down)),
                                mixed_product(mixed_product(d, across), down));
                  });
}

Array is_within(const Array& knots, const Array& points) {
  return test_against_ends(knots, points, [](const Term& first, const Term& x, const Term& last) {
    return at_most(first, x) && at_most(x, last);
  });
}

Array is_beyond(const Array& knots, const Array& points) {
  return test_against_ends(knots, points, [](const Term& first, const Term& x, const Term& last) {
    return mixed(ir::Op::lt, x, first) || mixed(ir::Op::lt, last, x);
  });
}

}  // namespace weft::detail
