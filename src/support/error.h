// Raising errors.
#pragma once
#include <fmt/core.h>

#include <source_location>

#include "weft/error.h"

namespace weft {

[[noreturn]] void fail_with(Code code, fmt::string_view format, fmt::format_args args);

/// Throws an Error. Name the operation, show the offending values, and suggest a remedy.
template <class... Args>
[[noreturn]] void fail(Code code, fmt::format_string<Args...> format, Args&&... args) {
  fail_with(code, format, fmt::make_format_args(args...));
}

[[noreturn]] void internal_error(const char* what,
                                 std::source_location where = std::source_location::current());

/// Guards against Weft's own bugs, in every build. Users' input gets `fail`.
inline void ensure(bool holds, const char* what,
                   std::source_location where = std::source_location::current()) {
  if (!holds) internal_error(what, where);
}

}  // namespace weft
