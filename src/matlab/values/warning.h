// Warnings, which a binding passes to its host.
#pragma once
#include <string>

namespace weft::matlab {

/// It may throw, if the host has turned the warning into an error.
using WarningHandler = void (*)(const char* identifier, const std::string& message);

/// Until one is set, warnings go to standard error.
void set_warning_handler(WarningHandler handler);
void warn(const char* identifier, const std::string& message);

}  // namespace weft::matlab
