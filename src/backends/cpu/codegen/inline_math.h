// The math functions that are written into kernels. A call of the library's saves every vector register,
// works on one vector at a time, and leaves unusual arguments to scalar code.
#pragma once
#include "backends/cpu/codegen/group.h"
#include "schedule/cpu/cost.h"

namespace weft::cpu {

/// The function of a scalar, or of each vector.
[[nodiscard]] Nodes inline_math(Group& group, ir::Op op, DType type, const Nodes& arguments);

}  // namespace weft::cpu
