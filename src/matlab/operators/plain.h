// Shortcuts for the statements that time steps are made of: arithmetic on real gpuArrays of one size, and
// subscripts that the host can see to be in bounds.
//
// The general rules ask each of their questions with arrays, since in a kernel only the kernel knows the
// answer. On whole arrays that costs several microseconds. These take the cases in which no rule has anything
// to decide, and go straight to the array operation. They raise no error of MATLAB's: anything doubtful is
// left to the general code.
#pragma once
#include <span>

#include "matlab/syntax/operators.h"
#include "matlab/values/value.h"

namespace weft::matlab {

// These two give an undefined value if the case is not plain.

[[nodiscard]] Value plain_binary(BinaryOp op, const Value& a, const Value& b);
[[nodiscard]] Value plain_index(const Value& a, std::span<const Value> subscripts);
/// Returns whether it has made the assignment.
[[nodiscard]] bool plain_assign(Value& target, std::span<const Value> subscripts, const Value& value);

}  // namespace weft::matlab
