// Choosing among a name's methods for the language's own classes.
#pragma once
#include <span>

#include "matlab/syntax/syntax.h"
#include "matlab/values/value.h"

namespace weft::matlab {

/// The code that a call of a function with `overloads` runs. Null for a builtin.
[[nodiscard]] FunctionPtr select_overload(const Function& function, std::span<const Value> args);

}  // namespace weft::matlab
