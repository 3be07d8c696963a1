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
/// As expand, after checking that it does.
[[nodiscard]] Array fit_to(const Array& a, const Extents& shape);
/// The same elements in a shape that is known to have as many.
[[nodiscard]] Array with_shape(const Array& a, Extents shape);

class Experiment;

/// Puts each instruction's value in its `imm`, unless the code needs more than constants and the operations
/// that give the same bits on every device.
bool fold_exactly(ir::Kernel& code, Experiment* experiment = nullptr);

using ScalarFunction = std::function<Scalar(ir::Builder&, std::span<const Scalar>)>;

/// Applies `f` to the elements of its broadcast operands. Exact operations on literals happen on the host.
[[nodiscard]] Array map(DType result, const std::vector<Array>& operands, ScalarFunction f,
                        int work = arithmetic_work);

/// One scalar operation on real operands of one type.
[[nodiscard]] Array map(ir::Op op, const std::vector<Array>& operands);

/// As `cast`. From complex to bool it tests both parts; to any other real type it is an error.
[[nodiscard]] Array convert(const Array& a, DType type);
/// With the precision of a floating type, and real or complex as it was.
[[nodiscard]] inline Array in_precision(const Array& a, DType type) {
  return convert(a, is_complex(a.dtype()) ? complex_type(type) : part_type(type));
}

}  // namespace weft::detail
