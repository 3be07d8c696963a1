#include <algorithm>
#include <map>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class Rematerialiser final : public Rewriter {
 public:
  explicit Rematerialiser(const Kernel& kernel) : Rewriter(kernel), indices_(kernel) {
    std::map<Value, Uses> locals;
    for (Value at = 0; at < in.size(); ++at) {
      const Inst& inst = in[at];
      if (inst.op == Op::cast && inst.type == i64 && in[inst.args[0]].op == Op::load_local)
        locals[in[inst.args[0]].args[0]].holds_subscripts = true;
      if (family_of(inst.op) != ir::Family::local || inst.op == Op::local) continue;
      Uses& uses = locals[inst.args[0]];
      (inst.op == Op::load_local ? uses.loads : uses.others).push_back(at);
    }
    for (const auto& [local, uses] : locals) {
      if (uses.holds_subscripts && is_filled_cheaply(local, uses)) stores_[local] = uses.others[1];
    }
  }

 private:
  struct Uses {
    std::vector<Value> loads;
    std::vector<Value> others;
    bool holds_subscripts = false;
  };

  /// Whether one short loop fills all of a local with a formula, before anything reads it.
  [[nodiscard]] bool is_filled_cheaply(Value local, const Uses& uses) const {
    constexpr Value longest = 10;
    if (uses.others.size() != 2) return false;
    const Inst& reserve = in[uses.others[0]];
    const Inst& store = in[uses.others[1]];
    if (reserve.op != Op::reserve || store.op != Op::store_local) return false;
    const Value loop = store.args[1];
    if (in[loop].op != Op::for_ || indices_.parent(loop) != indices_.parent(local)) return false;
    const auto is_formula = [&](const Inst& inst) {
      return is_expression(inst.op) && !is_math(inst.op) &&
             (inst.op != Op::load || !in.buffers[inst.imm].written);
    };
    return in.closer(loop) == uses.others[1] + 1 && in.closer(loop) - loop <= longest &&
           in.closer(loop) < uses.loads.front() && indices_.are_same(in[loop].args[0], reserve.args[1]) &&
           std::all_of(&in[loop + 1], &store, is_formula);
  }

  Value visit(Value at) override {
    const auto found = in[at].op == Op::load_local ? stores_.find(in[at].args[0]) : stores_.end();
    if (found == stores_.end()) return copy(at);
    // The loop that filled the local stays behind, as dead code.
    const Inst& store = in[found->second];
    map[store.args[1]] = map[in[at].args[1]];
    walk(store.args[1] + 1, found->second);
    map[at] = map[store.args[2]];
    return at + 1;
  }

  Indices indices_;
  /// For each local that is replaced, its one store.
  std::map<Value, Value> stores_;
};

}  // namespace

Kernel rematerialise_subscripts(const Kernel& kernel) { return Rematerialiser(kernel).run(); }

}  // namespace weft::passes
