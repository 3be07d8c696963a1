// Function handles: their code, what they capture, and what the names in them mean.
#pragma once
#include <octave/ov.h>

#include <map>
#include <string>

#include "matlab/values/value.h"

namespace weft::binding {

[[nodiscard]] matlab::Value handle_value(const octave_value& handle);

/// The function that a call of the handle would run now.
[[nodiscard]] octave_value target_of(octave_fcn_handle& handle);
/// The syntax tree of a user function.
[[nodiscard]] matlab::FunctionPtr code_of(const octave_value& function);

/// The present values of the outside variables that a call of the handle can read.
[[nodiscard]] std::map<std::string, octave_value> captures_of(const octave_value& handle);

}  // namespace weft::binding
