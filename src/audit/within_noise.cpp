// Decides whether differences that are within the noise really are rounding.
//
// They may still be a bug. Noise flips `x / 255 > 0.2` at x = 51, but so does writing `>=` by mistake. And
// the tolerance of a long sum in single precision can be as large as the effect of dividing by n in place of
// n - 1. So the differences must also behave like rounding in ways that such bugs do not.
#include <algorithm>
#include <cmath>
#include <limits>

#include "audit/difference_sample.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::auditing {
namespace {

/// Sizes of a difference, relative to the value. A large one gets little margin over the noise. A gross one
/// is never called rounding, and neither are coarse ones if most elements have them.
constexpr double large_share = 1e-4;
constexpr double coarse_share = 1e-3;
constexpr double gross_share = 0.1;

Order order_for(const Subject& subject) { return subject.profile.uses_single ? Order::usual : Order::worst; }

/// Of the elements in the mask `suspects`, those that noise of `ulps` never moves as far as `far`.
Array unmoved_by_noise(const Comparison& c, Array suspects, double ulps, const Array& far) {
  constexpr int most_runs = 24;
  std::int64_t left = count_true(suspects = eval(suspects));
  // A value that is clamped on one side moves only for noise of one sign, so some runs come in opposite
  // pairs.
  for (int run = 0, stalled = 0; run < most_runs && left > 0 && stalled < 6; ++run) {
    const auto values = c.subject.run({.method = run % 3 == 0 ? Method::perturb : Method::perturb_inputs,
                                       .ulps = ulps,
                                       .mirrored = run % 3 == 2,
                                       .order = order_for(c.subject)});
    if (values) suspects = eval(suspects && finite_or_zero(distance(*values, c.subject.plain)) < far);
    const std::int64_t before = std::exchange(left, count_true(suspects));
    stalled = left < before ? 0 : stalled + 1;
  }
  return suspects;
}

/// Where noise flips a branch, the samples fall into tight groups that lie far apart, and cannot explain a
/// result that is in none of the groups. For such elements this gives the distance between the groups, and
/// otherwise 0.
Array span_of_branches(const Comparison& c) {
  Array least = std::numeric_limits<double>::infinity();
  Array most = 0.0;
  Array nearest = c.gap;
  std::vector<Array> earlier{c.subject.plain};
  for (const Sample& sample : c.noise.samples) {
    for (const Array& values : earlier) {
      const Array apart = distance(sample.values, values);
      least = select(apart > 0, minimum(least, apart), least);
      most = maximum(most, finite_or_zero(apart));
    }
    nearest = minimum(nearest, distance(sample.values, c.other));
    earlier.push_back(sample.values);
  }
  return select(most > least * 1e7 && nearest > least * 1e5, most, 0);
}

/// The differences that could come from a discontinuity, such as a threshold. That is all but those of a few
/// ulps, and any that changes a whole number.
Array may_be_jumps(const Comparison& c) {
  const Subject& subject = c.subject;
  const Array size = finite_or_zero(subject.magnitude);
  // The geometric mean, since the arithmetic one would let a few huge elements excuse all the others.
  const double typical = std::exp(sum(select(size > 0, log(size), 0)).item<double>() /
                                  std::max(static_cast<double>(count_true(size > 0)), 1.0));
  const auto is_count = [&](const Array& x) {
    return real(x) == floor(real(x)) && abs(x) < 1 / subject.epsilon;
  };
  return c.gap > maximum(size, std::min(typical, max(size).item<double>())) * (64 * subject.epsilon) ||
         (c.gap >= 1 && is_count(subject.plain) && is_count(c.other));
}

/// The differences that one term too many or too few in the longest sum would make, and rounding would not.
Array like_one_term(const Comparison& c, const Array& scale) {
  const Array terms = c.gap / scale * static_cast<double>(c.subject.profile.longest_sum);
  Array alike = eval(terms > 0.25 && terms < 4 && c.gap > c.noise.size * 8);
  // If the terms cancel, one term is far more than that share of the sum. Noise in the inputs reveals this.
  for (int run = 0; run < 3 && 2 * count_true(alike) >= alike.numel(); ++run) {
    const auto values =
        c.subject.run({.method = Method::perturb_inputs, .ulps = input_ulps, .order = Order::usual});
    if (values) alike = eval(alike && distance(*values, c.subject.plain) < c.gap * 16);
  }
  return alike;
}

/// Whether the differences mostly have one sign, or the sign of the values, far more than noise does.
bool is_biased(const Comparison& c, const Array& differing, const Array& allowed) {
  const DifferenceSample sampled(c, differing);
  if (!sampled.shows_patterns()) return false;
  const Numbers units = sampled.read(allowed);
  for (const Numbers& pattern : {sampled.values, Numbers(units.size(), 1)}) {
    const double agreement = std::abs(sign_agreement(sampled.differences, pattern));
    if (agreement < std::max(0.5, 4.5 / std::sqrt(sampled.size()))) continue;
    const auto lean_of = [&](const Array& result) {
      const Numbers apart = sampled.differences_of(result);
      double total = 0;
      for (std::size_t k = 0; k < apart.size(); ++k) total += apart[k] / std::copysign(units[k], pattern[k]);
      return std::abs(total);
    };
    const double lean = lean_of(c.other);
    bool explained = std::ranges::any_of(c.noise.samples, [&](const Sample& sample) {
      return lean <= 16 * sample.weight() * lean_of(sample.values);
    });
    for (int run = 0; run < 4 && !explained; ++run) {
      const auto values = c.subject.run(
          {.method = Method::perturb_inputs, .ulps = input_ulps, .order = order_for(c.subject)});
      explained = values && lean <= lean_of(*values) * 4 / input_ulps;
    }
    if (!explained) return true;
  }
  return false;
}

}  // namespace

