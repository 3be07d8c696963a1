// Every operator of the language, including those that are defined by a builtin.
#pragma once
#include <optional>
#include <string_view>

#include "matlab/operators/operators.h"

namespace weft::matlab {

/// Applies any binary operator. On matrices, * / \ and ^ call mtimes, mrdivide, mldivide and mpower.
[[nodiscard]] Value apply_operator(BinaryOp op, const Value& left, const Value& right);

/// The element-wise operator that a function such as "plus" stands for.
[[nodiscard]] std::optional<BinaryOp> operator_named(std::string_view name);

}  // namespace weft::matlab
