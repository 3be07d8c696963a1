// Decides why another program's result differs from the plain one.
//
// The verdicts `rounding` and `single` tell the user to stop looking for a bug, so each needs evidence, and
// being small is not evidence. The differences are first compared with the noise (judge.cpp). Those within it
// are rounding only if they also behave like noise (within_noise.cpp). Those beyond it are blamed on single
// precision only if narrowing reproduces them (beyond_noise.cpp). The rest are a bug, or inconclusive.
#pragma once
#include <optional>
#include <string>

#include "audit/measure.h"
#include "weft/audit.h"

namespace weft::auditing {

/// The two results, and what has been measured of the first.
struct Comparison {
  Subject& subject;
  const Noise& noise;
  /// The result in single precision.
  const std::optional<Array>& narrow;
  /// The other result, as `comparable` gives it, and its distance from the plain one. Some distance is not 0.
  Array other;
  Array gap;
  /// Whether the other result came with the type of a single.
  bool is_single = false;
};

/// The reason for a verdict. They are grouped by verdict, and Judgement::verdict relies on the order.
enum class Finding : std::uint8_t {
  identical,
  rounding,

  // Inconclusive, although the differences are within the noise.

  all_noise,
  /// The result jumps, at a threshold or a tie.
  jump,
  /// The differences are large, and so is the noise.
  large_noise,
  /// Only an unusual order of a long sum explains them. That would explain most bugs as well.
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
  /// Narrowing reproduces the differences: of everything, the data, the constants, or one thing alone.
  narrow_all,
  narrow_data,
  narrow_constants,
  narrow_one,

  // Different.

  bug,
  /// Small enough for single precision, but not shaped like its errors.
  small_bug,
  /// Single precision would leave no digit, so it could cause anything, as could a bug.
  bug_or_no_digits,
};

struct Judgement {
  Finding finding = Finding::identical;
  /// The elements that the finding is about, and how many they are.
  Array where;
  std::int64_t count = 0;
  /// For `narrow_one`, what was narrowed, as in "the constant 0.1".
  std::string narrowed;
  /// Whether the differences change their sign as rounding errors do.
  bool is_irregular = false;
  /// The elements whose noise would hide any fault.
  std::int64_t vague_count = 0;
  /// For each element, the largest difference that the noise could excuse.
  Array allowed;

  [[nodiscard]] Verdict verdict() const;
  void conclude(Finding found, const Array& elements);
};

[[nodiscard]] Judgement judge(const Comparison& c);

/// For differences that the noise could explain. It finds `rounding`, or a reason why that is not certain.
void judge_within_noise(const Comparison& c, Judgement& judgement);

/// For the differences in `judgement.where`, which the noise cannot explain. It finds single precision, a
/// bug, or that it cannot tell.
void judge_beyond_noise(const Comparison& c, Judgement& judgement);

/// The size of the noise for Method::perturb_inputs, and the factor that turns its effect into a tolerance.
inline constexpr double input_ulps = 64;
inline constexpr double input_weight = 0.5;

}  // namespace weft::auditing
