// Warnings. They go to the thread's handler if it has one, and otherwise to standard error. The caller must
// hold no lock.
#pragma once
#include <string>

namespace weft {

/// See ThreadContext::warning_handler. It receives repeated messages too, so that it can count them. It may
/// throw, if the host language has made the warning an error.
using WarningHandler = void (*)(const char* identifier, const std::string& message, bool repeated);

void warn(const char* identifier, const std::string& message);
/// Shows each message once in a process, as for work that runs somewhere slower than the user may expect.
void warn_once(const char* identifier, const std::string& message);

}  // namespace weft
