// Tells single precision from a small bug, and from a less stable formula in double.
//
// The size of the differences cannot tell: a constant that is wrong in its eighth digit is as far off as
// single precision. Nor can their pattern: at x = 1e-9, the errors of exp(x) - 1 are as large and as
// irregular as those of expm1f(x). But rounding to single is a known function of each value, so it leaves a
// fingerprint. This file narrows one constant, array or step after another, and looks for a run with the same
// differences.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "audit/difference_sample.h"
#include "audit/report.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::auditing {
namespace {

constexpr double single_over_double = 0x1p29;
constexpr std::size_t most_steps = 24;
constexpr int decoys = 8;

bool holds_singles(const Array& a) {
  return count_true(distance(cast(cast(a, a.dtype() == c128 ? c64 : f32), a.dtype()), a) > 0) == 0;
}

/// How many of a single's last bits these leave 0, on average. It is 1 for values that were rounded to
/// single.
double unused_bits(const Numbers& values) {
  double total = 0;
  for (const double x : values)
    total += std::min(std::countr_zero(std::bit_cast<unsigned>(static_cast<float>(x))), 24);
  return total / static_cast<double>(values.size());
}

bool are_counts(const Numbers& values) {
  return std::ranges::all_of(values, [](double x) { return x == std::floor(x) && std::abs(x) < 0x1p24; });
}

class NarrowingSearch {
 public:
  NarrowingSearch(const Comparison& c, Judgement& judgement)
      : c_(c),
        judgement_(judgement),
        sampled_(c, judgement.where),
        theirs_(sampled_.read(real(c.other))),
        allowed_(sampled_.read(judgement.allowed)),
        narrow_(c.narrow.value_or(c.subject.plain)),
        moved_(eval(distance(narrow_, c.subject.plain))),
        is_double_(part_type(c.subject.value.dtype()) == f64),
        single_has_no_digits_(mostly(moved_ > c.subject.magnitude / 30)),
        single_could_cause_it_(is_within_reach(judgement.allowed, moved_)) {}

  Finding find() {
    judgement_.is_irregular =
        sampled_.shows_patterns() && sampled_.roughness_of(sampled_.differences) > 0.125;
    if (is_made_of_singles()) return Finding::holds_singles;
    // Narrowing the data also changes large whole numbers, such as time stamps, so it may explain more than
    // narrowing the arithmetic does. It is tried first.
    const Array data = run({.method = Method::narrow_data});
    if (reproduces(data)) return confirmed({.method = Method::narrow_data}, data, Finding::narrow_data);
    if (!single_could_cause_it_) return Finding::bug;
    const Array constants = run({.method = Method::narrow_constants});
    if (const auto finding = find_fingerprint(data, constants)) return *finding;
    return by_size_and_shape(constants);
  }

 private:
  [[nodiscard]] bool mostly(const Array& mask) const { return 2 * count_true(mask) > c_.gap.numel(); }
  Array run(const Disturbance& how) { return c_.subject.run(how).value_or(c_.subject.plain); }

  /// Whether the differences are small enough for single precision to have caused them, allowing for a few
  /// flipped branches. If the plain result is single already, only narrowing its remaining doubles can add
  /// error.
  [[nodiscard]] bool is_within_reach(const Array& allowed, const Array& moved) const {
    const Array reach = allowed * (is_double_ ? single_over_double : 1);
    const std::int64_t beyond = count_true(c_.gap > maximum(reach, moved * 32));
    return beyond == 0 || beyond <= 4 * count_true(moved > reach);
  }

  /// By how many digits the differences typically exceed those of another result.
  [[nodiscard]] double digits_beyond(const Array& result) const {
    Numbers ratios = sampled_.differences_of(result);
    for (std::size_t k = 0; k < ratios.size(); ++k) {
      const double ratio = std::abs(sampled_.differences[k]) / std::max(std::abs(ratios[k]), allowed_[k]);
      ratios[k] = std::isnan(ratio) ? 1 : ratio;
    }
    const auto middle = ratios.begin() + std::ssize(ratios) / 2;
    std::ranges::nth_element(ratios, middle);
    return std::log10(*middle);
  }

  bool is_made_of_singles() {
    Subject& subject = c_.subject;
    if (!is_double_ || !holds_singles(c_.other)) return false;
    if (holds_singles(subject.plain) && !any_of(subject.magnitude > 0x1p24).item<bool>()) return false;
    if (!c_.is_single) {
      // Cancellation in double leaves few bits too, as does rounding to whole numbers, but seldom just 24.
      const double usual =
          single_has_no_digits_ ? 1 : std::max(unused_bits(sampled_.read(real(narrow_))), 1.0);
      if (unused_bits(theirs_) > usual + 0.25 + 4 / std::sqrt(sampled_.size())) return false;
      if (are_counts(theirs_)) return false;
    }
    if (single_could_cause_it_) return true;
    Array wider = judgement_.allowed;
    for (int k = 0; k < 2; ++k) {
      const Array values =
          run({.method = Method::perturb_inputs, .ulps = input_ulps, .exact_terms_too = true});
      wider = maximum(wider, finite_or_zero(distance(values, subject.plain)) * input_weight);
    }
    return is_within_reach(wider * 8, moved_);
  }

