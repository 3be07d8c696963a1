// What keeps a floating sum or product in range when its terms are taken out of order.
//
// A block's own product of 1, 2, ... 400 overflows although a 0 came before it, and 0 times Inf is NaN. So
// where a partial result may have left the range, the terms are taken from left to right after all. That
// walk can stop at a total such as 0 or NaN, on which only the signs, zeros and infinities of later terms
// tell.
#pragma once
#include "ops/term.h"

namespace weft::detail {

/// A Combine that `scan` and `combine_all` recognise, and so can keep in range. `op` is add or mul.
struct Arithmetic {
  ir::Op op;

  [[nodiscard]] Term operator()(const Term& a, const Term& b) const;

  /// Whether no finite term, or for a product no finite term but 0, changes the size of this total.
  [[nodiscard]] Term absorbs(const Term& total) const;
  /// As much of a term as an absorbing total feels. These combine exactly, in any order.
  [[nodiscard]] Term essence(const Term& x) const;
  /// Whether partial results whose `bulk` is from `least` to `most` are sound, alone and joined to `carry`.
  [[nodiscard]] Term has_room(const Term& carry, const Term& least, const Term& most) const;
};

/// As `only_if`, for a repair that is seldom needed. See ir/rare.h.
void rarely_if(const Term& condition, const std::function<void()>& body);

/// The magnitude, within a factor of 2.
[[nodiscard]] Term bulk(const Term& x);
/// Of both parts.
[[nodiscard]] Term is_finite(const Term& x);
/// The size up to which no `count` terms of this type can overflow in any order.
[[nodiscard]] Term safe_summand(DType type, const Term& count);
/// Whether a part of it is finite, but larger than that.
[[nodiscard]] Term is_unsafe_summand(const Term& x, const Term& safe);
/// Of a whole floating array, which is computed now. A few elements need no kernel.
[[nodiscard]] bool all_finite(const Array& a);
/// The least normal number, and the greatest number, of a floating type.
[[nodiscard]] double least_of(DType type);
[[nodiscard]] double greatest_of(DType type);

}  // namespace weft::detail
