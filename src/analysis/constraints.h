// The inequalities that hold at one point of a kernel, and proofs from them.
//
// Inside `for k < n`, under `if (k > 0)`, the facts are `n - k - 1 >= 0` and `k - 1 >= 0`. To prove that
// another form is not negative, multiples of facts are subtracted from it until its ranges settle the rest.
// This is Fourier-Motzkin elimination with a small budget, so it may fail to prove what is true.
#pragma once
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "analysis/affine.h"

namespace weft::analysis {

class Constraints {
 public:
  /// Gives a form that equals an i64 without wrapping.
  using ExactForm = std::function<Affine(ir::Value)>;

  /// The kernel and its ranges may grow afterwards.
  Constraints(const ir::Kernel& kernel, const std::vector<Range>& ranges, ExactForm form)
      : kernel_(kernel), ranges_(ranges), form_(std::move(form)) {}

  /// What is learnt after `enter` is forgotten at the matching `leave`.
  void enter() { scopes_.push_back(added_.size()); }
  void leave();

  /// Learns that a condition, and whatever `and`, `or` and `not` imply of its operands, has this value.
  void assume(ir::Value condition, bool truth);
  /// Learns the bounds that follow from a value's definition, as for a counter, a remainder or a minimum.
  void define(ir::Value value);

  /// The value of a condition that was assumed.
  [[nodiscard]] std::optional<bool> assumed(ir::Value condition) const;
  [[nodiscard]] bool proves_not_negative(const Affine& sum) const;

 private:
  void assume_comparison(const ir::Inst& comparison, bool holds);
  void assume_not_negative(Affine sum);
  [[nodiscard]] bool prove(const Affine& goal, int& fuel) const;

  const ir::Kernel& kernel_;
  const std::vector<Range>& ranges_;
  ExactForm form_;
  /// Sums that are not negative, filed under their last atom.
  std::unordered_map<ir::Value, std::vector<Affine>> facts_;
  std::unordered_map<ir::Value, bool> conditions_;
  /// The keys of both maps in the order of their entries, and how many there were at each `enter`.
  std::vector<ir::Value> added_;
  std::vector<std::size_t> scopes_;
};

}  // namespace weft::analysis
