// The exact scalar operations of ir/op.cpp, as straight-line code for one scalar or one vector.
#pragma once
#include "backends/cpu/codegen/writer.h"
#include "ir/op.h"

namespace weft::cpu {

/// `operand` is the type of the last operand. Bools are i1. Math functions and float `rem` are not here.
[[nodiscard]] Node compute(Writer& out, ir::Op op, DType operand, DType result, const Nodes& x);

}  // namespace weft::cpu
