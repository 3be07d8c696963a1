// A sample of the elements that differ, on the host, for statistics of their differences.
#pragma once
#include <vector>

#include "audit/judge.h"

namespace weft::auditing {

using Numbers = std::vector<double>;

/// Up to 64 evenly spread stretches of 64 neighbouring elements, which is plenty to tell what is typical. An
/// element that repeats an earlier one in both results is left out, since it is no further evidence.
class DifferenceSample {
 public:
  /// `mask` has a true element.
  DifferenceSample(const Comparison& c, const Array& mask);

  /// The real parts of the plain result, and the other result's differences from it.
  Numbers values;
  Numbers differences;

  [[nodiscard]] double size() const { return static_cast<double>(values.size()); }
  /// Fewer differences show no pattern.
  [[nodiscard]] bool shows_patterns() const { return values.size() >= 24; }

  [[nodiscard]] Numbers read(const Array& a) const;
  /// Distances from the plain result, with the sign of the real parts' difference.
  [[nodiscard]] Numbers differences_of(const Array& result) const;
  /// How often differences change their sign from one element to the next, in memory or in order of
  /// value. Rounding errors do so half the time, or less after a filter.
  [[nodiscard]] double roughness_of(const Numbers& apart) const;
  /// Whether their signs agree with these over the whole range of the values.
  /// Adding 1 in double rounds just as single precision does, but only values within one power of two.
  [[nodiscard]] bool agrees_throughout(const Numbers& others) const;

 private:
  Array plain_;
  Array positions_;
};

/// From -1 if the signs are always opposite, to 1 if they always agree. Chance gives about 1 / sqrt(size).
[[nodiscard]] double sign_agreement(const Numbers& a, const Numbers& b);

}  // namespace weft::auditing
