#include "analysis/stride.h"

#include <algorithm>

#include "analysis/affine.h"

namespace weft::analysis {

using ir::Op;
using ir::Value;

Stride either(const Stride& a, const Stride& b) {
  if (a == b) return a;
  return a.varying() || b.varying() ? Stride::irregular() : Stride::by(std::nullopt);
}

Stride stride_of(const ir::Kernel& kernel, const ir::Inst& inst, std::span<const Stride> strides) {
  const auto operands = std::span(inst.args).first(inst.arity());
  if (std::ranges::all_of(operands, [&](Value operand) { return strides[operand].uniform(); })) return {};
  if (inst.type != i64 ||
      std::ranges::any_of(operands, [&](Value operand) { return strides[operand].varying(); }))
    return Stride::irregular();
  if (inst.op == Op::select) return either(strides[operands[1]], strides[operands[2]]);
  if (!may_be_affine(inst.op)) return Stride::irregular();

  const auto form_of = [&](Value operand) {
    const std::optional<std::int64_t> number = kernel.known(operand);
    return number ? Affine{.constant = *number} : Affine::of(operand);
  };
  const std::optional<Affine> form = combine(inst.op, form_of(operands.front()), form_of(operands.back()));
  if (!form) {
    const bool is_scaled =
        strides[operands[1]].uniform() || (inst.op == Op::mul && strides[operands[0]].uniform());
    return is_scaled ? Stride::by(std::nullopt) : Stride::irregular();
  }
  Affine total;
  for (const auto& [operand, scale] : form->terms) {
    const std::optional<std::int64_t> step = strides[operand].step;
    if (!step) return Stride::by(std::nullopt);
    total = total.plus({.constant = *step}, scale);
  }
  return Stride::by(total.constant);
}

}  // namespace weft::analysis
