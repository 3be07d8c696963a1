#include "audit/measure.h"

#include <cmath>
#include <limits>

#include "weft/create.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::auditing {
namespace {

/// Noise of this size moves a result by one last place at most, much as rounding does.
constexpr double gentlest_ulps = 0.5;
constexpr double middling_ulps = 16;

double all_digits_of(const Subject& subject) { return -std::log10(subject.epsilon / 2); }

/// Scores a set of steps by the error that perturbing only those steps causes.
class CulpritSearch {
 public:
  CulpritSearch(Subject& subject, const Noise& noise)
      : largest_error(noise.size),
        subject_(&subject),
        size_(noise.size),
        weight_(eval(square(maximum(noise.all_digits - noise.digits - 1, 0)))) {}

  /// The noise, raised to half of what any of these runs has shown.
  Array largest_error;

  /// Whether so many elements contribute that a score hardly depends on the seed. The scores of two sets then
  /// add up, so bisecting needs one run and not two.
  [[nodiscard]] bool is_steady() const {
    return (square(sum(weight_)) > 50 * sum(square(weight_))).item<bool>();
  }

  /// The share of each element's noise, weighted by the digits that it loses.
  [[nodiscard]] double score_of(const Sample& sample) const {
    const Array error = error_of(sample);
    return sum(select(error > 0, square(minimum(error / size_, 2)) * weight_, 0)).item<double>();
  }

  /// Making the run fail is worse than any error.
  [[nodiscard]] double score_of(const Steps& steps) {
    const auto values = subject_->run({.method = Method::perturb, .ulps = middling_ulps, .only = &steps});
    if (!values) return std::numeric_limits<double>::max();
    const Sample sample{*values, middling_ulps};
    largest_error = eval(maximum(largest_error, error_of(sample) / 2));
    return score_of(sample);
  }

 private:
  [[nodiscard]] Array error_of(const Sample& sample) const {
    return finite_or_zero(distance(sample.values, subject_->plain)) * sample.weight();
  }

  Subject* subject_;
  Array size_;
  Array weight_;
};

}  // namespace

std::optional<Sample> draw_sample(Subject& subject, double ulps) {
  for (const double size : {ulps, gentlest_ulps}) {
    if (const auto values = subject.run({.method = Method::perturb, .ulps = size})) {
      return Sample{*values, size};
    }
  }
  return std::nullopt;
}

Array digits_left(const Subject& subject, const Array& error) {
  const double all = all_digits_of(subject);
  return select(error == 0, all, minimum(log10(maximum(subject.magnitude / error - 1, 1)), all));
}

Noise measure_noise(Subject& subject) {
  // The gentlest noise shows chaos and one-sided errors at their true size, but often rounds away to nothing.
  // The others are scaled down afterwards, and so resolve small errors.
  Noise noise{.samples = {}, .size = 0.0, .digits = {}, .all_digits = all_digits_of(subject)};
  for (const double ulps : {gentlest_ulps, middling_ulps, strongest_ulps}) {
    const std::optional<Sample> sample = draw_sample(subject, ulps);
    if (!sample) continue;
    noise.samples.push_back(*sample);
    // Strong noise can leave a function's domain where rounding would not.
    const Array moved = distance(sample->values, subject.plain);
    noise.size = maximum(noise.size,
                         (sample->ulps == gentlest_ulps ? moved : finite_or_zero(moved)) * sample->weight());
  }
  if (noise.samples.empty())
    noise.size = full(subject.plain.shape(), std::numeric_limits<double>::infinity());
  noise.size = eval(noise.size);
  noise.digits = eval(digits_left(subject, noise.size));
  return noise;
}

std::optional<Step> find_culprit(Subject& subject, Noise& noise) {
  Steps suspects = subject.steps;
  if (suspects.size() <= 1) return suspects.empty() ? std::nullopt : std::optional(*suspects.begin());
  CulpritSearch search(subject, noise);
  const bool steady = search.is_steady();
  double score = search.score_of(noise.samples.back());
  while (suspects.size() > 1) {
    const auto middle = std::next(suspects.begin(), std::ssize(suspects) / 2);
    Steps first(suspects.begin(), middle);
    Steps second(middle, suspects.end());
    const double of_first = search.score_of(first);
    const double of_second = steady ? score - of_first : search.score_of(second);
    suspects = std::move(of_first >= of_second ? first : second);
    score = std::max(of_first, of_second);
  }
  noise.size = search.largest_error;
  noise.digits = eval(digits_left(subject, noise.size));
  return *suspects.begin();
}

}  // namespace weft::auditing
