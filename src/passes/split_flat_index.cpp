#include <algorithm>
#include <map>

#include "ir/invariant.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

/// Lanes run along axis 0, and a shorter one would leave most of them idle.
constexpr std::int64_t shortest_axis = 16;

class Splitter final : public Rewriter {
 public:
  explicit Splitter(const Kernel& kernel) : Rewriter(kernel), indices_(kernel) {
    for (Value at = 0; at < in.size(); ++at) {
      if ((in[at].op == Op::div || in[at].op == Op::rem) && in[at].type == i64) consider(in[at]);
    }
  }

 private:
  /// A counter x, an axis or a loop's, for which the kernel divides x + offset by something fixed.
  struct Split {
    Value dividend = no_value;
    Value divisor = no_value;
    Affine offset{};
    /// New values, which replace the division's results.
    Value quotient = no_value;
    Value remainder = no_value;
  };

  [[nodiscard]] static bool is_zero(const Affine& sum) { return sum.terms.empty() && sum.constant == 0; }

  [[nodiscard]] Value other_factor(Value product, Value n) const {
    const Inst& inst = in[product];
    if (inst.op != Op::mul) return no_value;
    const auto is_n = [&](Value factor) { return indices_.difference(factor, n) == 0; };
    return is_n(inst.args[1]) ? inst.args[0] : is_n(inst.args[0]) ? inst.args[1] : no_value;
  }

  /// Whether `count` steps fill a whole number of rows.
  [[nodiscard]] bool is_exact(const Split& split, Value count) const {
    if (!is_zero(split.offset)) return false;
    const std::optional<std::int64_t> n = in.known(split.divisor);
    if (const auto steps = in.known(count)) return n && *steps % *n == 0;
    return other_factor(count, split.divisor) != no_value && indices_.range(count).known();
  }

  [[nodiscard]] bool suits_axis(const Split& split, std::size_t axis) const {
    const Range n = indices_.range(split.divisor);
    const auto is_fixed = [&](const Affine::Term& term) { return indices_.is_launch_constant(term.atom); };
    // Only the last axis can be padded without changing the numbers of the elements along the others.
    return indices_.is_launch_constant(split.divisor) && std::ranges::all_of(split.offset.terms, is_fixed) &&
           n.low >= 1 && n.high >= (axis == 0 ? shortest_axis : 2) && n.high <= ir::max_elements &&
           (axis + 1 == in.domain.size() || is_exact(split, in.domain[axis]));
  }

  [[nodiscard]] bool suits_loop(const Split& split, Value loop) const {
    const Value count = in[loop].args[0];
    const std::int64_t least = indices_.range(split.divisor).low;
    if (!is_zero(split.offset)) return false;
    if (in.known(split.divisor)) return least > 1 && is_exact(split, count);
    return split.divisor < loop && least >= (other_factor(count, split.divisor) != no_value ? 0 : 1);
  }

  void consider(const Inst& division) {
    if (indices_.range(division.args[0]).low < 0) return;
    const Affine dividend = indices_.exact_form(division.args[0]);
    for (const auto& [counter, scale] : dividend.terms) {
      const Inst& inst = in[counter];
      const Split split{division.args[0], division.args[1], dividend.without(counter)};
      if (scale != 1 || indices_.range(split.divisor).high < 2) continue;
      if (inst.op == Op::index && (axis_ == no_value || axis_ == counter) && suits_axis(split, inst.imm)) {
        axis_ = counter;
      } else if (inst.op != Op::for_ || !suits_loop(split, counter)) {
        continue;
      }
      // After the largest divisor, the smaller ones split the remainder in the next round.
      Split& chosen = splits_.try_emplace(counter, split).first->second;
      if (indices_.range(split.divisor).low > indices_.range(chosen.divisor).low) chosen = split;
    }
  }

  /// A constant is made anew, since the old one may not be in sight yet.
  Value divisor_of(const Split& split) {
    return in[split.divisor].op == Op::constant ? out.append(in[split.divisor]) : map[split.divisor];
  }

