// Keeps a floating sum or product in range when its terms are combined out of order.
//
// From left to right, the product of 0, 1, 2, ... 400 is 0. In blocks, a later block overflows to Inf, and 0
// times Inf is NaN. So wherever a partial result may have left the range, the terms are taken again from left
// to right. That serial loop can stop once its total is absorbing (0, Inf or NaN), because from then on only
// the signs, zeros, infinities and NaNs among the terms matter, and those can be combined in parallel.
#pragma once
#include "ops/term.h"

namespace weft::detail {

/// A Combine that `scan` and `combine_all` recognise, and so can keep in range. `op` is add or mul.
struct Arithmetic {
  ir::Op op;

  [[nodiscard]] Term operator()(const Term& a, const Term& b) const;

  /// Whether no finite term, or for a product no finite term but 0, changes the size of this total.
  [[nodiscard]] Term absorbs(const Term& total) const;
  /// The part of a term that can change an absorbing total: Inf and NaN, and for a product 0 and the sign.
  /// These combine exactly, in any order.
  [[nodiscard]] Term special_part(const Term& x) const;
  /// Whether partial results whose `max_norm` is from `least` to `most` neither overflow nor underflow, alone
  /// or combined with `carry`.
  [[nodiscard]] Term stays_in_range(const Term& carry, const Term& least, const Term& most) const;
};

/// As `only_if`, for a repair that is seldom needed. See ir/rare.h.
void rarely_if(const Term& condition, const std::function<void()>& body);

/// The larger magnitude of the real and imaginary parts, which is within a factor of 2 of the modulus.
[[nodiscard]] Term max_norm(const Term& x);
/// The size up to which no `count` terms of this type can overflow in any order.
[[nodiscard]] Term safe_summand(DType type, const Term& count);
/// Whether the real or imaginary part is finite, but larger than `safe`.
[[nodiscard]] Term is_unsafe_summand(const Term& x, const Term& safe);
/// Evaluates a whole floating array, and tests it. A small one is tested on the host, with no kernel.
[[nodiscard]] bool all_finite(const Array& a);
/// The least normal number, and the greatest number, of a floating type.
[[nodiscard]] double least_of(DType type);
[[nodiscard]] double greatest_of(DType type);

}  // namespace weft::detail
