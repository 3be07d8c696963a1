// Octave's operators on gpuArrays.
#pragma once
#include <octave/ov.h>

#include <optional>

#include "matlab/operators/operators.h"

namespace weft::binding {

/// Nothing for `++`, `--` and other operators that the core lacks.
[[nodiscard]] std::optional<matlab::UnaryOp> to_unary(octave_value::unary_op op);
[[nodiscard]] std::optional<matlab::BinaryOp> to_binary(octave_value::binary_op op);

/// Pairs gpuArray with every type, because Octave would gather silently for any other pair.
void install_operators(octave::type_info& types);

}  // namespace weft::binding
