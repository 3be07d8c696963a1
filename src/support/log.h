// Diagnostics on standard error, chosen by the comma-separated topics in WEFT_LOG.
#pragma once
#include <string_view>

namespace weft {

/// Whether WEFT_LOG names this topic, or `all`.
[[nodiscard]] bool logging(std::string_view topic);
void log_line(std::string_view topic, std::string_view text);

}  // namespace weft
