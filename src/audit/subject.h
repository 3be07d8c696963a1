// The audited function, and running it again under a disturbance.
#pragma once
#include <functional>
#include <optional>
#include <string>

#include "audit/trial.h"

namespace weft::auditing {

/// All elements along one axis, as f64 or c128.
[[nodiscard]] Array comparable(const Array& a);
/// |a - b|. It is 0 for equal infinities and for two NaNs, and infinite if only one side is finite.
[[nodiscard]] Array distance(const Array& a, const Array& b);
[[nodiscard]] Array finite_or_zero(const Array& a);
[[nodiscard]] std::int64_t count_true(const Array& mask);

class Subject {
 public:
  /// Runs it undisturbed, and refuses a function that does no work or does not repeat its result.
  Subject(std::function<Array()> function, std::uint64_t seed);
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  /// Leaves the random numbers where one call would.
  ~Subject();

  /// The plain result as it was returned; the same as `comparable` gives it; and its absolute values.
  Array value;
  Array plain;
  Array magnitude;
  /// Of the result's type. Integers count as f64.
  double epsilon = 0;
  /// From an undisturbed run. Reading the result itself does not count as a read.
  Profile profile;
  /// Every step that was perturbed.
  Steps steps;
  /// Why the last run that gave no result did not.
  std::string failure;

  /// Each magnitude, or their mean if that is more. An element that should be 0 has no digits, but its noise
  /// hides nothing while the others are far larger.
  [[nodiscard]] Array scale() const;
  /// Whether some of the work was done where no noise reaches.
  [[nodiscard]] bool has_unseen_work() const { return profile.reads > 0 || !profile.unseen.empty(); }

  /// Runs the function with a fresh seed, and returns the result as `comparable` gives it. Returns nothing if
  /// the run fails or gives another shape.
  [[nodiscard]] std::optional<Array> run(Disturbance disturbance);

 private:
  Array call(Trial& trial) const;

  std::function<Array()> function_;
  std::uint64_t seed_;
  std::uint64_t random_before_;
  std::uint64_t random_after_;
  std::int64_t max_events_ = 0;
};

}  // namespace weft::auditing
