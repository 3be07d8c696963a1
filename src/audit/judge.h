// Judging someone else's result.
//
// `rounding` and `single` each tell the user to stop looking for a bug, so each needs evidence of its own.
// Being small enough is not evidence. Differences are first compared with the noise (judge.cpp). Those within
// it must also behave like noise (doubt.cpp), and those beyond it are put down to single precision only if it
// can be shown (single.cpp). What passes neither test, and is not plainly a bug, is inconclusive.
#pragma once
#include <optional>
#include <string>

#include "audit/measure.h"
#include "weft/audit.h"

namespace weft::auditing {

/// What is to be judged.
struct Case {
  Subject& subject;
  const Noise& noise;
  /// The result in single precision.
  const std::optional<Array>& narrow;
  /// The other result as a comparable one, and its distance from the plain result, which is not 0 throughout.
  Array other;
  Array gap;
  /// Whether the other result came with the type of a single.
  bool is_single = false;
};

/// The reason for a verdict. They are in the order of the verdicts that the comments name.
enum class Finding : std::uint8_t {
  identical,
  rounding,

  // Inconclusive, although the differences are within the noise.

  all_noise,
  /// The result jumps, at a threshold or a tie.
  jump,
  /// They are large, and so is the noise.
  large_noise,
  /// Only an unusual order of a long sum explains them, which is too wide an excuse to rely on.
  unusual_order,
  /// They are what one term more or less of a long sum would make.
  one_term,
  /// They lean one way, and the noise does not.
  bias,

  // Inconclusive, although they are beyond it.

  near_noise,
  /// They are irregular like rounding errors, but of no narrowing that was tried.
  irregular,
  /// They are smooth, and as large as a constant in single makes them.
  short_constant,
  /// Single precision gives the same values, but other changes would too: at a tie, or where it leaves no
  /// digit.
  any_change,
  too_few,
  unseen_work,

  // Single.

  holds_singles,
  /// Narrowing this reproduces the differences.
  narrow_all,
  narrow_data,
  narrow_constants,
  narrow_part,

  // Different.

  bug,
  /// Small enough for single precision, but not shaped like its errors.
  small_bug,
  /// Single precision would leave no digit, so it could cause anything, as could a bug.
  bug_or_ruin,
};

struct Judgement {
  Finding finding = Finding::identical;
  /// The elements that the finding is about, and how many they are.
  Array where;
  std::int64_t count = 0;
  /// For `narrow_part`: "the constant 0.1".
  std::string part;
  /// Whether the differences change their sign as rounding errors do.
  bool is_irregular = false;
  /// The elements whose noise would hide any fault.
  std::int64_t vague_count = 0;
  /// For each element, the largest difference that the noise could excuse.
  Array allowed;

  [[nodiscard]] Verdict verdict() const;
  void conclude(Finding found, const Array& elements);
};

[[nodiscard]] Judgement judge(const Case& c);

/// Of differences that the noise could excuse: finds `rounding`, or a reason to doubt it.
void look_behind_noise(const Case& c, Judgement& judgement);

/// Of those that it cannot, in `judgement.where`: finds single precision, a bug, or that it cannot tell.
void weigh_single(const Case& c, Judgement& judgement);

/// The size of the noise that shakes the inputs, and the weight that makes a bound of its effect.
inline constexpr double input_ulps = 64;
inline constexpr double input_weight = 0.5;

}  // namespace weft::auditing
