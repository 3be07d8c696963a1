// Telling single precision from a small bug. Size alone cannot: a constant that is wrong in its eighth digit
// is as far off. But rounding touches most elements, and with no pattern, where a bug is local or smooth.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "audit/judge.h"
#include "weft/create.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::auditing {
namespace {

using Evidence = Judgement::Evidence;
using Numbers = std::vector<double>;

constexpr double single_over_double = 0x1p29;
/// Fewer differences than this show no pattern.
constexpr double enough_for_pattern = 24;

/// Up to 64 runs of 64 neighbours, spread evenly, which is plenty to tell what is typical.
class Excerpt {
 public:
  Excerpt(const Subject& subject, const Array& allowed) : plain_(subject.plain) {
    constexpr std::int64_t run = 64;
    const std::int64_t count = plain_.numel();
    const Array k = iota(std::min(count, run * run));
    positions_ = eval(count <= run * run ? k : k / run * (count - run) / (run - 1) + k % run);
    values = read(real(plain_));
    allowed_ = read(allowed);
  }

  Numbers values;

  /// The logarithm of each difference in units of the allowed one, with its sign; 0 if it is allowed.
  [[nodiscard]] Numbers excess_of(const Array& result) const {
    Numbers excess = read(copysign(distance(result, plain_), real(result) - real(plain_)));
    for (std::size_t k = 0; k < excess.size(); ++k) {
      const double digits = std::log10(std::abs(excess[k]) / allowed_[k]);
      excess[k] = digits > 0 && std::isfinite(digits) ? std::copysign(digits, excess[k]) : 0;
    }
    return excess;
  }

 private:
  [[nodiscard]] Numbers read(const Array& a) const { return a(positions_).to_vector<double>(); }

  Array plain_;
  Array positions_;
  Numbers allowed_;
};

/// How the other result's differences compare with those of a narrowed run.
struct Likeness {
  Likeness(const Numbers& other, const Numbers& narrow) {
    double either = 0;
    double both = 0;
    for (std::size_t k = 0; k < other.size(); ++k) {
      either += other[k] != 0 || narrow[k] != 0 ? 1 : 0;
      both += other[k] * narrow[k] != 0 ? 1 : 0;
      same_sign += other[k] * narrow[k] > 0 ? 1 : 0;
      digits_more += std::abs(other[k]) - std::abs(narrow[k]);
    }
    many = either >= enough_for_pattern;
    shared = both / std::max(either, 1.0);
    same_sign /= std::max(both, 1.0);
    digits_more /= std::max(either, 1.0);
  }

  [[nodiscard]] bool is_widespread() const { return shared >= 0.25; }
  [[nodiscard]] bool reproduces() const {
    return is_widespread() && same_sign >= 0.75 && std::abs(digits_more) <= (many ? 0.5 : 0.02);
  }

  /// Of the elements that differ in either, the share that differ in both.
  double shared = 0;
  bool many = false;
  double same_sign = 0;
  double digits_more = 0;
};

/// How often differences change their sign from one element to the next, in memory or in order of value.
/// Rounding errors do so half the time, or less after a filter.
double roughness_of(const Numbers& excess, const Numbers& values) {
  std::vector<std::size_t> order;
  for (std::size_t k = 0; k < excess.size(); ++k) {
    if (excess[k] != 0 && !std::isnan(values[k])) order.push_back(k);
  }
  const auto changes = [&] {
    double total = 0;
    for (std::size_t k = 1; k < order.size(); ++k)
      total += excess[order[k - 1]] * excess[order[k]] < 0 ? 1 : 0;
    return total / static_cast<double>(order.size());
  };
  const double in_memory = changes();
  std::ranges::sort(order, {}, [&](std::size_t k) { return values[k]; });
  return std::min(in_memory, changes());
}

bool holds_singles(const Array& a) {
  return count_true(distance(cast(cast(a, a.dtype() == c128 ? c64 : f32), a.dtype()), a) > 0) == 0;
}

/// Whether single precision could at worst cause the differences. It flips a few branches, too.
bool is_within_reach(const Array& gap, const Array& allowed, const Array& moved) {
  const Array reach = allowed * single_over_double;
  const std::int64_t beyond = count_true(gap > maximum(reach, moved * 32));
  return beyond == 0 || beyond <= 4 * count_true(moved > reach);
}

}  // namespace

