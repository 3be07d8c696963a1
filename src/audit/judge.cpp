// Compares the differences with the noise.
//
// Three samples estimate one element's noise poorly, and among a million elements some estimates will be far
// too low. A margin wide enough for those would hide bugs. So the margin is modest, and more runs are made
// while elements remain unexplained. Each run explains most of the elements that were merely unlucky, and
// none of those that a bug changed.
#include "audit/judge.h"

#include <limits>

#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::auditing {
namespace {

constexpr double margin = 64;
constexpr double count_margin = 8;
/// What OpenCL allows a math function.
constexpr double least_ulps = 16;
constexpr int usual_input_runs = 6;
constexpr int most_further_samples = 3;
/// The share of a value that the worst order of a long sum in single precision may excuse.
constexpr double most_for_worst_order = 1e-4;

/// For each element, the largest difference that rounding could explain.
class Tolerance {
 public:
  Tolerance(const Subject& subject, const Array& other, const Array& gap)
      : allowed(is_float(part_type(subject.value.dtype()))
                    ? finite_or_zero(subject.magnitude) * (least_ulps * subject.epsilon)
                    : Array(0.0)),
        subject_(&subject),
        other_(other),
        gap_(gap),
        scale_(subject.scale()) {}

  Array allowed;
  std::int64_t unexplained = 0;

  /// Raises the tolerance to the change that a noisy run made, times `weight`.
  void widen(const Array& values, double weight) {
    const Array moved = distance(values, subject_->plain);
    // A whole number changes by a whole step however small the noise is, so its change is not scaled down.
    const auto is_count = [](const Array& x) { return real(x) == floor(real(x)) && abs(real(x)) < 0x1p22; };
    const Array scaled =
        finite_or_zero(moved) * select(is_count(values) && is_count(subject_->plain), count_margin, weight);
    const Array same_branch = moved > 0 && distance(values, other_) <= finite_or_zero(moved) * 1e-3;
    allowed = maximum(allowed, select(same_branch, maximum(gap_, scaled), scaled));
  }

  /// Accepts the other result where it is close to these values. Unlike `widen`, it accepts nothing between
  /// them and the plain result.
  void admit(const Array& values) {
    const Array near = maximum(allowed, finite_or_zero(distance(values, subject_->plain)) / 16);
    allowed = select(distance(values, other_) <= near, maximum(allowed, gap_), allowed);
  }

  /// Raises the tolerance to that of `wider`, but to no more than this share of each value.
  void borrow(const Tolerance& wider, double share) {
    allowed = maximum(allowed, minimum(wider.allowed, finite_or_zero(scale_) * share));
  }

  /// The elements whose noise is about as large as their values. Such noise has saturated, so it bounds
  /// nothing.
  [[nodiscard]] Array is_swamped() const { return allowed > scale_ / 4; }
  [[nodiscard]] Array is_unexplained() const { return gap_ > allowed && !(is_swamped() && isfinite(gap_)); }

  [[nodiscard]] Array is_far() const { return is_unexplained() && gap_ > allowed * margin; }

  void count() {
    allowed = eval(allowed);
    unexplained = count_true(is_unexplained());
  }

  /// Whether the rest are few enough, and near enough to the noise of the others, to be bad luck.
  [[nodiscard]] bool may_be_chance() const {
    if (unexplained == 0 || unexplained > std::max<std::int64_t>(gap_.numel() / 100, 2)) return false;
    return (max(select(is_unexplained(), gap_, 0)) <= 1000 * max(finite_or_zero(allowed))).item<bool>();
  }

