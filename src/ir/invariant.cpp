#include "ir/invariant.h"

#include <algorithm>

#include "support/error.h"

namespace weft::ir {

namespace {

std::vector<bool> find_exact(const Kernel& kernel, bool within_regions) {
  std::vector<bool> found(kernel.size());
  int depth = 0;
  for (Value value = 0; value < kernel.size(); ++value) {
    const Inst& inst = kernel[value];
    depth += (opens_region(inst.op) ? 1 : 0) - (closes_region(inst.op) ? 1 : 0);
    const bool exact =
        (is_scalar_op(inst.op) && !is_math(inst.op)) || inst.op == Op::constant || inst.op == Op::param;
    found[value] = (depth == 0 || within_regions) && exact &&
                   std::ranges::all_of(inst.args, [&](Value arg) { return arg == no_value || found[arg]; });
  }
  return found;
}

}  // namespace

std::vector<bool> find_invariants(const Kernel& kernel) { return find_exact(kernel, false); }
std::vector<bool> find_uniforms(const Kernel& kernel) { return find_exact(kernel, true); }

std::vector<Value> find_dependencies(const Kernel& kernel, std::span<const Value> wanted) {
  std::vector<bool> needed(kernel.size());
  for (const Value value : wanted) needed[value] = true;
  std::vector<Value> found;
  for (Value value = kernel.size(); value-- > 0;) {
    if (!needed[value]) continue;
    found.push_back(value);
    for (int k = 0; k < kernel[value].arity(); ++k) needed[kernel[value].args.at(k)] = true;
  }
  std::ranges::reverse(found);
  return found;
}

HostValues::HostValues(const Kernel& kernel, std::span<const Value> wanted) {
  const std::vector<bool> uniform = find_uniforms(kernel);
  for (const Value value : wanted) {
    ensure(value < kernel.size() && uniform[value], "the host cannot compute a value that a launch needs");
  }
  std::vector<Value> position(kernel.size());
  for (const Value value : find_dependencies(kernel, wanted)) {
    position[value] = static_cast<Value>(steps_.size());
    steps_.push_back(kernel[value]);
    for (Value& arg : steps_.back().args) arg = arg == no_value ? arg : position[arg];
  }
  for (const Value value : wanted) results_.push_back(position[value]);
}

bool HostValues::is_constant() const { return std::ranges::count(steps_, Op::param, &Inst::op) == 0; }

std::vector<std::int64_t> HostValues::evaluate(std::span<const Bits> scalars) const {
  // The results, followed by the value of each step.
  std::vector<std::int64_t> values(results_.size() + steps_.size());
  const std::span computed = std::span(values).subspan(results_.size());
  for (std::size_t k = 0; k < steps_.size(); ++k) {
    const Inst& step = steps_[k];
    Bits bits = step.op == Op::param ? scalars[step.imm] : step.imm;
    if (is_scalar_op(step.op)) {
      std::array<Bits, 3> x{};
      for (int i = 0; i < step.arity(); ++i) x.at(i) = to_bits(computed[step.args.at(i)]);
      bits = ir::evaluate(step.op, steps_[step.args.at(step.arity() - 1)].type, step.type, x);
    }
    computed[k] = from_bits<std::int64_t>(bits);
  }
  for (std::size_t k = 0; k < results_.size(); ++k) values[k] = computed[results_[k]];
  values.resize(results_.size());
  return values;
}

}  // namespace weft::ir
