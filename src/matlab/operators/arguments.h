// What builtins ask about their arguments.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "matlab/values/known.h"
#include "matlab/values/numeric.h"
#include "matlab/values/value.h"

namespace weft::matlab {

// For arguments that must be known. They read a whole gpuArray from its device; a value that differs by
// element is `unsupported`. `what` is as in "the dimension of sum".

[[nodiscard]] double required_number(const Value& a, std::string_view what);
[[nodiscard]] std::vector<double> required_numbers(const Value& a, std::string_view what);
[[nodiscard]] std::string required_text(const Value& a, std::string_view what);

/// A DIM argument, as an axis counted from 0.
[[nodiscard]] std::size_t axis_argument(const Value& dim, std::string_view operation);
/// The first axis whose extent is not 1, or else 0. Where that depends on the data, and matters, it is
/// assumed to be the same for every element.
[[nodiscard]] std::size_t default_axis(const Value& a, std::string_view operation);

/// The only element. If the size depends on the data, the kernel checks it.
[[nodiscard]] Array scalar_argument(const Value& a, std::string_view what);
/// A whole number, known or traced. Anything else is an error.
[[nodiscard]] Extent integer_argument(const Value& a, std::string_view what);
/// The size arguments of `zeros`: none, n, a vector, or one for each axis. Negative ones count as 0.
[[nodiscard]] Extents size_arguments(std::span<const Value> args, std::string_view operation);

/// The shape that two values broadcast to, with Octave's "nonconformant arguments" error.
[[nodiscard]] Extents common_shape(const Value& a, const Value& b, std::string_view operation);
[[nodiscard]] Extents common_shape(const Extents& x, const Extents& y, std::string_view operation);

}  // namespace weft::matlab
