#include "backends/cpu/codegen/interior.h"

#include "backends/cpu/codegen/arithmetic.h"

namespace weft::cpu {

Node emit_interior_test(Writer& out, const ir::Kernel& test, const Nodes& params, const Nodes& position) {
  Node passes = out.constant(boolean, 1);
  Nodes values(test.size());
  for (ir::Value v = 0; v < test.size(); ++v) {
    const ir::Inst& inst = test[v];
    Nodes operands;
    for (const ir::Value arg : std::span(inst.args).first(inst.arity())) operands.push_back(values[arg]);
    switch (inst.op) {
      case ir::Op::constant: values[v] = out.constant(inst.type, inst.imm); break;
      case ir::Op::param: values[v] = params[inst.imm]; break;
      case ir::Op::index: values[v] = position[inst.imm]; break;
      case ir::Op::check: passes = out.both(passes, operands[0]); break;
      default:
        values[v] = compute(out, inst.op, test[inst.args.at(inst.arity() - 1)].type, inst.type, operands);
    }
  }
  return passes;
}

}  // namespace weft::cpu
