#include "ops/calculus.h"

#include "ops/generate.h"
#include "ops/rearrange.h"

namespace weft::detail {

using ir::Op;

Array differences(const Array& a, std::size_t axis, std::int64_t lag, std::int64_t order,
                  const BinaryRule& apply) {
  NodePtr result = a.node();
  for (std::int64_t step = 0; step < order && !extent_of(result->shape, axis).is(0); ++step) {
    const auto [later, earlier] = neighbours(Array(result), axis, lag);
    result = apply(Op::sub, later, earlier).node();
  }
  return Array(result);
}

Array doubled_trapezoids(const Array& heights, const std::optional<Array>& coordinates, std::size_t axis,
                         const BinaryRule& apply) {
  const auto [right, left] = neighbours(heights, axis);
  Array sides = apply(Op::add, right, left);
  if (!coordinates) return sides;
  const auto [later, earlier] = neighbours(*coordinates, axis);
  return apply(Op::mul, apply(Op::sub, later, earlier), sides);
}

Array slopes(const Array& a, std::size_t axis, const Array& spacing) {
  const auto formula = [=, type = part_type(a.dtype())](const ElementIndex& at, const Inputs& in) {
    std::vector<Term> before = at.axes();
    std::vector<Term> after = before;
    before[axis] = maximum(before[axis] - 1, 0);
    after[axis] = minimum(after[axis] + 1, in[0].extent(axis) - 1);
    const Term span = after[axis] - before[axis];
    const Term even = in[1].count() == 1;
    const Term far = in[1][select(even, 0, after[axis])];
    const Term width =
        select(even, far.to(type) * span.to(type), (far - in[1][select(even, 0, before[axis])]).to(type));
    return select(span == 0, 0, (in[0].at(after) - in[0].at(before)) / width);
  };
  return generate(a.dtype(), extents_of(a), {a, spacing}, 2 * arithmetic_work, formula);
}

}  // namespace weft::detail
