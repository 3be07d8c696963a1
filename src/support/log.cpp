#include "support/log.h"

#include <fmt/core.h>

#include <cstdlib>
#include <string>

namespace weft {

bool logging(std::string_view topic) {
  // Never destroyed: global arrays may be evaluated during exit.
  static const std::string* const topics = []() -> std::string* {
    const char* value = std::getenv("WEFT_LOG");
    return value != nullptr ? new std::string(fmt::format(",{},", value)) : nullptr;
  }();
  return topics != nullptr && (topics->find(fmt::format(",{},", topic)) != std::string::npos ||
                               topics->find(",all,") != std::string::npos);
}

void log_line(std::string_view topic, std::string_view text) {
  if (logging(topic)) fmt::print(stderr, "weft {}: {}\n", topic, text);
}

}  // namespace weft
