// Naming the call that the user made, and raising errors in its name.
#pragma once
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <source_location>
#include <string>

#include "ir/bits.h"
#include "support/error.h"
#include "support/request.h"
#include "support/scoped_value.h"

namespace weft::detail {

/// Names this thread's work while it lives. The outermost one wins, so an operation built from others
/// reports the user's own call, and a front end can give its own language's names and lines. An empty name
/// leaves the name out of messages.
class Operation {
 public:
  Operation(const char* name, SourceLocation site);

  [[nodiscard]] static Request current();
  /// Changes the current line, for a front end that interprets a whole program under one Operation.
  static void move_to(SourceLocation site);
  /// Runs a function of the user's, whose operations name themselves.
  void call_user(const std::function<void()>& code) const;

 private:
  /// Empty unless this is the outermost one.
  std::optional<ScopedValue<Request>> request_;
};

/// Whether a FastScope is in force on this thread.
[[nodiscard]] bool fast_math();

/// Throws an Error with these fields, to which it adds the request's name and line.
[[noreturn]] void reject_request(const Request& request, Code code, ErrorFields fields);
/// Refuses the current operation. This form is for an error with an index, an axis or a remedy that names a
/// function, since languages word those differently; see weft/error_fields.h.
[[noreturn]] void reject(Code code, ErrorFields fields);

[[noreturn]] void reject_with(Code code, fmt::string_view format, fmt::format_args args);

/// Refuses the current operation, with a text that suits every language that can get here.
template <class... Args>
[[noreturn]] void reject(Code code, fmt::format_string<Args...> format, Args&&... args) {
  reject_with(code, format, fmt::make_format_args(args...));
}

/// A check that failed, with the values that it was asked to report.
struct Fault {
  std::array<ir::Bits, 3> values{};
  std::array<DType, 3> types{};
  /// The lowest failing element, in column-major order, if it failed in a kernel.
  std::optional<std::int64_t> element;

  [[nodiscard]] std::int64_t integer(std::size_t k) const {
    return ir::from_bits<std::int64_t>(ir::convert(values.at(k), types.at(k), i64));
  }
  [[nodiscard]] double real(std::size_t k) const {
    return ir::from_bits<double>(ir::convert(values.at(k), types.at(k), f64));
  }
};

/// Throws the error for a fault. A kernel's checks run after the operations that made them have returned.
using Report = std::function<void(const Fault&)>;

/// Reports in the name of the operation that is current now, and adds the failing element to the fields.
[[nodiscard]] Report complaint(Code code, std::function<ErrorFields(const Fault&)> describe);
/// The same for a plain text. `format` is a literal that takes the fault's values as integers.
[[nodiscard]] Report complaint(Code code, const char* format);
/// For an index that is out of bounds. The fault's values are the index and the extent, and `axis` is empty
/// for a linear index.
[[nodiscard]] Report bounds_complaint(std::optional<std::int64_t> axis = {});

}  // namespace weft::detail
