// Judging someone else's result.
#pragma once
#include <optional>

#include "audit/measure.h"
#include "weft/audit.h"

namespace weft::auditing {

struct Judgement {
  /// What speaks for or against single precision.
  enum class Evidence : std::uint8_t {
    none,
    /// Small enough for single precision, but not shaped like its errors.
    small_but_unlike,
    /// Single precision would leave no digit, so it could cause anything, as could a bug.
    single_is_worthless,

    // The rest speak for it.

    /// Every value of the other result is a single.
    holds_singles,
    /// Narrowing the data, or the constants, reproduces the differences.
    like_narrow_data,
    like_narrow_constants,
    /// They are as large and as irregular as narrowing makes them, or irregular but smaller.
    like_narrow,
    like_narrow_in_part,
    /// They are smooth, and as large as narrowing the constants makes them.
    like_a_narrow_constant,
  };

  Verdict verdict = Verdict::identical;
  Evidence evidence = Evidence::none;
  /// The elements that rounding does not explain, and how many they are.
  Array unexplained;
  std::int64_t unexplained_count = 0;
  /// The elements whose noise would hide any fault.
  std::int64_t vague_count = 0;
  /// Those that only an unusual order of a long sum explains, which is too wide an excuse to rely on.
  std::int64_t doubtful_count = 0;
  /// For each element, the largest difference that counts as rounding.
  Array allowed;
};

/// `other` is comparable, and `gap` is its distance from the plain result, which is not 0 throughout.
/// `narrow` is the result in single precision.
[[nodiscard]] Judgement judge(Subject& subject, const Noise& noise, const std::optional<Array>& narrow,
                              const Array& other, const Array& gap);

/// Of differences that rounding does not explain: whether single precision does.
[[nodiscard]] Judgement::Evidence weigh_single(Subject& subject, const Noise& noise,
                                               const std::optional<Array>& narrow, const Array& other,
                                               const Array& gap, const Array& allowed);

/// The size of the noise that shakes the inputs, and the weight that makes a bound of its effect.
inline constexpr double input_ulps = 64;
inline constexpr double input_weight = 0.5;

}  // namespace weft::auditing
