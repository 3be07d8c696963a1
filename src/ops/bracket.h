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

/// Whether a point lies beyond a knot. It holds for some of the first knots, and for none after those.
using HasPassed = std::function<Term(const Term& knot)>;

// On an evenly spaced grid these take two loads. On any other they bisect, and the answer is the same.

/// Of two or more knots, the last that the point has passed and its successor, or else the nearest pair.
[[nodiscard]] Bracket find_bracket(const Input& knots, const Term& point, const HasPassed& has_passed);
/// How many of any number of floating knots the point has passed.
[[nodiscard]] Term count_passed(const Input& knots, const Term& point, const HasPassed& has_passed);

}  // namespace weft::detail
