#include <map>

#include "ir/rare.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class BranchConverter final : public Rewriter {
 public:
  explicit BranchConverter(const Kernel& kernel) : Rewriter(kernel), indices_(kernel) {}

 private:
  /// The new value of each old var that the converted branches have written so far.
  using Assigned = std::map<Value, Value>;

  /// Whether a load inside an if_ is made whichever side is taken.
  [[nodiscard]] bool is_unconditional(Value load, Value branch) const {
    const auto makes_it = [&](Value side) {
      for (Value at = side + 1; at < in.closer(side); ++at) {
        if (in[at].op == Op::load && indices_.parent(at) == side && indices_.are_same(at, load)) return true;
      }
      return false;
    };
    const Value middle = in.closer(branch);
    return !in.buffers[in[load].imm].written && in[middle].op == Op::else_ && makes_it(branch) &&
           makes_it(middle);
  }

  /// Whether both sides together cost about as little as a mispredicted branch, and are harmless to run.
  [[nodiscard]] bool is_convertible(Value at) const {
    constexpr int budget = 24;
    constexpr int division = 8;
    int cost = 0;
    constexpr Value longest = 200;
    const Value end = end_of(in, at);
    if (end - at > longest) return false;
    for (Value inside = at; inside < end; ++inside) {
      const Op op = in[inside].op;
      const bool branches = op == Op::if_ || op == Op::else_ || op == Op::end;
      if (op == Op::load && is_unconditional(inside, at)) continue;
      if (!branches && !is_pure(op) && family_of(op) != ir::Family::variable) return false;
      // A remainder of floats is a loop on most devices.
      if (is_math(op) || (op == Op::rem && is_float(in[inside].type)) || ir::opens_rare(in, inside))
        return false;
      if (op == Op::div || op == Op::rem || op == Op::sqrt) cost += division;
      if (is_scalar_op(op) || op == Op::write) ++cost;
    }
    return cost <= budget;
  }

  Value value_of(Value var, const Assigned& assigned) {
    const auto found = assigned.find(var);
    return found != assigned.end() ? found->second : out.read(map[var]);
  }

  Assigned speculate(Value first, Value last, Assigned assigned) {
    for (Value at = first; at < last;) {
      const Inst& inst = in[at];
      if (inst.op == Op::if_) {
        assigned = merge(at, assigned);
        at = end_of(in, at);
        continue;
      }
      if (inst.op == Op::var) assigned[at] = map[inst.args[0]];
      if (inst.op == Op::write) assigned[inst.args[0]] = map[inst.args[1]];
      if (inst.op == Op::read) map[at] = value_of(inst.args[0], assigned);
      if (is_expression(inst.op)) copy(at);
      ++at;
    }
    // The vars that were declared here end here.
    assigned.erase(assigned.lower_bound(first), assigned.end());
    return assigned;
  }

  Assigned merge(Value at, const Assigned& before) {
    const Value middle = in.closer(at);
    const Assigned taken = speculate(at + 1, middle, before);
    const Assigned other = speculate(middle + 1, end_of(in, at) - 1, before);
    Assigned merged = taken;
    merged.insert(other.begin(), other.end());
    for (auto& [var, value] : merged) {
      const Value if_true = value_of(var, taken);
      value = out.select(map[in[at].args[0]], if_true, value_of(var, other));
    }
    return merged;
  }

  Value visit(Value at) override {
    if (in[at].op != Op::if_ || !is_convertible(at)) return copy(at);
    for (const auto& [var, value] : merge(at, {})) out.write(map[var], value);
    return end_of(in, at);
  }

  Indices indices_;
};

}  // namespace

Kernel convert_branches(const Kernel& kernel) { return BranchConverter(kernel).run(); }

}  // namespace weft::passes
