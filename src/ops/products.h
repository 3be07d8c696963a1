// Products of arrays other than the matrix product.
#pragma once
#include "ops/arithmetic.h"

namespace weft::detail {

/// A block for each element of `a`, which holds that element times `b`. Both have one type and any rank.
[[nodiscard]] Array kronecker_product(const Array& a, const Array& b);

/// The cross products of the vectors along an axis, on which both arrays have 3 elements.
[[nodiscard]] Array cross_product(const Array& a, const Array& b, std::size_t axis,
                                  const BinaryRule& apply = plain_arithmetic);

}  // namespace weft::detail