Evidence weigh_single(Subject& subject, const Noise& noise, const std::optional<Array>& narrow,
                      const Array& other, const Array& gap, const Array& allowed) {
  const Array moved = narrow ? distance(*narrow, subject.plain) : Array(0.0);
  // A result that is single already can only be worse by what narrowing does to its doubles.
  const bool is_double = part_type(subject.value.dtype()) == f64;
  const bool reachable = is_within_reach(gap, is_double ? allowed : allowed / single_over_double, moved);
  if (is_double && holds_singles(other) &&
      (!holds_singles(subject.plain) || any_of(subject.magnitude > 0x1p24).item<bool>())) {
    if (reachable) return Evidence::holds_singles;
    Array wider = allowed;
    for (int run = 0; run < 2; ++run) {
      const auto values =
          subject.run({.method = Method::shake_inputs, .ulps = input_ulps, .exact_terms_too = true});
      if (values) wider = maximum(wider, finite_or_zero(distance(*values, subject.plain)) * input_weight);
    }
    return is_within_reach(gap, wider * 8, moved) ? Evidence::holds_singles : Evidence::none;
  }
  if (!reachable || !narrow) return Evidence::none;

  const Excerpt excerpt(subject, allowed);
  const Numbers excess = excerpt.excess_of(other);
  const Likeness to_all(excess, excerpt.excess_of(*narrow));
  if (!to_all.is_widespread()) return Evidence::small_but_unlike;
  const auto mostly = [&](const Array& mask) { return 2 * count_true(mask) > gap.numel(); };
  const bool ruined = mostly(moved > subject.magnitude / 30);
  if (ruined ? mostly(distance(other, *narrow) <= gap / 1000) : to_all.reproduces())
    return Evidence::like_narrow;
  if (ruined && mostly(gap > subject.magnitude / 10)) return Evidence::single_is_worthless;
  const auto likeness_to = [&](Method method) {
    return Likeness(excess, excerpt.excess_of(subject.run({.method = method}).value_or(subject.plain)));
  };
  if (likeness_to(Method::narrow_data).reproduces()) return Evidence::like_narrow_data;
  const Likeness to_constants = likeness_to(Method::narrow_constants);
  if (to_constants.reproduces()) return Evidence::like_narrow_constants;
  if (ruined) return Evidence::single_is_worthless;

  if (!to_all.many) {
    // One narrowed run may be lucky, so the size to expect comes from the noise too.
    const Array expected = maximum(
        moved, is_double ? maximum(noise.size, subject.magnitude * 0x1p-54) * single_over_double : 0.0);
    const double digits_more = Likeness(excess, excerpt.excess_of(subject.plain + expected)).digits_more;
    return std::abs(digits_more) <= 1 ? Evidence::like_narrow : Evidence::small_but_unlike;
  }
  // The further that differences are below those of single, the less of a pattern it takes to doubt it.
  if (roughness_of(excess, excerpt.values) <= (to_all.digits_more < -1.3 ? 0.33 : 0.125)) {
    const bool as_large = to_constants.is_widespread() && std::abs(to_constants.digits_more) <= 0.6;
    return as_large ? Evidence::like_a_narrow_constant : Evidence::small_but_unlike;
  }
  if (to_all.digits_more > 1) return Evidence::small_but_unlike;
  return to_all.digits_more >= -0.7 ? Evidence::like_narrow : Evidence::like_narrow_in_part;
}

}  // namespace weft::auditing
