// What the host knows of a value without running anything.
//
// A value is *fixed* if it follows from the program's text alone, and *known* if it may also depend on
// numbers that the function captured. Code that is shaped by a captured number needs another kernel for each
// value, so an optional shortcut should ask for a fixed value.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "matlab/values/value.h"

namespace weft::matlab {

[[nodiscard]] bool is_known(const Value& a);
[[nodiscard]] bool is_fixed(const Value& a);
/// The value of a known real scalar.
[[nodiscard]] std::optional<double> known_number(const Value& a);
/// The elements of a known real array.
[[nodiscard]] std::optional<std::vector<double>> known_numbers(const Value& a);
/// Known characters, in column-major order.
[[nodiscard]] std::optional<std::string> known_text(const Value& a);

}  // namespace weft::matlab
