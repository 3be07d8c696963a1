// Finding where a point lies among ascending knots.
#pragma once
#include "ops/generate.h"

namespace weft::detail {

/// Knots number k and k + 1.
struct Bracket {
  Term k;
  Term left;
  Term right;
};

/// `has_passed(knot)` holds for some of the first knots, and says that `point` lies beyond them. Returns the
/// last such knot and its successor, or else the nearest pair. A lone knot is paired with itself.
///
/// On an evenly spaced grid this takes two loads. On any other it bisects, and the answer is the same.
[[nodiscard]] Bracket find_bracket(const Input& knots, const Term& point,
                                   const std::function<Term(const Term& knot)>& has_passed);

}  // namespace weft::detail
