// Decides comparisons, from ranges and from the inequalities that hold where the kernel has got to.
#include <ranges>

#include "passes/folder.h"

namespace weft::passes {

std::optional<bool> Folder::truth_of(Value condition) const {
  if (at(condition).type != boolean) return std::nullopt;
  if (is_constant(condition)) return at(condition).imm != 0;
  const auto& assumed = facts_[condition].assumed;
  return assumed && is_open(assumed->second) ? std::optional(assumed->first) : std::nullopt;
}

void Folder::assume(Value condition, bool truth) {
  std::vector<std::pair<Value, bool>> pending{{condition, truth}};
  while (!pending.empty()) {
    const auto [value, holds] = pending.back();
    pending.pop_back();
    if (truth_of(value)) continue;
    facts_[value].assumed = {holds, region()};
    const Inst inst = at(value);
    if (inst.op == Op::bit_not) pending.emplace_back(inst.args[0], !holds);
    if (inst.op == (holds ? Op::bit_and : Op::bit_or)) {
      for_each_operand(inst, [&, both = holds](Value operand) { pending.emplace_back(operand, both); });
    }
    if (!is_comparison(inst.op) || at(inst.args[0]).type != i64) continue;
    const Linear a = exact_form_of(inst.args[0]);
    const Linear b = exact_form_of(inst.args[1]);
    if (inst.op == Op::lt || inst.op == Op::le) {
      const bool strict = holds == (inst.op == Op::lt);
      assume_not_negative((holds ? b.minus(a) : a.minus(b)).plus(strict ? -1 : 0));
    } else if (inst.op == Op::in_range) {
      if (!holds || !is_not_negative(b)) continue;
      assume_not_negative(a);
      assume_not_negative(b.minus(a).plus(-1));
    } else if (holds != (inst.op == Op::eq)) {
      // Being unequal moves a bound by one.
      if (is_not_negative(a.minus(b))) assume_not_negative(a.minus(b).plus(-1));
      if (is_not_negative(b.minus(a))) assume_not_negative(b.minus(a).plus(-1));
    }
  }
}

void Folder::assume_not_negative(Linear sum) {
  if (sum.wrapped || sum.terms.empty()) return;
  std::vector<Slack>& slacks = facts_[sum.terms.back().atom].slacks;
  while (!slacks.empty() && !is_open(slacks.back().region)) slacks.pop_back();
  slacks.push_back({std::move(sum), region()});
}

void Folder::note_bounds(Value value) {
  const Inst inst = at(value);
  if (inst.type != i64) return;
  const auto stays_below = [&](Value limit) {
    assume_not_negative(exact_form_of(limit).minus(Linear::of(value)).plus(-1));
  };
  if (inst.op == Op::for_ || inst.op == Op::reduce) {
    stays_below(inst.args[0]);
    // A loop that runs at all has a positive count, so a count that was clamped at 0 was not.
    const Inst count = at(inst.args[0]);
    if (count.op == Op::max && is_number(count.args[1], 0)) stays_below(count.args[0]);
  } else if (inst.op == Op::index) {
    stays_below(out_.kernel.domain[inst.imm]);
  } else if (inst.op == Op::rem && range(inst.args[1]).low >= 1) {
    stays_below(inst.args[1]);
  } else if (inst.op == Op::min || inst.op == Op::max) {
    for_each_operand(inst, [&](Value operand) {
      assume_not_negative(exact_form_of(operand).minus(Linear::of(value)).times(inst.op == Op::min ? 1 : -1));
    });
  }
}

/// Cancels the goal's atoms, last first, by subtracting multiples of sums that are not negative.
bool Folder::prove(const Linear& goal, int& fuel) const {
  constexpr int latest_slacks = 8;
  if (goal.wrapped) return false;
  if (goal.extremes(ranges_).first >= 0) return true;
  for (const auto& [atom, scale] : std::views::reverse(goal.terms)) {
    const std::vector<Slack>& slacks = facts_[atom].slacks;
    for (auto slack = slacks.rbegin(); slack != slacks.rend() && slack - slacks.rbegin() < latest_slacks;
         ++slack) {
      const __int128_t step = slack->sum.terms.back().scale;
      const auto multiple = static_cast<std::int64_t>(scale / step);
      if (!is_open(slack->region) || multiple <= 0 || scale % step != 0) continue;
      if (--fuel < 0) return false;
      if (prove(goal.plus(slack->sum, -multiple), fuel)) return true;
    }
  }
  return false;
}

bool Folder::is_not_negative(const Linear& sum) const {
  int fuel = 24;
  return prove(sum, fuel);
}

bool Folder::is_below(Value a, Value b, std::int64_t gap) const {
  const DType type = at(a).type;
  if (type != i64 && !(range(a).known() && range(b).known())) return a == b && gap == 0 && !is_float(type);
  if (a == b) return gap == 0;
  if (__int128_t{range(a).high} + gap <= range(b).low) return true;
  return type == i64 && is_not_negative(exact_form_of(b).minus(exact_form_of(a)).plus(-gap));
}

std::optional<bool> Folder::decide(Op comparison, Value a, Value b) const {
  if (comparison == Op::lt || comparison == Op::le) {
    const std::int64_t gap = comparison == Op::lt ? 1 : 0;
    if (is_below(a, b, gap)) return true;
    if (is_below(b, a, 1 - gap)) return false;
  } else if (comparison == Op::in_range) {
    if (is_below(a, b, 1) &&
        (range(a).low >= 0 || (at(a).type == i64 && is_not_negative(exact_form_of(a))))) {
      return true;
    }
  } else {
    if (is_below(a, b, 1) || is_below(b, a, 1)) return comparison == Op::ne;
    if (is_below(a, b, 0) && is_below(b, a, 0)) return comparison == Op::eq;
  }
  return std::nullopt;
}

Value Folder::fold_comparison(const Inst& inst) {
  if (!is_comparison(inst.op)) return no_value;
  const Value a = inst.args[0];
  const Value b = inst.args[1];
  if (const std::optional<bool> known = decide(inst.op, a, b)) return truth(*known);
  if ((inst.op != Op::eq && inst.op != Op::ne) || !is_number(b, 0)) return no_value;
  const Value flag = at(a).op == Op::cast ? at(a).args[0] : a;
  if (at(flag).type != boolean) return no_value;
  return inst.op == Op::ne ? flag : op(Op::bit_not, flag);
}

}  // namespace weft::passes
