#include "array/map.h"

#include <algorithm>
#include <optional>

#include "array/experiment.h"
#include "array/fusion.h"
#include "array/lowering.h"

namespace weft::detail {
namespace {

using ir::Op;
using ir::Value;

/// `f` of literals, if it uses only operations that give the same bits on every device.
std::optional<Literal> fold(const ScalarFunction& f, std::span<const NodePtr> operands) {
  ir::Builder code;
  std::vector<Scalar> x;
  Literal result{.origin = Literal::Origin::fixed};
  for (const NodePtr& node : operands) {
    const DType type = part_type(node->type);
    x.push_back({code.constant(type, node->literal.re),
                 is_complex(node->type) ? code.constant(type, node->literal.im) : ir::no_value});
    result.origin = std::max(result.origin, node->literal.origin);
  }
  const Scalar y = f(code, x);

  if (!fold_exactly(code.kernel, result.origin != Literal::Origin::fixed ? Experiment::current() : nullptr)) {
    return std::nullopt;
  }
  result.re = code.kernel[y.re].imm;
  result.im = y.is_complex() ? code.kernel[y.im].imm : 0;
  return result;
}

}  // namespace

bool fold_exactly(ir::Kernel& code, Experiment* experiment) {
  for (ir::Inst& inst : code.insts) {
    if (inst.op == Op::constant) continue;
    if (!ir::is_scalar_op(inst.op) || ir::is_math(inst.op)) return false;
    const auto arity = static_cast<std::size_t>(inst.arity());
    std::array<ir::Bits, 3> bits{};
    for (std::size_t k = 0; k < arity; ++k) bits.at(k) = code[inst.args.at(k)].imm;
    const DType operand = code[inst.args.at(arity - 1)].type;
    inst.imm = experiment != nullptr ? experiment->evaluate(inst.op, operand, inst.type, bits)
                                     : ir::evaluate(inst.op, operand, inst.type, bits);
  }
  return true;
}

Array map(DType result, const std::vector<Array>& operands, ScalarFunction f, int work) {
  std::vector<NodePtr> inputs(operands.size());
  std::ranges::transform(operands, inputs.begin(), &Array::node);
  Extents shape;
  for (const NodePtr& input : inputs) shape = broadcast_shape(shape, input->shape);

  if (std::ranges::all_of(inputs, [](const NodePtr& input) { return input->form == Node::Form::literal; })) {
    if (const std::optional<Literal> folded = fold(f, inputs)) {
      const auto placed =
          std::ranges::find_if(inputs, [](const NodePtr& input) { return input->device != nullptr; });
      return make_literal(result, *folded, std::move(shape),
                          placed != inputs.end() ? (*placed)->device : nullptr);
    }
  }
  for (NodePtr& input : inputs) {
    if (input->form == Node::Form::array) input = expand(Array(input), shape).node();
  }
  auto formula = [inputs, function = std::move(f)](Lowering& out, Index& index) {
    std::vector<Scalar> x;
    x.reserve(inputs.size());
    for (const NodePtr& input : inputs) x.push_back(out.element(input, index));
    return function(out, x);
  };
  return derive(result, std::move(shape),
                {.inputs = std::move(inputs),
                 .formula = std::move(formula),
                 .work = work,
                 .linear = true,
                 .pointwise = true});
}

Array map(Op op, const std::vector<Array>& operands) {
  const DType type = ir::scalar_op(op).rule == ir::TypeRule::compare ? boolean : operands.back().dtype();
  const auto f = [op](ir::Builder& out, std::span<const Scalar> x) {
    return Scalar{
        out.op(op, x[0].re, x.size() > 1 ? x[1].re : ir::no_value, x.size() > 2 ? x[2].re : ir::no_value)};
  };
  const bool slow = ir::is_math(op) || op == Op::rem || (op == Op::div && is_integer(type));
  return map(type, operands, f, slow ? function_work : arithmetic_work);
}

Array convert(const Array& a, DType type) {
  const DType from = a.dtype();
  if (from == type) return a;
  if (is_complex(from) && !is_complex(type) && type != boolean) {
    reject(Code::type_mismatch, "converting {} to {} would lose the imaginary part; use real, imag or abs",
           name_of(from), name_of(type));
  }
  return map(type, {a}, [type](ir::Builder& out, std::span<const Scalar> x) -> Scalar {
    const DType part = part_type(type);
    const Value re = out.cast(x[0].re, part);
    if (!is_complex(type) && !x[0].is_complex()) return {re};
    const Value im = x[0].is_complex() ? out.cast(x[0].im, part) : out.number(part, 0);
    return is_complex(type) ? Scalar{re, im} : Scalar{out.op(Op::bit_or, re, im)};
  });
}

}  // namespace weft::detail
