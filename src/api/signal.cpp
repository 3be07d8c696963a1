// The C++ API's interpolation, convolution and filters.
#include <limits>

#include "api/arguments.h"
#include "array/evaluate.h"
#include "array/promote.h"
#include "ops/filter.h"
#include "ops/generate.h"
#include "ops/interpolate.h"
#include "ops/rearrange.h"
#include "ops/sort.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft {

using namespace detail;

namespace {

/// Converts the knots, or the points, to the type that they share with the `other`. Even f64 would round
/// 64-bit integers such as nanoseconds. So these stay integers if the others are integers too, and must
/// otherwise convert exactly.
Array coordinates(const Operand& own, const Operand& other, DType type) {
  check_real(own.array());
  const DType a = own.node()->type;
  const DType b = other.node()->type;
  const auto is_long = [](DType t) { return t == i64 || t == u64; };
  if (is_integer(a) && is_integer(b) && (is_long(a) || is_long(b))) {
    const DType shared = a == u64 || b == u64 ? u64 : i64;
    if (shared == i64 || (is_unsigned(a) && is_unsigned(b))) return convert(own.array(), shared);
  }
  const Array rounded = promoted(own, part_type(type));
  if (is_long(a)) {
    require(map_terms(boolean, arithmetic_work, same_value, own.array(), rounded), {},
            complaint(Code::invalid_argument,
                      "f64 cannot hold an integer coordinate; cast the knots and the points to one type"));
  }
  return rounded;
}

Array knots_for(const Operand& x, const Operand& at, DType type, const Extent& count) {
  const Array knots = sequence(coordinates(x, at, type));
  require_equal(count_of(knots), count, "there are {} knots for {} values");
  check_rising(knots, "knots");
  return knots;
}

/// The type to work in. Integer coordinates beside f32 values, such as timestamps, would not fit f32.
DType working_type(DType result, const Operand& knots, const Operand& points) {
  const DType type = lossless_type(knots, points);
  return promote(result, kind_of(type) < Kind::real ? f64 : type);
}

Array nan_unless(const Array& condition, const Array& values) {
  return select(condition, values, constant(std::numeric_limits<double>::quiet_NaN(), values.dtype()));
}

}  // namespace

Array interp1(const Operand& x, const Operand& y, const Operand& at, Interpolation method) {
  const ApiCall call("interp1", {x, y, at});
  const DType result = float_type({x, y, at});
  const DType type = working_type(result, x, at);
  const Extents& given = y.node()->shape;
  if (given.empty() || given.size() > 2)
    reject(Code::size_mismatch, "the values have shape {}, but must be a vector or a matrix",
           describe(given));
  const Array knots = knots_for(x, at, type, given[0]);
  const Array points = coordinates(at, x, type);
  const Array columns = with_shape(promoted_parts(y, type), {given[0], extent_of(given, 1)});
  Extents shape = at.node()->shape;
  if (given.size() == 2) shape.push_back(given[1]);
  return nan_unless(
      is_within(knots, points),
      with_shape(convert(interpolate(knots, columns, sequence(points), method, OnKnots::value), result),
                 shape));
}

Array interp2(const Operand& x, const Operand& y, const Operand& z, const Operand& at_x, const Operand& at_y,
              Interpolation method) {
  const ApiCall call("interp2", {x, y, z, at_x, at_y});
  const DType result = float_type({x, y, z, at_x, at_y});
  const DType type = working_type(working_type(result, x, at_x), y, at_y);
  const Extents& given = z.node()->shape;
  if (given.size() != 2)
    reject(Code::size_mismatch, "the values have shape {}, but must be a matrix", describe(given));
  const Array rows = knots_for(x, at_x, type, given[0]);
  const Array columns = knots_for(y, at_y, type, given[1]);
  const Extents shape = broadcast_shape(at_x.node()->shape, at_y.node()->shape);
  const Array p = expand(coordinates(at_x, x, type), shape);
  const Array q = expand(coordinates(at_y, y, type), shape);
  return nan_unless(
      is_within(rows, p) && is_within(columns, q),
      convert(interpolate_grid(rows, columns, promoted_parts(z, type), p, q, method, OnKnots::value),
              result));
}

Array convolve(const Operand& a, const Operand& kernel, Convolution part) {
  const ApiCall call("convolve", {a, kernel});
  const DType type = float_type({a, kernel});
  require_of_sizes(numel(kernel) > 0, {}, complaint(Code::invalid_argument, "the kernel is empty"));
  return convolution(promoted_parts(a, type), promoted_parts(kernel, type), part);
}

Array filter(const Operand& b, const Operand& a, const Operand& x, int axis) {
  const ApiCall call("filter", {x, b, a});
  const DType type = float_type({b, a, x});
  require_of_sizes(numel(a) > 0 && numel(b) > 0, {},
                   complaint(Code::invalid_argument, "both sets of coefficients need an element"));
  const Array leading = sequence(promoted(a, type))(0);
  require(leading != 0, {},
          complaint(Code::invalid_argument, "the denominator's first coefficient cannot be 0"));
  const Extent order = larger(count_of(a.array()), count_of(b.array()));
  const std::size_t along = checked_axis(axis);
  const Extents shape = resized(x.node()->shape, along, length_of(x.array(), along));
  const Array at_rest = expand(constant(0, type), {order - Extent::fixed(1), Line::count(shape, along)});
  const Filtered result = detail::filter(promoted(b, type), promoted(a, type),
                                         with_shape(promoted(x, type), shape), at_rest, along);
  return with_shape(result.y, x.node()->shape);
}

}  // namespace weft