void judge_within_noise(const Comparison& c, Judgement& judgement) {
  Subject& subject = c.subject;
  if (!is_float(part_type(subject.value.dtype()))) return judgement.conclude(Finding::jump, c.gap > 0);
  const Array scale = subject.scale();
  const auto mostly = [&](const Array& mask) { return 2 * count_true(mask) >= c.gap.numel(); };

  // Records a finding, unless it covers at most `by_chance` elements. Elements that a left-to-right sum
  // reproduces do not count: they are rounding, however large or one-sided. That run is made only if needed.
  std::optional<Array> unlike_loop;
  const auto is_inconclusive = [&](Finding finding, const Array& elements, std::int64_t by_chance = 0) {
    if (count_true(elements) <= by_chance) return false;
    if (!unlike_loop) {
      const auto values =
          subject.profile.longest_sum > 0 ? subject.run({.order = Order::left_to_right}) : std::nullopt;
      const Array near = select(c.gap > scale * large_share, c.gap / 16, subject.magnitude * subject.epsilon);
      unlike_loop =
          eval(distance(values.value_or(subject.plain), c.other) > near || c.gap > scale * gross_share);
    }
    judgement.conclude(finding, elements && *unlike_loop);
    return judgement.count > by_chance;
  };

  // The effect of rounding grows with the noise. A jump does not.
  const Array suspects = eval(may_be_jumps(c));
  const double largest_ulps = subject.profile.uses_single ? 0x1p12 : 0x1p18;
  const Array far = eval(maximum(c.gap * 64, span_of_branches(c) * 16));
  if (is_inconclusive(Finding::jump, unmoved_by_noise(c, suspects, largest_ulps, far))) return;
  const Array large = eval(c.gap > scale * large_share);
  const bool is_coarse = mostly(c.gap > subject.magnitude * coarse_share) && count_true(large) > 0;
  if (is_inconclusive(Finding::large_noise, is_coarse ? large : c.gap > scale * gross_share) ||
      is_inconclusive(Finding::large_noise,
                      unmoved_by_noise(c, large, strongest_ulps, c.gap * (strongest_ulps / 2)),
                      count_true(large) / 50)) {
    return;
  }

  const Array differing = eval(c.gap > subject.magnitude * (4 * subject.epsilon));
  if (mostly(differing)) {
    if (is_inconclusive(Finding::one_term, like_one_term(c, scale), (c.gap.numel() - 1) / 2)) return;
    if (is_biased(c, differing, judgement.allowed) &&
        is_inconclusive(Finding::bias, differing, c.gap.numel() / 4))
      return;
  }
  judgement.finding = Finding::rounding;
}

}  // namespace weft::auditing
