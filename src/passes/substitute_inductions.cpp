#include <algorithm>
#include <map>
#include <set>

#include "analysis/inductions.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class InductionSubstituter final : public Rewriter {
 public:
  explicit InductionSubstituter(const Kernel& kernel) : Rewriter(kernel), indices_(kernel) {}

 private:
  /// An induction var of a loop that is being translated. The other members are new values.
  struct Active {
    Induction induction;
    Value start;
    Value step;
    Value counter;
  };

  Value before_loop(Value atom) {
    if (in[atom].op == Op::var) return out.read(map[atom]);
    // A leaf may not have been translated yet.
    return is_leaf(in[atom].op) ? out.append(in[atom]) : map[atom];
  }

  Value emit_whole(const Affine& sum) {
    Value total = out.integer(sum.constant);
    for (const auto& [atom, scale] : sum.terms) {
      total = out.add(total, out.mul(out.cast(before_loop(atom), i64), out.integer(scale)));
    }
    return total;
  }

  Value emit_count(const TripCount& trips) {
    const Value step = emit_whole(trips.step);
    // Division rounds towards 0, so this is not positive if the first test fails.
    const Value passed = out.div(out.add(emit_whole(trips.slack), step), step);
    return trips.comes_first ? passed : out.add(out.op(Op::max, passed, out.integer(0)), out.integer(1));
  }

  Value translate_loop(Value loop) {
    const auto [vars, trips] = find_inductions(in, indices_, loop);
    for (const Induction& one : vars) {
      const Value start = before_loop(one.start);
      active_.emplace(one.var, Active{one, start, emit_whole(one.step), no_value});
    }
    if (trips) {
      map[loop] = out.begin_for(emit_count(*trips));
      if (trips->comes_first) settled_[trips->comparison] = trips->passes;
    } else {
      copy(loop);
    }
    const bool runs_to_its_end = !vars.empty() && !is_left_early(loop, trips);
    for (const Induction& one : vars) {
      active_.at(one.var).counter = map[loop];
      if (runs_to_its_end) dropped_.insert(one.write);
    }
    walk(loop + 1, in.closer(loop));
    copy(in.closer(loop));
    for (const Induction& one : vars) {
      // With one write after the loop, the var may be an induction of the loop around this one.
      if (runs_to_its_end) {
        const Value done = out.op(Op::max, out.kernel[map[loop]].args[0], out.integer(0));
        out.write(map[one.var], value_after(active_.at(one.var), done, in[one.var].type));
      }
      active_.erase(one.var);
    }
    return in.closer(loop) + 1;
  }

  [[nodiscard]] bool is_left_early(Value loop, const std::optional<TripCount>& trips) const {
    const auto is_replaced = [&](Value condition) {
      while (in[condition].op == Op::bit_not) condition = in[condition].args[0];
      return trips && trips->comes_first && condition == trips->comparison;
    };
    return std::any_of(&in[loop], &in[in.closer(loop)], [&](const Inst& inst) {
      return inst.op == Op::exit && inst.args[0] <= loop &&
             !(inst.args[0] == loop && is_replaced(inst.args[1]));
    });
  }

  /// What a read of an induction var gives, as `type`.
  Value closed_form(Value read, DType type) {
    const Active& active = active_.at(in[read].args[0]);
    return value_after(
        active, read > active.induction.write ? out.add(active.counter, out.integer(1)) : active.counter,
        type);
  }

  Value value_after(const Active& active, Value done, DType type) {
    const auto& [induction, start, step, counter] = active;
    const Value moved = out.mul(done, step);
    // Subtracting 0 keeps a start of -0, and adding it would not.
    const bool may_be_minus_zero =
        indices_.range(induction.start).contains(0) && in[induction.start].op != Op::constant;
    if (type == f64 && may_be_minus_zero) return out.sub(start, out.cast(out.op(Op::neg, moved), f64));
    const Value value = out.add(out.cast(start, i64), moved);
    return type == i64 || type == f64 ? out.cast(value, type) : out.emit(Op::bitcast, type, {value});
  }

  [[nodiscard]] bool reads_induction(Value at) const {
    return in[at].op == Op::read && active_.contains(in[at].args[0]);
  }

  Value visit(Value at) override {
    const Inst& inst = in[at];
    if (inst.op == Op::for_ || inst.op == Op::loop) return translate_loop(at);
    if (const auto found = settled_.find(at); found != settled_.end()) {
      map[at] = out.truth(found->second);
    } else if (reads_induction(at)) {
      map[at] = closed_form(at, inst.type);
    } else if (inst.op == Op::cast && inst.type == i64 && reads_induction(inst.args[0]) &&
               inst.args[0] > active_loop_of(inst.args[0])) {
      map[at] = closed_form(inst.args[0], i64);
    } else if (!dropped_.contains(at)) {
      copy(at);
    }
    return at + 1;
  }

  [[nodiscard]] Value active_loop_of(Value read) const {
    return indices_.parent(active_.at(in[read].args[0]).induction.write);
  }

  Indices indices_;
  std::map<Value, Active> active_;
  /// The comparisons that a loop's count has replaced.
  std::map<Value, bool> settled_;
  /// The writes that move behind their loops.
  std::set<Value> dropped_;
};

}  // namespace

Kernel substitute_inductions(const Kernel& kernel) { return InductionSubstituter(kernel).run(); }

}  // namespace weft::passes
