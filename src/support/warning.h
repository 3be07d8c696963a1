// Warnings that work runs somewhere slower than the user may expect.
#pragma once
#include <string>

namespace weft {

/// See ThreadContext::warning_handler. It receives repeated messages too, so that it can count them. It may
/// throw, if the host language has made the warning an error.
using WarningHandler = void (*)(const char* identifier, const std::string& message, bool repeated);

/// Shows each message once in a process. The caller holds no lock.
void warn_once(const char* identifier, const std::string& message);

}  // namespace weft
