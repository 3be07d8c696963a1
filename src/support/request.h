// What the user asked for, and where. Error messages, `explain` and `audit` all cite it.
#pragma once
#include <cstdint>
#include <source_location>

namespace weft::detail {

/// A line of the user's program, or line 0 if that is unknown. The file's name must outlive every array.
struct SourceLocation {
  const char* file = "";
  std::uint32_t line = 0;

  SourceLocation() = default;
  SourceLocation(const char* file_name, std::uint32_t line_number) : file(file_name), line(line_number) {}
  SourceLocation(std::source_location where) : file(where.file_name()), line(where.line()) {}
  friend bool operator==(const SourceLocation&, const SourceLocation&) = default;
};

/// A call that the user made: the function's name, and the call site.
struct Request {
  /// Null while the user's own code is running.
  const char* name = nullptr;
  SourceLocation site;
};

}  // namespace weft::detail
