#pragma once
#include <string>
#include <variant>
#include <vector>

namespace weft::matlab {

/// A number, or a string that one %s takes whole.
using Printed = std::variant<double, std::string>;

/// As sprintf: the template repeats while there are items left.
[[nodiscard]] std::string format_items(const std::string& pattern, const std::vector<Printed>& items);

}  // namespace weft::matlab
