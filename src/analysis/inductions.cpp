#include "analysis/inductions.h"

#include <algorithm>
#include <map>

namespace weft::analysis {
namespace {

using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Value;

/// A sum of a few such numbers, and a var that stays between them, is exact in a double.
constexpr Range modest{-(std::int64_t{1} << 44), std::int64_t{1} << 44};
/// A sum may have three levels of such terms. Adding a small constant counts for little, as unrolling makes
/// long chains.
constexpr int level = 64;
constexpr int deepest_sum = 3 * level;
constexpr Range small{-(1 << 30), 1 << 30};

class Finder {
 public:
  Finder(const ir::Kernel& kernel, const Indices& indices, Value loop)
      : kernel_(kernel), indices_(indices), loop_(loop) {
    for (Value at = loop; at < kernel.closer(loop); ++at) {
      if (kernel[at].op != Op::write || kernel[at].args[0] > loop) continue;
      const auto [entry, is_first] = writes_.emplace(kernel[at].args[0], at);
      if (!is_first || indices.parent(at) != loop) entry->second = no_value;
    }
  }

  LoopInductions run() {
    for (const auto& [var, write] : writes_) {
      if (const std::optional<Induction> found = as_induction(var, write)) found_.vars.push_back(*found);
    }
    if (found_.vars.empty()) return {};
    if (kernel_[loop_].op == Op::loop) {
      find_trip_count();
    } else {
      steps_ = indices_.range(kernel_[loop_].args[0]).high;
    }
    std::erase_if(found_.vars, [&](const Induction& one) { return one.var != tested_ && !stays_exact(one); });
    return found_;
  }

 private:
  [[nodiscard]] Range range_of_sum(const Affine& sum) const {
    const auto [low, high] = sum.extremes(indices_.ranges());
    return range_between(low, high);
  }

  /// A value as a sum of fixed whole numbers and of vars, each of which stands for its value as a step
  /// starts.
  [[nodiscard]] std::optional<Affine> sum_of(Value value, int depth = deepest_sum) const {
    const Inst& inst = kernel_[value];
    if (value < loop_ || is_leaf(inst.op)) {
      const Range range = indices_.range(value);
      if (!range.within(modest) || inst.type == boolean) return std::nullopt;
      return range.low == range.high ? Affine{.constant = range.low} : Affine::of(value);
    }
    if (inst.op == Op::read) {
      const auto write = writes_.find(inst.args[0]);
      if (write == writes_.end() || write->second == no_value || write->second < value) return std::nullopt;
      return Affine::of(inst.args[0]);
    }
    if (inst.type != i64 && inst.type != f64) return std::nullopt;
    if (inst.op == Op::cast) return sum_of(inst.args[0], depth);
    if (depth <= 0 || (inst.op != Op::add && inst.op != Op::sub)) return std::nullopt;
    const bool adds_little =
        kernel_[inst.args[1]].op == Op::constant && indices_.range(inst.args[1]).within(small);
    const std::optional<Affine> a = sum_of(inst.args[0], depth - (adds_little ? 1 : level));
    const std::optional<Affine> b = sum_of(inst.args[1], depth - level);
    return a && b ? combine(inst.op, *a, *b) : std::nullopt;
  }

  [[nodiscard]] bool is_fixed(const Affine& sum) const {
    return std::ranges::none_of(sum.terms,
                                [&](const auto& term) { return kernel_[term.atom].op == Op::var; });
  }

  [[nodiscard]] std::optional<Induction> as_induction(Value var, Value write) const {
    const DType type = kernel_[var].type;
    if (write == no_value || (type != f64 && !is_integer(type))) return std::nullopt;
    const Value value = kernel_[write].args[1];
    const Inst& next = kernel_[value];
    std::optional<Affine> sum;
    if (type == i64 || type == f64) {
      sum = sum_of(value);
    } else if ((next.op == Op::cast || next.op == Op::bitcast) && kernel_[next.args[0]].type == i64) {
      sum = sum_of(next.args[0]);
    } else if (next.op == Op::add || next.op == Op::sub) {
      const std::optional<Affine> a = sum_of(next.args[0], 0);
      const std::optional<Affine> b = sum_of(next.args[1], 0);
      if (a && b) sum = combine(next.op, *a, *b);
    }
    if (!sum || sum->scale_of(var) != 1 || !is_fixed(sum->without(var))) return std::nullopt;
    const Value given = indices_.value_on_entry(var, loop_);
    const Value start = given != no_value ? given : var;
    if (!sum_of(start) || range_of_sum(sum->without(var)).contains(0)) return std::nullopt;
    return Induction{var, write, start, sum->without(var)};
  }

