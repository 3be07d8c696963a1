#include "support/error.h"

namespace weft {

Error::Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}
Error::~Error() = default;

void fail_with(Code code, fmt::string_view format, fmt::format_args args) {
  throw Error(code, fmt::vformat(format, args));
}

void internal_error(const char* what, std::source_location where) {
  fail(Code::internal, "internal error in Weft at {}:{}: {}; please report it", where.file_name(),
       where.line(), what);
}

}  // namespace weft
