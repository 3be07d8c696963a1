#include "ops/bracket.h"

namespace weft::detail {

Bracket find_bracket(const Input& knots, const Term& point,
                     const std::function<Term(const Term&)>& has_passed) {
  const Term last = knots.count() - 1;
  const Term last_pair = maximum(last - 1, 0);
  const auto by_bisection = [&] {
    const Term k = bisect(1, last, [&](const Term& j) { return has_passed(knots[j]); }) - 1;
    return Bracket{k, knots[k], knots[minimum(k + 1, last)]};
  };
  const Term origin = knots[0];
  const DType type = origin.type();
  if (!is_float(type)) return by_bisection();

  // The guess is the nearest knot, not the one below, so that rounding cannot mislead a point on a knot.
  const Term place = (point.to(type) - origin) * (last.to(type) / (knots[last] - origin));
  const Term nearest = minimum(maximum((place + 0.5).to(i64), 0), last);
  const Term near = knots[nearest];
  const Term near_is_left = nearest == 0 || (nearest < last && has_passed(near));
  const Term other = select(near_is_left, minimum(nearest + 1, last), nearest - 1);
  const Term far = knots[other];

  const Mutable k(minimum(nearest, other));
  const Mutable left(select(near_is_left, near, far));
  const Mutable right(select(near_is_left, far, near));
  const Term far_passed = has_passed(far);
  const Term found = select(near_is_left, k.get() == last_pair || !far_passed, k.get() == 0 || far_passed);
  only_if(!found, [&] {
    const Bracket searched = by_bisection();
    k.set(searched.k);
    left.set(searched.left);
    right.set(searched.right);
  });
  return {k.get(), left.get(), right.get()};
}

}  // namespace weft::detail
