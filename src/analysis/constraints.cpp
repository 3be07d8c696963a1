#include "analysis/constraints.h"

#include <ranges>

#include "ir/structure.h"

namespace weft::analysis {

using ir::Inst;
using ir::Op;
using ir::Value;

void Constraints::leave() {
  for (; added_.size() > scopes_.back(); added_.pop_back()) {
    if (conditions_.erase(added_.back()) == 0) facts_[added_.back()].pop_back();
  }
  scopes_.pop_back();
}

std::optional<bool> Constraints::assumed(Value condition) const {
  const auto found = conditions_.find(condition);
  return found == conditions_.end() ? std::nullopt : std::optional(found->second);
}

void Constraints::assume(Value condition, bool truth) {
  std::vector<std::pair<Value, bool>> pending{{condition, truth}};
  while (!pending.empty()) {
    const auto [value, holds] = pending.back();
    pending.pop_back();
    const Inst& inst = kernel_[value];
    if (inst.op == Op::constant || !conditions_.emplace(value, holds).second) continue;
    added_.push_back(value);
    if (inst.op == Op::bit_not) pending.emplace_back(inst.args[0], !holds);
    if (inst.op == (holds ? Op::bit_and : Op::bit_or)) {
      for_each_operand(inst, [&, both = holds](Value operand) { pending.emplace_back(operand, both); });
    }
    if (is_comparison(inst.op) && kernel_[inst.args[0]].type == i64) assume_comparison(inst, holds);
  }
}

void Constraints::assume_comparison(const Inst& comparison, bool holds) {
  const Affine a = form_(comparison.args[0]);
  const Affine b = form_(comparison.args[1]);
  if (comparison.op == Op::lt || comparison.op == Op::le) {
    const bool strict = holds == (comparison.op == Op::lt);
    assume_not_negative((holds ? b.minus(a) : a.minus(b)).plus(strict ? -1 : 0));
  } else if (comparison.op == Op::in_range) {
    if (!holds || !proves_not_negative(b)) return;
    assume_not_negative(a);
    assume_not_negative(b.minus(a).plus(-1));
  } else if (holds != (comparison.op == Op::eq)) {
    // If a >= b was known, then a != b gives a > b.
    if (proves_not_negative(a.minus(b))) assume_not_negative(a.minus(b).plus(-1));
    if (proves_not_negative(b.minus(a))) assume_not_negative(b.minus(a).plus(-1));
  }
}

void Constraints::assume_not_negative(Affine sum) {
  if (sum.wrapped || sum.terms.empty()) return;
  added_.push_back(sum.terms.back().atom);
  facts_[added_.back()].push_back(std::move(sum));
}

void Constraints::define(Value value) {
  const Inst& inst = kernel_[value];
  if (inst.type != i64) return;
  const auto stays_below = [&](Value limit) {
    assume_not_negative(form_(limit).minus(Affine::of(value)).plus(-1));
  };
  if (inst.op == Op::for_ || inst.op == Op::reduce) {
    stays_below(inst.args[0]);
    // A loop that runs at all has a positive count, so max(n, 0) is n inside it.
    const Inst& count = kernel_[inst.args[0]];
    if (count.op == Op::max && kernel_.known(count.args[1]) == 0) stays_below(count.args[0]);
  } else if (inst.op == Op::index) {
    stays_below(kernel_.domain[inst.imm]);
  } else if (inst.op == Op::rem && ranges_[inst.args[1]].low >= 1) {
    stays_below(inst.args[1]);
  } else if (inst.op == Op::min || inst.op == Op::max) {
    for_each_operand(inst, [&](Value operand) {
      assume_not_negative(form_(operand).minus(Affine::of(value)).times(inst.op == Op::min ? 1 : -1));
    });
  }
}

/// Cancels the goal's atoms, last first.
bool Constraints::prove(const Affine& goal, int& fuel) const {
  constexpr int latest_facts = 8;
  if (goal.wrapped) return false;
  if (goal.extremes(ranges_).first >= 0) return true;
  for (const auto& [atom, scale] : std::views::reverse(goal.terms)) {
    const auto found = facts_.find(atom);
    if (found == facts_.end()) continue;
    for (const Affine& fact : found->second | std::views::reverse | std::views::take(latest_facts)) {
      const __int128_t step = fact.terms.back().scale;
      const auto multiple = static_cast<std::int64_t>(scale / step);
      if (multiple <= 0 || scale % step != 0) continue;
      if (--fuel < 0) return false;
      if (prove(goal.plus(fact, -multiple), fuel)) return true;
    }
  }
  return false;
}

bool Constraints::proves_not_negative(const Affine& sum) const {
  int fuel = 24;
  return prove(sum, fuel);
}

}  // namespace weft::analysis
