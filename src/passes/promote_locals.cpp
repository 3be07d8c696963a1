#include <map>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class LocalPromoter final : public Rewriter {
 public:
  explicit LocalPromoter(const Kernel& kernel) : Rewriter(kernel) {
    for (Value at = 0; at < in.size(); ++at) {
      const Inst& inst = in[at];
      if (inst.op == Op::local) vars_[at] = {};
      if (family_of(inst.op) != ir::Family::local || inst.op == Op::reserve || !vars_.contains(inst.args[0]))
        continue;
      std::map<Bits, Value>& vars = vars_[inst.args[0]];
      vars[in[inst.args[1]].imm] = no_value;
      if (inst.op == Op::snapshot || in[inst.args[1]].op != Op::constant || vars.size() > max_vars) {
        vars_.erase(inst.args[0]);
      }
    }
  }

 private:
  static constexpr std::size_t max_vars = 256;

  Value visit(Value at) override {
    const Inst& inst = in[at];
    const auto local = vars_.find(inst.op == Op::local ? at : inst.args[0]);
    if (local == vars_.end()) return copy(at);
    if (inst.op == Op::local) {
      for (auto& [index, var] : local->second) var = out.var(out.constant(inst.type, 0));
    } else if (inst.op == Op::load_local) {
      map[at] = out.read(local->second[in[inst.args[1]].imm]);
    } else if (inst.op == Op::store_local) {
      out.write(local->second[in[inst.args[1]].imm], map[inst.args[2]]);
    }
    return at + 1;
  }

  /// For each local that is promoted, the var for each index in use.
  std::map<Value, std::map<Bits, Value>> vars_;
};

}  // namespace

Kernel promote_locals(const Kernel& kernel) { return LocalPromoter(kernel).run(); }

}  // namespace weft::passes
