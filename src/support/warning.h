// Warnings that work runs somewhere slower than the user may expect.
#pragma once
#include <string>

namespace weft {

/// It hears repeats too, so that it can count them, and may throw if the host has made the warning an error.
using WarningHandler = void (*)(const char* identifier, const std::string& message, bool repeated);

/// For the calling thread's warnings, since Octave and R may be called on one thread only. The rest go to
/// standard error.
void set_warning_handler(WarningHandler handler);

/// Shows each message once in a process. The caller holds no lock.
void warn_once(const char* identifier, const std::string& message);

}  // namespace weft
