// Affine forms: an integer as a constant plus multiples of other values, its atoms.
//
// In `3 * (i + 2) - n * j`, the atoms are `i` and `n * j`, and the constant is 6. An atom is whatever is not
// itself a sum: an axis, a loop's counter, a load, a quotient, a remainder or a product of two unknowns. Two
// subscripts that have the same form are equal, however they were written. `combine` is the only code that
// knows which operations are affine; the simplifier, the strides and the dependence test are built on it.
#pragma once
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "analysis/ranges.h"

namespace weft::analysis {

/// Like i64 arithmetic, it wraps.
struct Affine {
  struct Term {
    ir::Value atom;
    std::int64_t scale;
  };
  /// In the order of their atoms, with no zero scale.
  std::vector<Term> terms{};
  std::int64_t constant = 0;
  /// A scale or the constant overflowed, so this is right only modulo 2^64.
  bool wrapped = false;

  [[nodiscard]] static Affine of(ir::Value atom) { return {.terms = {{atom, 1}}}; }
  /// This plus `scale` times `other`.
  [[nodiscard]] Affine plus(const Affine& other, std::int64_t scale = 1) const;
  [[nodiscard]] Affine minus(const Affine& other) const { return plus(other, -1); }
  [[nodiscard]] Affine plus(std::int64_t number) const { return plus({.constant = number}); }
  [[nodiscard]] Affine times(std::int64_t scale) const { return Affine{}.plus(*this, scale); }
  [[nodiscard]] Affine without(ir::Value atom) const { return plus(of(atom).times(scale_of(atom)), -1); }

  /// 0 if it has no such atom.
  [[nodiscard]] std::int64_t scale_of(ir::Value atom) const;
  /// The least and greatest sum, without wrapping.
  [[nodiscard]] std::pair<__int128_t, __int128_t> extremes(std::span<const Range> ranges) const;
  /// Whether the sum fits i64, so that it is the true value and not only congruent to it.
  [[nodiscard]] bool is_exact(std::span<const Range> ranges) const;
};

/// A longer sum is treated as an atom, which bounds the cost of each step.
inline constexpr std::size_t max_affine_terms = 8;

/// The form of an operation's result, if it is affine in operands of these forms. `neg` ignores `b`.
[[nodiscard]] std::optional<Affine> combine(ir::Op op, const Affine& a, const Affine& b);
/// Whether `combine` ever has a result for this operation.
[[nodiscard]] bool may_be_affine(ir::Op op);

/// The forms of a kernel's values, found on demand. The kernel may still be growing, and need not have been
/// simplified: atoms that are computed in the same way count as one.
class AffineForms {
 public:
  /// The arithmetic that is taken to be exact. The caller answers for anything beyond i64's.
  enum class Reach : std::uint8_t { wide_integers, all_integers, doubles };

  /// With `arguments`, params count as the constants that they are in one launch.
  explicit AffineForms(const ir::Kernel& kernel, Reach reach = Reach::wide_integers, Arguments arguments = {})
      : kernel_(kernel), reach_(reach), arguments_(std::move(arguments)) {}

  [[nodiscard]] Affine of(ir::Value value);
  /// a - b, if that is a constant.
  [[nodiscard]] std::optional<std::int64_t> difference(ir::Value a, ir::Value b);
  /// Whether two values are computed in the same way from the same inputs.
  [[nodiscard]] bool are_same(ir::Value a, ir::Value b);
  /// Takes two values to be the same from now on, such as the counters of two loops that run in step.
  void identify(ir::Value a, ir::Value b) { same_[key_of(a, b)] = true; }

  /// Whether an answer so far has depended on the value of a param.
  [[nodiscard]] bool used_arguments() const { return used_arguments_; }

 private:
  static std::uint64_t key_of(ir::Value a, ir::Value b);
  std::optional<std::int64_t> number(ir::Value value);
  [[nodiscard]] bool is_in_reach(DType type) const;
  Affine expand(ir::Value value);

  const ir::Kernel& kernel_;
  Reach reach_;
  Arguments arguments_;
  bool used_arguments_ = false;
  /// Of the recursion. Past a limit, values are left as atoms.
  int depth_ = 0;
  std::unordered_map<ir::Value, Affine> forms_;
  std::unordered_map<std::uint64_t, bool> same_;
};

}  // namespace weft::analysis
