#include <algorithm>
#include <map>

#include "analysis/ranges.h"
#include "ir/invariant.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

/// Lanes run along axis 0, and a shorter one would leave most of them idle.
constexpr std::int64_t shortest_axis = 16;

class Splitter final : public Rewriter {
 public:
  explicit Splitter(const Kernel& kernel) : Rewriter(kernel), ranges_(find_ranges(kernel)) {
    const std::vector<bool> invariant = ir::find_invariants(in);
    for (const Inst& inst : in.insts) {
      if ((inst.op != Op::div && inst.op != Op::rem) || inst.type != i64) continue;
      const Value flat = inst.args[0];
      const Value n = inst.args[1];
      const Range bounds = ranges_[n];
      const bool is_constant = in[n].op == Op::constant;
      if (is_flat_axis(flat) && axis_ == no_value) {
        // A short last row would change the numbers of the elements along later axes.
        if ((is_constant || invariant[n]) && bounds.low >= 1 && bounds.high >= shortest_axis &&
            (in.domain.size() == 1 || divides(n, in.domain[0]))) {
          axis_ = flat;
          splits_[flat].divisor = n;
        }
      } else if (in[flat].op == Op::for_) {
        const Value count = in[flat].args[0];
        const bool splits = is_constant
                                ? bounds.low > 1 && divides(n, count)
                                : n < flat && bounds.low >= (other_factor(count, n) != no_value ? 0 : 1);
        if (splits) splits_.try_emplace(flat, Split{.divisor = n});
      }
    }
  }

 private:
  /// The old counter is `quotient * divisor + remainder`, of which only the divisor is an old value.
  struct Split {
    Value divisor = no_value;
    Value quotient = no_value;
    Value remainder = no_value;
  };

  [[nodiscard]] bool is_flat_axis(Value value) const {
    return in[value].op == Op::index && in[value].imm == 0;
  }

  [[nodiscard]] bool are_same(Value a, Value b) const {
    return a == b || (in[a].op == Op::constant && in[b].op == Op::constant && in[a].imm == in[b].imm);
  }

  [[nodiscard]] Value other_factor(Value product, Value n) const {
    const Inst& inst = in[product];
    if (inst.op != Op::mul) return no_value;
    return are_same(inst.args[1], n) ? inst.args[0] : are_same(inst.args[0], n) ? inst.args[1] : no_value;
  }

  [[nodiscard]] bool divides(Value n, Value count) const {
    if (in[count].op == Op::constant)
      return in[n].op == Op::constant && ranges_[count].low % ranges_[n].low == 0;
    return other_factor(count, n) != no_value && ranges_[count].known();
  }

  /// A constant is made anew, since the old one may not be in sight yet.
  Value divisor_of(const Split& split) {
    return in[split.divisor].op == Op::constant ? out.append(in[split.divisor]) : map[split.divisor];
  }

  /// How many rows of `n` it takes to cover an old count.
  Value rows_of(Value count, const Split& split, Value n) {
    if (divides(split.divisor, count)) {
      const Value factor = other_factor(count, split.divisor);
      return factor != no_value ? map[factor] : out.div(map[count], n);
    }
    const Value one = out.integer(1);
    const Value rows = out.add(out.div(out.sub(map[count], one), n), one);
    const Value is_empty = out.op(Op::lt, map[count], one);
    return out.select(is_empty, out.integer(0), rows);
  }

  void begin() override {
    if (axis_ == no_value) return;
    Split& split = splits_[axis_];
    std::vector<Value> needed = in.domain;
    needed.push_back(split.divisor);
    for (const Value at : ir::find_dependencies(in, needed)) copy(at);
    const Value extent = in.domain[0];
    const Value n = divisor_of(split);
    is_guarded_ = !divides(split.divisor, extent);
    const Value rows = rows_of(extent, split, n);
    split.remainder = out.axis(is_guarded_ ? out.op(Op::min, n, map[extent]) : n);
    split.quotient = out.axis(rows);
    for (std::size_t axis = 1; axis < in.domain.size(); ++axis)
      out.kernel.domain.push_back(map[in.domain[axis]]);
    flat_ = out.add(out.mul(split.quotient, n), split.remainder);
    if (is_guarded_) out.begin_if(out.op(Op::lt, flat_, map[extent]));
  }

  void finish() override {
    if (is_guarded_) out.end();
  }

  Value split_loop(Value at, Split& split) {
    const Value count = in[at].args[0];
    const Value n = divisor_of(split);
    split.quotient = out.begin_for(rows_of(count, split, n));
    const Value first = out.mul(split.quotient, n);
    split.remainder =
        out.begin_for(divides(split.divisor, count) ? n : out.op(Op::min, n, out.sub(map[count], first)));
    map[at] = out.add(first, split.remainder);
    redirect_exits(at, split.quotient);
    walk(at + 1, in.closer(at));
    out.end();
    out.end();
    return in.closer(at) + 1;
  }

  Value visit(Value at) override {
    const Inst& inst = in[at];
    if (inst.op == Op::index && axis_ != no_value) {
      map[at] = inst.imm == 0 ? flat_ : out.emit(Op::index, i64, {}, inst.imm + 1);
      return at + 1;
    }
    if (inst.op == Op::for_ && splits_.contains(at)) return split_loop(at, splits_[at]);
    const auto split = inst.op == Op::div || inst.op == Op::rem ? splits_.find(inst.args[0]) : splits_.end();
    if (split == splits_.end() || !are_same(inst.args[1], split->second.divisor)) return copy(at);
    map[at] = inst.op == Op::div ? split->second.quotient : split->second.remainder;
    return at + 1;
  }

  std::vector<Range> ranges_;
  std::map<Value, Split> splits_;
  /// The old index along axis 0, if that is split, and its new form.
  Value axis_ = no_value;
  Value flat_ = no_value;
  /// The last row may be short.
  bool is_guarded_ = false;
};

}  // namespace

Kernel split_flat_index(const Kernel& kernel) { return Splitter(kernel).run(); }

}  // namespace weft::passes
