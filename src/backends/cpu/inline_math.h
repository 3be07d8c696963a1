// The math functions that are written into kernels. A call of the library's saves every vector register,
// works on one vector at a time, and leaves unusual arguments to scalar code.
#pragma once
#include "backends/cpu/group.h"

namespace weft::cpu {

/// Roughly, the instructions of the function for one vector, or 0 if it is left to the library.
[[nodiscard]] unsigned inline_size(const Target& target, ir::Op op);

/// The function of a scalar, or of each part.
[[nodiscard]] Nodes inline_math(Group& group, ir::Op op, DType type, const Nodes& arguments);

}  // namespace weft::cpu