 private:
  const Subject* subject_;
  Array other_;
  Array gap_;
  Array scale_;
};

void clear_by_further_runs(Subject& subject, Order order, Tolerance& tolerance) {
  tolerance.count();
  for (int run = 0, stalled = 0; run < 2 * usual_input_runs && tolerance.unexplained > 0; ++run) {
    if (run >= usual_input_runs && !tolerance.may_be_chance()) break;
    const std::int64_t before = tolerance.unexplained;
    // Rounding can explain a large difference only by flipping a branch. If it can, then one of two runs with
    // opposite noise is sure to flip it.
    const bool mirrored = run % 2 == 1 && 2 * count_true(tolerance.is_far()) > before;
    const auto values = subject.run(
        {.method = Method::perturb_inputs, .ulps = input_ulps, .mirrored = mirrored, .order = order});
    if (!values) continue;
    tolerance.widen(*values, input_weight);
    tolerance.count();
    stalled = before > 16 && tolerance.unexplained > before - before / 10 ? stalled + 1 : 0;
    if (stalled == 2) break;
  }
  for (int run = 0; run < most_further_samples && tolerance.may_be_chance(); ++run) {
    const auto sample = draw_sample(subject, strongest_ulps);
    if (!sample) break;
    tolerance.widen(sample->values, sample->weight() * margin);
    tolerance.count();
  }
}

/// Noise of one size moves a given value the same way whatever the seed, so this tries other sizes, which may
/// break a tie the other way.
void look_for_ties(Subject& subject, Tolerance& tolerance) {
  for (const double ulps : {32, 64, 128}) {
    if (count_true(tolerance.is_far()) == 0) return;
    if (const auto sample = draw_sample(subject, ulps))
      tolerance.widen(sample->values, sample->weight() * margin);
    tolerance.count();
  }
}

/// Tries adding each sum from left to right. If its terms are equal, or vary slowly, such a loop has a far
/// larger error than random noise suggests.
void clear_by_plain_loop(Subject& subject, Tolerance& tolerance) {
  if (tolerance.unexplained == 0 || subject.profile.longest_sum == 0) return;
  if (const auto values = subject.run({.order = Order::left_to_right})) tolerance.admit(*values);
  tolerance.count();
}

/// In single precision, the worst order of a long sum explains errors of several percent, and so would hide
/// most bugs. This keeps a little of that tolerance, and beyond it allows only for the orders that programs
/// use.
Tolerance for_usual_orders(Subject& subject, Tolerance tolerance, const Tolerance& worst) {
  tolerance.borrow(worst, most_for_worst_order);
  clear_by_further_runs(subject, Order::usual, tolerance);
  clear_by_plain_loop(subject, tolerance);
  return tolerance;
}

}  // namespace

Verdict Judgement::verdict() const {
  return finding >= Finding::bug             ? Verdict::different
         : finding >= Finding::holds_singles ? Verdict::single
         : finding >= Finding::all_noise     ? Verdict::inconclusive
         : finding == Finding::rounding      ? Verdict::rounding
                                             : Verdict::identical;
}

void Judgement::conclude(Finding found, const Array& elements) {
  finding = found;
  where = eval(elements);
  count = count_true(where);
}

Judgement judge(const Comparison& c) {
  Subject& subject = c.subject;
  Judgement judgement;
  judgement.finding = Finding::all_noise;
  if (c.noise.samples.empty()) return judgement;

  Tolerance tolerance(subject, c.other, c.gap);
  for (const Sample& sample : c.noise.samples) tolerance.widen(sample.values, sample.weight() * margin);
  const Tolerance before_input_noise = tolerance;
  clear_by_further_runs(subject, Order::worst, tolerance);
  look_for_ties(subject, tolerance);
  if (tolerance.may_be_chance()) clear_by_plain_loop(subject, tolerance);
  if (tolerance.unexplained == 0 && subject.profile.long_single_sums) {
    tolerance = for_usual_orders(subject, before_input_noise, tolerance);
    if (tolerance.unexplained > 0) {
      judgement.conclude(Finding::unusual_order, tolerance.is_unexplained());
      return judgement;
    }
  }
  judgement.allowed = tolerance.allowed;

  if (tolerance.unexplained == 0) {
    judgement.vague_count = count_true(tolerance.is_swamped());
    if (2 * judgement.vague_count <= c.gap.numel()) judge_within_noise(c, judgement);
    return judgement;
  }
  // The runs stop once a bug is evident, so a few unlucky elements may remain unexplained too. Leave them
  // out, or they would blur the report of where the bug is.
  const Array far = tolerance.is_far();
  judgement.conclude(Finding::bug,
                     2 * count_true(far) > tolerance.unexplained ? far : tolerance.is_unexplained());
  judge_beyond_noise(c, judgement);
  const bool is_gross = judgement.finding == Finding::bug && !subject.profile.has_noiseless_inputs;
  if (subject.has_unseen_work() && judgement.verdict() != Verdict::single && !is_gross)
    judgement.finding = Finding::unseen_work;
  return judgement;
}

}  // namespace weft::auditing
