#include "array/map.h"

#include <algorithm>
#include <optional>

#include "array/bounds.h"
#include "array/experiment.h"
#include "array/fusion.h"
#include "array/lowering.h"
#include "support/thread_context.h"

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

bool are_literals(const Nodes& nodes) {
  return std::ranges::all_of(nodes, [](const NodePtr& node) { return node->form == Node::Form::literal; });
}

NodePtr folded_node(DType type, const Literal& value, const Nodes& operands) {
  NodePtr node = literal_node(type, value);
  for (const NodePtr& operand : operands) {
    if (operand->shape.size() > node->shape.size()) node->shape = operand->shape;
    if (node->device == nullptr) node->device = operand->device;
  }
  return node;
}

/// One exact operation on real literals. Subscripts and sizes go through many, so this builds no IR.
NodePtr fold(Op op, DType type, const Nodes& operands) {
  std::array<ir::Bits, 3> bits{};
  Literal result{.origin = Literal::Origin::fixed};
  for (std::size_t k = 0; k < operands.size(); ++k) {
    bits.at(k) = operands[k]->literal.re;
    result.origin = std::max(result.origin, operands[k]->literal.origin);
  }
  Experiment* const experiment =
      result.origin != Literal::Origin::fixed ? thread_context.experiment : nullptr;
  const DType operand = operands.back()->type;
  result.re = experiment != nullptr ? experiment->evaluate(op, operand, type, bits)
                                    : ir::evaluate(op, operand, type, bits);
  return folded_node(type, result, operands);
}

NodePtr pointwise(DType type, Nodes&& inputs, Formula&& formula, int work) {
  Extents shape;
  for (const NodePtr& input : inputs) {
    if (!input->shape.empty()) shape = shape.empty() ? input->shape : broadcast_shape(shape, input->shape);
  }
  for (NodePtr& input : inputs) {
    if (input->form == Node::Form::array && !same(input->shape, shape))
      input = expand(Array(input), shape).node();
  }
  return derive_node(type, std::move(shape),
                     {.inputs = std::move(inputs),
                      .formula = std::move(formula),
                      .work = work,
                      .linear = true,
                      .access = Access::pointwise});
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

Array map(DType result, OperandNodes operands, ScalarFunction f, int work) {
  if (are_literals(operands.nodes)) {
    if (const std::optional<Literal> folded = fold(f, operands.nodes))
      return Array(folded_node(result, *folded, operands.nodes));
  }
  const Identity identity = f.identity();
  Formula formula(identity, [function = std::move(f)](Lowering& out, Index& index, const Expression& self) {
    SmallVector<Scalar, 4> x;
    for (const NodePtr& input : self.inputs) x.push_back(out.element(input, index));
    return function(out, x);
  });
  return Array(pointwise(result, std::move(operands.nodes), std::move(formula), work));
}

NodePtr map_nodes(Op op, Nodes&& operands) {
  const DType type = ir::scalar_op(op).rule == ir::TypeRule::compare ? boolean : operands.back()->type;
  if (!ir::is_math(op) && are_literals(operands)) return fold(op, type, operands);
  const auto formula = [op](Lowering& out, Index& index, const Expression& self) {
    std::array<Value, 3> x{ir::no_value, ir::no_value, ir::no_value};
    for (std::size_t k = 0; k < self.inputs.size(); ++k) x.at(k) = out.element(self.inputs[k], index).re;
    return Scalar{out.op(op, x[0], x[1], x[2])};
  };
  const bool slow = ir::is_math(op) || op == Op::rem || (op == Op::div && is_integer(type));
  const std::optional<Bounds> bounds = bounds_after(op, type, operands);
  NodePtr result = pointwise(type, std::move(operands), formula, slow ? function_work : arithmetic_work);
  set_bounds(*result, bounds);
  return result;
}

Array convert(const Array& a, DType type) {
  NodePtr node = a.node();
  const DType from = node->type;
  if (from == type) return Array(std::move(node));
  if (node->form == Node::Form::literal && !is_complex(from) && !is_complex(type))
    return Array(fold(Op::cast, type, {std::move(node)}));
  if (is_complex(from) && !is_complex(type) && type != boolean) {
    reject(Code::type_mismatch, "converting {} to {} would lose the imaginary part; use real, imag or abs",
           name_of(from), name_of(type));
  }
  Array result = map(type, {a}, [type](ir::Builder& out, std::span<const Scalar> x) -> Scalar {
    const DType part = part_type(type);
    const Value re = out.cast(x[0].re, part);
    if (!is_complex(type) && !x[0].is_complex()) return {re};
    const Value im = x[0].is_complex() ? out.cast(x[0].im, part) : out.number(part, 0);
    return is_complex(type) ? Scalar{re, im} : Scalar{out.op(Op::bit_or, re, im)};
  });
  set_bounds(*result.node(), bounds_after(Op::cast, type, {&node, 1}));
  return result;
}

}  // namespace weft::detail
