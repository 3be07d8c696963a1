#include "ops/bracket.h"

#include "ops/reorder.h"

namespace weft::detail {
namespace {

/// Whether guessing is likely to pay, judged by the ends and the middle. It is the same for every point.
Term looks_regular(const Input& knots) {
  // Bisection of fewer takes no more loads than a guess.
  constexpr int fewest = 5;
  const Term last = knots.count() - 1;
  const Mutable regular(Term().in(last.out(), boolean));
  only_if(last >= fewest - 1, [&] {
    const Term origin = knots[0];
    const Term step = (knots[last] - origin) / last.to(origin.type());
    const Term middle = last >> 1;
    regular.set(abs(knots[middle] - origin - step * middle.to(origin.type())) < step * 0.5);
  });
  return regular.get();
}

/// Emits a guess, which goes to `take` and stands if the knots confirm it, and `search` for the other cases.
void guess_or_search(const Input& knots, const Term& point, const HasPassed& has_passed,
                     const std::function<void(const Bracket&)>& take, const std::function<void()>& search) {
  ir::Builder& out = point.out();
  out.begin_if(looks_regular(knots).value());
  // The guess is the nearest knot, not the one below, so that rounding cannot mislead a point on a knot.
  const Term last = knots.count() - 1;
  const Term origin = knots[0];
  const Term place = (point.to(origin.type()) - origin) * (last.to(origin.type()) / (knots[last] - origin));
  const Term nearest = minimum(maximum((place + 0.5).to(i64), 0), last);
  const Term near = knots[nearest];
  const Term near_is_left = nearest == 0 || (nearest < last && has_passed(near));
  const Term k = nearest - (!near_is_left).to(i64);
  const Term far = knots[k + near_is_left.to(i64)];
  take({k, select(near_is_left, near, far), select(near_is_left, far, near)});
  const Term far_passed = has_passed(far);
  rarely_if(select(near_is_left, far_passed && k < last - 1, !far_passed && k > 0), search);
  // A copy of its own, in which all lanes are known to take part.
  out.begin_else();
  search();
  out.end();
}

}  // namespace

Bracket find_bracket(const Input& knots, const Term& point, const HasPassed& has_passed) {
  const Term last = knots.count() - 1;
  const Mutable k(last);
  const Mutable left(knots[0]);
  const Mutable right(left.get());
  const auto take = [&](const Bracket& found) {
    k.set(found.k);
    left.set(found.left);
    right.set(found.right);
  };
  const auto search = [&] {
    const Term next = bisect(1, last, [&](const Term& j) { return has_passed(knots[j]); });
    take({next - 1, knots[next - 1], knots[next]});
  };
  is_float(left.get().type()) ? guess_or_search(knots, point, has_passed, take, search) : search();
  return {k.get(), left.get(), right.get()};
}

Term count_passed(const Input& knots, const Term& point, const HasPassed& has_passed) {
  const Mutable count(knots.count());
  guess_or_search(
      knots, point, has_passed,
      [&](const Bracket& found) {
        count.set(found.k + has_passed(found.left).to(i64) + has_passed(found.right).to(i64));
      },
      [&] { count.set(bisect(0, knots.count(), [&](const Term& k) { return has_passed(knots[k]); })); });
  return count.get();
}

}  // namespace weft::detail