  [[nodiscard]] bool stays_exact(const Induction& one) const {
    if (!steps_) return false;
    const Range moved =
        range_of_arithmetic(Op::mul, range_of_sum(one.step), {0, std::max<std::int64_t>(*steps_, 0)});
    const Range reached = range_of_arithmetic(Op::add, indices_.range(one.start), moved);
    return reached.within(exact_range(kernel_[one.var].type)) &&
           reached.within({16 * modest.low, 16 * modest.high});
  }

  void find_trip_count() {
    bool comes_first = true;
    for (Value at = loop_ + 1; at < kernel_.closer(loop_) && !found_.trips; ++at) {
      const Inst& inst = kernel_[at];
      if (inst.op == Op::exit && inst.args[0] == loop_ && indices_.parent(at) == loop_) {
        try_condition(inst.args[1], false, comes_first, 8);
      } else if (!is_expression(inst.op) && inst.op != Op::read) {
        comes_first = false;
      }
    }
  }

  /// The loop goes on only while `condition` has the value `passes`.
  void try_condition(Value condition, bool passes, bool comes_first, int depth) {
    const Inst& inst = kernel_[condition];
    if (found_.trips || depth == 0) return;
    if (inst.op == Op::bit_not) return try_condition(inst.args[0], !passes, comes_first, depth - 1);
    if (inst.op == (passes ? Op::bit_and : Op::bit_or)) {
      for (const int k : {0, 1}) try_condition(inst.args.at(k), passes, comes_first, depth - 1);
    }
    if (inst.op != Op::lt && inst.op != Op::le) return;
    const std::optional<Affine> a = sum_of(inst.args[0]);
    const std::optional<Affine> b = sum_of(inst.args[1]);
    if (!a || !b) return;
    const Affine slack = (passes ? b->minus(*a) : a->minus(*b)).plus(passes == (inst.op == Op::lt) ? -1 : 0);
    for (const Induction& one : found_.vars) {
      const std::int64_t sign = slack.scale_of(one.var);
      const auto has_only_this = [&](const Affine& side) { return is_fixed(side.without(one.var)); };
      if ((sign != 1 && sign != -1) || !has_only_this(*a) || !has_only_this(*b)) continue;
      const Affine step = one.step.times(-sign);
      if (range_of_sum(step).low < 1) continue;
      // The var reaches this limit at most, and then takes one more step, or two if the test comes later.
      const Affine limit = slack.without(one.var).times(-sign);
      const Range last = range_of_sum(limit.plus(one.step, comes_first ? 1 : 2));
      const Range second =
          range_of_sum(sum_of(one.start).value_or(Affine{}).plus(one.step, comes_first ? 0 : 1));
      const Range room = exact_range(kernel_[one.var].type);
      if (sign < 0 ? std::max(last.high, second.high) > room.high : std::min(last.low, second.low) < room.low)
        continue;
      const Affine first_slack = slack.without(one.var).plus(sum_of(one.start).value_or(Affine{}), sign);
      found_.trips = {condition, passes, first_slack, step, comes_first};
      steps_ = std::max<std::int64_t>(range_of_sum(first_slack).high, 0) / range_of_sum(step).low + 2;
      tested_ = one.var;
      return;
    }
  }

  const ir::Kernel& kernel_;
  const Indices& indices_;
  Value loop_;
  /// For each outer var that the loop writes: the write, or no_value unless there is exactly one in every
  /// step.
  std::map<Value, Value> writes_;
  LoopInductions found_;
  /// The most steps that the loop takes, and the var whose test says so.
  std::optional<std::int64_t> steps_;
  Value tested_ = no_value;
};

}  // namespace

LoopInductions find_inductions(const ir::Kernel& kernel, const Indices& indices, Value loop) {
  return Finder(kernel, indices, loop).run();
}

}  // namespace weft::analysis
