// How much rounding disturbs a result, and which step is to blame.
#pragma once
#include <optional>
#include <vector>

#include "audit/subject.h"

namespace weft::auditing {

/// A result under perturbed rounding.
struct Sample {
  Array values;
  double ulps;

  /// Scales its distance from the plain result to what ordinary rounding would cause.
  [[nodiscard]] double weight() const { return 0.25 / ulps; }
};

/// Noise of `ulps` in every inexact step. If that makes the run fail, it tries the gentlest noise instead.
[[nodiscard]] std::optional<Sample> draw_sample(Subject& subject, double ulps);

inline constexpr double strongest_ulps = 256;

struct Noise {
  /// Empty if no run succeeded.
  std::vector<Sample> samples;
  /// The error to expect of each element, and the decimal digits that this leaves.
  Array size;
  Array digits;
  /// What an element with no error has.
  double all_digits = 0;
};

[[nodiscard]] Noise measure_noise(Subject& subject);

/// The digits that are left by errors of this size.
[[nodiscard]] Array digits_left(const Subject& subject, const Array& error);

/// The step whose rounding does the most harm to the elements that lose the most. The runs that
/// find it are more samples, so they correct the noise where chance made it far too low.
[[nodiscard]] std::optional<Step> find_culprit(Subject& subject, Noise& noise);

}  // namespace weft::auditing
