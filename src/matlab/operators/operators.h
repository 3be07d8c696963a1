// Operators, with Octave's rules for classes and shapes. They serve whole arrays and kernels alike.
#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "matlab/syntax/operators.h"
#include "matlab/values/value.h"

namespace weft::matlab {

[[nodiscard]] Value unary(UnaryOp op, const Value& a);
/// Applies an element-wise operator. `apply_operator`, among the builtins, also takes the matrix operators.
[[nodiscard]] Value binary(BinaryOp op, const Value& left, const Value& right);

/// Checks that an operator's operands are arrays. An operand that may be `[]` gets its exact shape, unless
/// the result is simply `[]` wherever that operand is.
[[nodiscard]] std::pair<Value, Value> prepared_operands(BinaryOp op, const Value& left, const Value& right);
/// Applies / \ or ^ to prepared operands, if a scalar among them makes the operator element-wise.
[[nodiscard]] std::optional<Value> with_scalar_operand(BinaryOp op, const Value& a, const Value& b);

/// first:last and first:step:last.
[[nodiscard]] Value colon(const Value& first, const Value& last);
[[nodiscard]] Value colon(const Value& first, const Value& step, const Value& last);

/// Concatenates along an axis, counted from 0. Brackets, horzcat and vertcat skip more kinds of empty array
/// than `cat` does, which is `strict`.
[[nodiscard]] Value concatenate(std::span<const Value> parts, std::size_t axis, bool strict = false);

/// What `if` tests: a logical scalar, true if there are elements and none is zero.
[[nodiscard]] Array truth(const Value& a);

}  // namespace weft::matlab
