// Three samples estimate one element's noise poorly, and among a million elements some will be far too low.
// A margin wide enough for those would hide bugs. So the margin is modest, and while elements remain
// unexplained more runs are made: each clears most of those that chance left, and none that a bug made.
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

class Allowance {
 public:
  Allowance(const Subject& subject, const Array& other, const Array& gap)
      : allowed(is_float(part_type(subject.value.dtype()))
                    ? finite_or_zero(subject.magnitude) * (least_ulps * subject.epsilon)
                    : Array(0.0)),
        subject_(&subject),
        other_(other),
        gap_(gap),
        scale_(subject.scale()) {}

  Array allowed;
  std::int64_t unexplained = 0;

  /// Allows what another run has shown to be possible.
  void widen(const Array& values, double weight) {
    const Array moved = distance(values, subject_->plain);
    // A count that changes does so in full, however slight the noise.
    const auto is_count = [](const Array& x) { return real(x) == floor(real(x)) && abs(real(x)) < 0x1p22; };
    const Array scaled =
        finite_or_zero(moved) * select(is_count(values) && is_count(subject_->plain), count_margin, weight);
    const Array same_branch = moved > 0 && distance(values, other_) <= finite_or_zero(moved) * 1e-3;
    allowed = maximum(allowed, select(same_branch, maximum(gap_, scaled), scaled));
  }

  /// Allows the other result where it is close to these values, and nothing on the way to them.
  void admit(const Array& values) {
    const Array near = maximum(allowed, finite_or_zero(distance(values, subject_->plain)) / 16);
    allowed = select(distance(values, other_) <= near, maximum(allowed, gap_), allowed);
  }

  /// Allows what `wider` does, up to this share of each value.
  void borrow(const Allowance& wider, double share) {
    allowed = maximum(allowed, minimum(wider.allowed, finite_or_zero(scale_) * share));
  }

  /// Noise that is as large as the values has stopped growing, so it bounds nothing.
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

void clear_by_further_runs(Subject& subject, Order order, Allowance& allowance) {
  allowance.count();
  for (int run = 0, stalled = 0; run < 2 * usual_input_runs && allowance.unexplained > 0; ++run) {
    if (run >= usual_input_runs && !allowance.may_be_chance()) break;
    const std::int64_t before = allowance.unexplained;
    // What is far off can only be a branch that flips, and one of two opposite runs is sure to flip it.
    const bool mirrored = run % 2 == 1 && 2 * count_true(allowance.is_far()) > before;
    const auto values = subject.run(
        {.method = Method::shake_inputs, .ulps = input_ulps, .mirrored = mirrored, .order = order});
    if (!values) continue;
    allowance.widen(*values, input_weight);
    allowance.count();
    stalled = before > 16 && allowance.unexplained > before - before / 10 ? stalled + 1 : 0;
    if (stalled == 2) break;
  }
  for (int run = 0; run < most_further_samples && allowance.may_be_chance(); ++run) {
    const auto sample = draw_sample(subject, strongest_ulps);
    if (!sample) break;
    allowance.widen(sample->values, sample->weight() * margin);
    allowance.count();
  }
}

/// Noise of one size moves a given value the same way whatever the seed. So other sizes may flip other ties.
void look_for_ties(Subject& subject, Allowance& allowance) {
  for (const double ulps : {32, 64, 128}) {
    if (count_true(allowance.is_far()) == 0) return;
    if (const auto sample = draw_sample(subject, ulps))
      allowance.widen(sample->values, sample->weight() * margin);
    allowance.count();
  }
}

/// Terms that are equal, or that vary slowly, make a plain loop err by far more than is usual.
void clear_by_plain_loop(Subject& subject, Allowance& allowance) {
  if (allowance.unexplained == 0 || subject.survey.longest_sum == 0) return;
  if (const auto values = subject.run({.order = Order::left_to_right})) allowance.admit(*values);
  allowance.count();
}

/// In single precision the worst order of a long sum excuses several percent, and so would most bugs. This
/// keeps a little of that, and beyond it allows only for the orders that programs really use.
Allowance for_usual_orders(Subject& subject, Allowance allowance, const Allowance& worst) {
  allowance.borrow(worst, most_for_worst_order);
  clear_by_further_runs(subject, Order::usual, allowance);
  clear_by_plain_loop(subject, allowance);
  return allowance;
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

Judgement judge(const Case& c) {
  Subject& subject = c.subject;
  Judgement judgement;
  judgement.finding = Finding::all_noise;
  if (c.noise.samples.empty()) return judgement;

  Allowance allowance(subject, c.other, c.gap);
  for (const Sample& sample : c.noise.samples) allowance.widen(sample.values, sample.weight() * margin);
  const Allowance before_shaking = allowance;
  clear_by_further_runs(subject, Order::worst, allowance);
  look_for_ties(subject, allowance);
  if (allowance.may_be_chance()) clear_by_plain_loop(subject, allowance);
  if (allowance.unexplained == 0 && subject.survey.long_single_sums) {
    allowance = for_usual_orders(subject, before_shaking, allowance);
    if (allowance.unexplained > 0) {
      judgement.conclude(Finding::unusual_order, allowance.is_unexplained());
      return judgement;
    }
  }
  judgement.allowed = allowance.allowed;

  if (allowance.unexplained == 0) {
    judgement.vague_count = count_true(allowance.is_swamped());
    if (2 * judgement.vague_count <= c.gap.numel()) look_behind_noise(c, judgement);
    return judgement;
  }
  // Once a bug is plain the runs stop, so the few that chance has left would blur its outline.
  const Array far = allowance.is_far();
  judgement.conclude(Finding::bug,
                     2 * count_true(far) > allowance.unexplained ? far : allowance.is_unexplained());
  weigh_single(c, judgement);
  const bool is_gross = judgement.finding == Finding::bug && !subject.survey.blind;
  if (subject.has_unseen_work() && judgement.verdict() != Verdict::single && !is_gross)
    judgement.finding = Finding::unseen_work;
  return judgement;
}

}  // namespace weft::auditing
