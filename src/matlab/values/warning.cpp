#include "matlab/values/warning.h"

#include <fmt/core.h>

#include <atomic>

namespace weft::matlab {
namespace {

void print_warning(const char* /*identifier*/, const std::string& message) {
  fmt::print(stderr, "warning: {}\n", message);
}

constinit std::atomic<WarningHandler> warning_handler = print_warning;

}  // namespace

void set_warning_handler(WarningHandler handler) { warning_handler = handler; }

void warn(const char* identifier, const std::string& message) { warning_handler.load()(identifier, message); }

}  // namespace weft::matlab
