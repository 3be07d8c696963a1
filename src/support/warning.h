// Warnings that work runs somewhere slower than the user may expect.
#pragma once
#include <string>

namespace weft {

/// It may throw, if the host has turned the warning into an error.
using WarningHandler = void (*)(const char* identifier, const std::string& message);

/// For the calling thread's warnings, since Octave and R may be called on one thread only. The rest go to
/// standard error.
void set_warning_handler(WarningHandler handler);

/// Does nothing if the process has given this message before. The caller holds no lock.
void warn_once(const char* identifier, const std::string& message);

}  // namespace weft
