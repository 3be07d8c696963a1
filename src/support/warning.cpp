#include "support/warning.h"

#include <fmt/core.h>

#include <atomic>
#include <cstdio>

#include "support/thread_context.h"

namespace weft {
namespace {

struct Given {
  std::string message;
  const Given* earlier;
};

/// The list takes no lock, which a fork could leave held.
bool is_new(const std::string& message) {
  static constinit std::atomic<const Given*> latest = nullptr;
  for (const Given* head = latest;;) {
    for (const Given* given = head; given != nullptr; given = given->earlier) {
      if (given->message == message) return false;
    }
    const auto* const added = new Given{message, head};
    if (latest.compare_exchange_strong(head, added)) return true;
    delete added;
  }
}

void deliver(const char* identifier, const std::string& message, bool repeated) {
  if (const WarningHandler handler = thread_context.warning_handler) {
    handler(identifier, message, repeated);
  } else if (!repeated) {
    // Unlike fmt::print, it does not throw when standard error is closed.
    std::fputs(fmt::format("weft: warning: {}\n", message).c_str(), stderr);
  }
}

}  // namespace

void warn(const char* identifier, const std::string& message) { deliver(identifier, message, false); }

void warn_once(const char* identifier, const std::string& message) {
  deliver(identifier, message, !is_new(message));
}

}  // namespace weft
