// Math functions of the host's scalars, in a loop that works on whole arrays. The C library gives the bits
// that the host's interpreter would, and spares a launch, or the repetition of the function for every
// element.
#pragma once
#include <optional>
#include <span>
#include <string_view>

#include "matlab/values/value.h"

namespace weft::matlab {

/// Nothing unless the arguments are known doubles, and the result is real.
[[nodiscard]] std::optional<Value> on_host_scalars(std::string_view function, std::span<const Value> args);

}  // namespace weft::matlab
