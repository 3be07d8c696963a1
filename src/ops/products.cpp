#include "ops/products.h"

#include "ops/generate.h"
#include "ops/rearrange.h"
#include "weft/elementwise.h"
#include "weft/shape.h"

namespace weft::detail {

using ir::Op;

Array kronecker_product(const Array& a, const Array& b) {
  return repeat_each(a, extents_of(b)) * tile(b, extents_of(a));
}

Array cross_product(const Array& a, const Array& b, std::size_t axis, const BinaryRule& apply) {
  const auto coordinate = [axis](const Array& v, int k) {
    return slice(v, axis, Extent::fixed(k % 3), Extent::fixed(1));
  };
  std::vector<Operand> coordinates;
  for (int k = 1; k <= 3; ++k) {
    const Array forward = apply(Op::mul, coordinate(a, k), coordinate(b, k + 1));
    const Array backward = apply(Op::mul, coordinate(a, k + 1), coordinate(b, k));
    coordinates.emplace_back(apply(Op::sub, forward, backward));
  }
  return concatenate(coordinates, static_cast<int>(axis));
}

}  // namespace weft::detail
