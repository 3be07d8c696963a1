// Broadcasting and element-wise work, with no promotion: each front end casts by its own rules first.
#pragma once
#include <functional>
#include <span>
#include <vector>

#include "array/node.h"
#include "ir/builder.h"

namespace weft::detail {

/// The shape that two broadcast to. Extents that are traced are checked in the kernel.
[[nodiscard]] Extents broadcast_shape(const Extents& a, const Extents& b);
/// `a` repeated to a shape that it is known to broadcast to.
[[nodiscard]] Array expand(const Array& a, const Extents& shape);
/// Requires one shape to broadcast to another.
void check_fits(const Extents& given, const Extents& shape);
/// As expand, after checking that it does.
[[nodiscard]] Array fit_to(const Array& a, const Extents& shape);
/// The same elements in a shape that is known to have as many.
[[nodiscard]] NodePtr with_shape(NodePtr node, Extents shape);
[[nodiscard]] inline Array with_shape(const Array& a, Extents shape) {
  return Array(with_shape(a.node(), std::move(shape)));
}

class Experiment;

/// Puts each instruction's value in its `imm`, unless the code needs more than constants and the operations
/// that give the same bits on every device.
bool fold_exactly(ir::Kernel& code, Experiment* experiment = nullptr);

using ScalarFunction = Closure<Scalar(ir::Builder&, std::span<const Scalar>)>;

/// The nodes of an operation's operands, which are written as `{a, b}`.
struct OperandNodes {
  struct Reference {
    Reference(const Array& a) : array(&a) {}
    const Array* array;
  };

  OperandNodes(std::initializer_list<Reference> operands) {
    for (const Reference& operand : operands) nodes.push_back(operand.array->node());
  }
  OperandNodes(const std::vector<Array>& operands) {
    for (const Array& operand : operands) nodes.push_back(operand.node());
  }

  Nodes nodes;
};

/// Applies `f` to the elements of its broadcast operands. Exact operations on literals happen on the host.
[[nodiscard]] Array map(DType result, OperandNodes operands, ScalarFunction f, int work = arithmetic_work);

/// One scalar operation on real operands of one type.
[[nodiscard]] NodePtr map_nodes(ir::Op op, Nodes&& operands);
[[nodiscard]] inline Array map(ir::Op op, OperandNodes operands) {
  return Array(map_nodes(op, std::move(operands.nodes)));
}

/// As `cast`. From complex to bool it tests both parts; to any other real type it is an error.
[[nodiscard]] Array convert(const Array& a, DType type);
/// With the precision of a floating type, and real or complex as it was.
[[nodiscard]] inline Array in_precision(const Array& a, DType type) {
  return convert(a, is_complex(a.dtype()) ? complex_type(type) : part_type(type));
}

}  // namespace weft::detail