  /// How many rows of `n` it takes to cover an old count, which with its padding is `padded`.
  Value rows_of(Value count, Value padded, const Split& split, Value n) {
    if (is_exact(split, count)) {
      const Value factor = other_factor(count, split.divisor);
      return factor != no_value ? map[factor] : out.div(padded, n);
    }
    const Value one = out.integer(1);
    const Value rows = out.add(out.div(out.sub(padded, one), n), one);
    const Value is_empty = out.op(Op::lt, map[count], one);
    return out.select(is_empty, out.integer(0), rows);
  }

  void begin() override {
    if (axis_ == no_value) return;
    Split& split = splits_[axis_];
    const std::size_t axis = in[axis_].imm;
    std::vector<Value> needed = in.launch_values();
    needed.push_back(split.divisor);
    for (const Affine::Term& term : split.offset.terms) needed.push_back(term.atom);
    for (const Value at : ir::find_dependencies(in, needed)) copy(at);

    const Value extent = in.domain[axis];
    const Value n = divisor_of(split);
    const Value offset = emit_sum(split.offset);
    // The first element lies this far into its row. The dividend is not negative there, so nor is the offset.
    const Value shift = out.op(Op::rem, out.op(Op::max, offset, out.integer(0)), n);
    const Value padded = out.add(map[extent], shift);
    is_guarded_ = !is_exact(split, extent);

    Value padding = shift;
    for (std::size_t k = 0; k < axis; ++k) {
      out.kernel.domain.push_back(map[in.domain[k]]);
      padding = out.mul(padding, map[in.domain[k]]);
    }
    split.remainder = out.axis(is_guarded_ ? out.op(Op::min, n, padded) : n);
    const Value row = out.axis(rows_of(extent, padded, split, n));
    for (std::size_t k = axis + 1; k < in.domain.size(); ++k) out.kernel.domain.push_back(map[in.domain[k]]);
    split.quotient = out.add(row, out.div(offset, n));
    flat_ = out.sub(out.add(out.mul(row, n), split.remainder), shift);

    if (in.padding != no_value) out.kernel.padding = map[in.padding];
    if (!is_zero(split.offset))
      out.kernel.padding = in.padding != no_value ? out.add(map[in.padding], padding) : padding;
    if (is_guarded_) out.begin_if(out.op(is_zero(split.offset) ? Op::lt : Op::in_range, flat_, map[extent]));
  }

  void finish() override {
    if (is_guarded_) out.end();
  }

  Value split_loop(Value at, Split& split) {
    const Value count = in[at].args[0];
    const Value n = divisor_of(split);
    split.quotient = out.begin_for(rows_of(count, map[count], split, n));
    const Value first = out.mul(split.quotient, n);
    split.remainder =
        out.begin_for(is_exact(split, count) ? n : out.op(Op::min, n, out.sub(map[count], first)));
    map[at] = out.add(first, split.remainder);
    redirect_exits(at, split.quotient);
    walk(at + 1, in.closer(at));
    out.end();
    out.end();
    return in.closer(at) + 1;
  }

  Value visit(Value at) override {
    const Inst& inst = in[at];
    if (inst.op == Op::index && axis_ != no_value && inst.imm >= in[axis_].imm) {
      map[at] = inst.imm == in[axis_].imm ? flat_ : out.emit(Op::index, i64, {}, inst.imm + 1);
      return at + 1;
    }
    if (inst.op == Op::for_ && splits_.contains(at)) return split_loop(at, splits_[at]);
    if ((inst.op != Op::div && inst.op != Op::rem) || inst.type != i64) return copy(at);
    const Affine dividend = indices_.form(inst.args[0]);
    for (const Affine::Term& term : dividend.terms) {
      const auto found = splits_.find(term.atom);
      if (found == splits_.end()) continue;
      const Split& split = found->second;
      if (indices_.difference(inst.args[0], split.dividend) != 0 ||
          indices_.difference(inst.args[1], split.divisor) != 0)
        continue;
      map[at] = inst.op == Op::div ? split.quotient : split.remainder;
      return at + 1;
    }
    return copy(at);
  }

  Indices indices_;
  std::map<Value, Split> splits_;
  /// The old index along the axis that is split, if one is, and its new form.
  Value axis_ = no_value;
  Value flat_ = no_value;
  /// The first or last row may be short.
  bool is_guarded_ = false;
};

}  // namespace

Kernel split_flat_index(const Kernel& kernel) { return Splitter(kernel).run(); }

}  // namespace weft::passes