  /// The share of the differences that this run has too, to within `tolerance` of each.
  [[nodiscard]] double share_matched(const Array& result, double tolerance) const {
    const Numbers rest = sampled_.read(distance(result, c_.other));
    double matches = 0;
    for (std::size_t k = 0; k < rest.size(); ++k)
      matches += rest[k] == 0 || rest[k] < std::abs(sampled_.differences[k]) * tolerance ? 1 : 0;
    return matches / sampled_.size();
  }

  /// Whether this run has nearly all of the same differences, and the rest are not far off.
  [[nodiscard]] bool reproduces(const Array& result) const {
    return share_matched(result, sampled_.size() < 4 ? 1e-6 : 1e-4) >= 0.97 &&
           is_within_reach(judgement_.allowed, maximum(moved_, distance(result, c_.subject.plain)));
  }

  [[nodiscard]] double agreement_with(const Array& result) const {
    return sign_agreement(sampled_.differences, sampled_.differences_of(result));
  }

  /// Whether this run's errors are a fair part of the differences, or the other way round.
  [[nodiscard]] bool resembles(const Array& result) const {
    // Where a cancellation in double leaves about 24 bits, its errors are partly those of single precision.
    const auto fitting = std::ranges::count_if(theirs_, [](double x) { return static_cast<float>(x) == x; });
    if (is_double_ && 2 * fitting > std::ssize(theirs_)) return false;
    return agreement_with(result) >= std::max(4.5 / std::sqrt(sampled_.size()), 0.1) &&
           std::abs(digits_beyond(result)) <= 1 &&
           sampled_.agrees_throughout(sampled_.differences_of(result));
  }

  /// Whether narrowing matches the differences far better than decoys do. That is needed because any small
  /// change may flip the same tie as a bug, or shift a result as a wrong weight does.
  bool beats_decoys(Disturbance how, const Array& result) {
    const bool exact = reproduces(result);
    // A few differences prove nothing if they are large, since narrowing may have flipped the same ties as a
    // bug by chance, or if they are in whole numbers, which the other program may have rounded.
    const bool is_large = count_true(c_.gap > c_.subject.scale() * 1e-4) > 0;
    if (!sampled_.shows_patterns() && (is_large || are_counts(theirs_))) return false;
    const double agreement = agreement_with(result);
    // Narrowing a constant adds no noise of its own, so a decoy that flips the same ties matches closely.
    const double tolerance = how.method == Method::narrow_constants ? 1e-7 : 1e-3;
    how.decoy = true;
    double squares = 0;
    for (int k = 0; k < decoys; ++k) {
      // Of two opposite decoys, one is sure to flip a tie.
      how.mirrored = exact && k % 2 == 1;
      const Array decoy = run(how);
      squares += std::pow(agreement_with(decoy), 2) / decoys;
      if (exact ? share_matched(decoy, tolerance) >= 0.4 : std::sqrt(squares) > agreement / 4) return false;
    }
    return true;
  }

  Finding confirmed(const Disturbance& how, const Array& result, Finding finding) {
    return beats_decoys(how, result) ? finding : Finding::any_change;
  }

