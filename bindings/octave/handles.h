// Function handles: their code, what they capture, and what the names in them mean.
#pragma once
#include <octave/ov.h>

#include <map>
#include <string>

#include "matlab/values/value.h"

namespace weft::binding {

[[nodiscard]] matlab::Value handle_value(const octave_value& handle);

/// The present values of the outside variables that a call of the handle can read.
[[nodiscard]] std::map<std::string, octave_value> captures_of(const octave_value& handle);

}  // namespace weft::binding
