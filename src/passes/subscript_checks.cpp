// The loop's checks concern values that it loads, so they guard only accesses whose indices come from those
// values. The reduce may take the loop in if its indices use no such value but that of the current step.
#include "passes/subscript_checks.h"

#include <algorithm>

#include "analysis/affine.h"
#include "ir/invariant.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

struct Pairing {
  const Kernel& kernel;
  Value loop;
  Value reduce;
  std::vector<Value> loads{};
  /// It takes the two counters to be equal.
  mutable AffineForms forms{kernel};

  [[nodiscard]] bool only_checks_loads() {
    std::vector<bool> loaded(kernel.size());
    for (Value at = loop + 1; at < kernel.closer(loop); ++at) {
      const Inst& inst = kernel[at];
      const bool loads_constant = inst.op == Op::load && !kernel.buffers[inst.imm].written;
      if (!is_pure(inst.op) && !loads_constant && !(inst.op == Op::check && loaded[inst.args[0]]))
        return false;
      if (loads_constant) loads.push_back(at);
      loaded[at] = loads_constant;
      for_each_operand(inst, [&](Value operand) { loaded[at] = loaded[at] || loaded[operand]; });
    }
    return true;
  }

  /// Fast arithmetic may round differently in two places.
  [[nodiscard]] bool is_same_load(Value a, Value b) const {
    return forms.are_same(a, b) && std::ranges::none_of(ir::find_dependencies(kernel, std::array{a, b}),
                                                        [&](Value value) { return kernel[value].fast; });
  }

  [[nodiscard]] bool may_feed_an_index(Value value) const {
    const Inst& inst = kernel[value];
    if (inst.op != Op::load) return is_pure(inst.op) || inst.op == Op::for_ || inst.op == Op::reduce;
    return !kernel.buffers[inst.imm].written && std::ranges::all_of(loads, [&](Value load) {
      return kernel[load].imm != inst.imm || is_same_load(load, value);
    });
  }

  [[nodiscard]] bool reduce_keeps_step() const {
    std::vector<Value> indices;
    for (Value at = reduce + 1; at < kernel.closer(reduce); ++at) {
      if (kernel[at].op == Op::load) {
        indices.push_back(kernel[at].args[0]);
      } else if (!is_pure(kernel[at].op)) {
        return false;
      }
    }
    return std::ranges::all_of(ir::find_dependencies(kernel, indices),
                               [&](Value value) { return may_feed_an_index(value); });
  }
};

}  // namespace

Value find_subscript_checks(const Kernel& kernel, Value reduce) {
  Value end = reduce - 1;
  while (end > 0 && is_pure(kernel[end].op)) --end;
  if (kernel[end].op != Op::end) return no_value;
  const Value loop = kernel[end].args[0];
  if (kernel[loop].op != Op::for_ || kernel[loop].args[0] != kernel[reduce].args[0]) return no_value;
  Pairing pairing{kernel, loop, reduce};
  pairing.forms.identify(loop, reduce);
  return pairing.only_checks_loads() && pairing.reduce_keeps_step() ? loop : no_value;
}

}  // namespace weft::passes