  std::optional<Finding> find_fingerprint(const Array& data, const Array& constants) {
    Subject& subject = c_.subject;
    if (reproduces(narrow_)) return confirmed({.method = Method::narrow}, narrow_, Finding::narrow_all);
    if (reproduces(constants))
      return confirmed({.method = Method::narrow_constants}, constants, Finding::narrow_constants);

    // Any error in one constant gives the same pattern, so only an exact match shows that it was single.
    for (const double constant : subject.profile.constants) {
      const Disturbance how{.method = Method::narrow_constants, .only_constant = constant};
      judgement_.narrowed = fmt::format("the constant {}", constant);
      if (const Array result = run(how); reproduces(result))
        return confirmed(how, result, Finding::narrow_one);
    }

    const auto matches = [&](const Disturbance& how, const Array& result) {
      return (reproduces(result) || resembles(result)) && beats_decoys(how, result);
    };
    if (matches({.method = Method::narrow}, narrow_)) return Finding::narrow_all;
    const Order loop = Order::left_to_right;
    const bool has_sums = subject.profile.longest_sum > 0;
    if (const Disturbance how{.method = Method::narrow, .order = loop}; has_sums && matches(how, run(how)))
      return Finding::narrow_all;

    for (const std::size_t bytes : subject.profile.arrays) {
      if (subject.profile.arrays.size() == 1) break;
      const Disturbance how{.method = Method::narrow_data, .only_bytes = bytes};
      judgement_.narrowed = fmt::format("the array of {} doubles", bytes / sizeof(double));
      if (matches(how, run(how))) return Finding::narrow_one;
    }

    std::vector<Step> steps(subject.steps.begin(), subject.steps.end());
    steps.resize(std::min(steps.size(), most_steps));
    // A number that has lost half its digits equals its own rounding to single by chance too often.
    const bool is_lone = sampled_.size() < 4;
    for (const Step& step : steps) {
      const Steps only{step};
      judgement_.narrowed = "the " + describe(step);
      // Narrow the step's result; its result and its operands; and its operands alone.
      std::vector<Disturbance> ways{{.method = Method::narrow, .only = &only, .only_bytes = 0},
                                    {.method = Method::narrow, .only = &only},
                                    {.method = Method::narrow_data, .only = &only}};
      if (is_lone) ways.clear();
      if (has_sums && step.operation == "addition")
        ways.push_back({.method = Method::narrow, .only = &only, .order = loop});
      for (const Disturbance& how : ways) {
        if (!matches(how, run(how))) continue;
        if (how.method == Method::narrow_data) judgement_.narrowed = "the data of " + judgement_.narrowed;
        return Finding::narrow_one;
      }
      if (is_lone) continue;
      // Work in single is often scaled in double afterwards.
      Steps others = subject.steps;
      others.erase(step);
      const Disturbance how{.method = Method::narrow, .only = &others};
      if (const Array result = run(how); reproduces(result))
        return confirmed(how, result, Finding::narrow_all);
    }
    if (matches({.method = Method::narrow_data}, data)) return Finding::narrow_data;
    return std::nullopt;
  }

  /// Rounding, in whatever precision, touches most elements and has no pattern. A bug is local or smooth.
  [[nodiscard]] Finding by_size_and_shape(const Array& constants) const {
    const Subject& subject = c_.subject;
    const bool is_widespread = 4 * judgement_.count >= count_true(moved_ > judgement_.allowed);
    const auto is_whole = [](double x) { return x == std::floor(x); };
    if (std::ranges::all_of(sampled_.values, is_whole) &&
        std::ranges::all_of(sampled_.differences, is_whole) && !single_has_no_digits_ &&
        count_true(judgement_.where && moved_ > 0) == 0) {
      return Finding::small_bug;
    }
    // An error in one number that all elements use is smooth, even if it is rounding.
    const bool may_be_rounding = !sampled_.shows_patterns() || judgement_.is_irregular ||
                                 !mostly(c_.gap > subject.magnitude * (subject.epsilon * 1e5));
    if (may_be_rounding && digits_beyond(subject.plain) <= (is_widespread ? 3 : 1.2))
      return Finding::near_noise;
    if (single_has_no_digits_ && mostly(c_.gap > subject.magnitude * 1e-4)) return Finding::bug_or_no_digits;
    if (!sampled_.shows_patterns()) {
      // One narrowed run may be lucky, so the size to expect comes from the noise too.
      const Array noise = maximum(c_.noise.size, subject.magnitude * 0x1p-54) * single_over_double;
      const double digits = digits_beyond(subject.plain + maximum(moved_, is_double_ ? noise : 0.0));
      return is_widespread && digits <= 1 ? Finding::too_few : Finding::small_bug;
    }
    const double digits = digits_beyond(narrow_);
    // If the differences are far smaller than single precision's, even a slight pattern suggests a bug. But
    // in an ill-conditioned problem rounding errors have a pattern too, so the threshold follows the noise.
    const double of_noise = sampled_.roughness_of(sampled_.differences_of(c_.noise.samples.back().values));
    const double least = digits < -1.3 ? std::clamp(of_noise * 0.66, 0.125, 0.33) : 0.125;
    if (sampled_.roughness_of(sampled_.differences) > least)
      return digits <= 1 ? Finding::irregular : Finding::small_bug;
    const bool as_large = std::abs(digits) <= 0.7 || std::abs(digits_beyond(constants)) <= 0.6;
    return is_widespread && as_large ? Finding::short_constant : Finding::small_bug;
  }

  const Comparison& c_;
  Judgement& judgement_;
  DifferenceSample sampled_;
  Numbers theirs_;
  Numbers allowed_;
  Array narrow_;
  /// How far narrowing everything moves each element.
  Array moved_;
  bool is_double_;
  bool single_has_no_digits_;
  bool single_could_cause_it_;
};

}  // namespace

void judge_beyond_noise(const Comparison& c, Judgement& judgement) {
  judgement.finding = NarrowingSearch(c, judgement).find();
}

}  // namespace weft::auditing
