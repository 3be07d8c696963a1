// What the user asked for and where, for error messages.
#pragma once
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <source_location>
#include <string>

#include "ir/bits.h"
#include "support/error.h"

namespace weft::detail {

/// A line of the user's program. The file's name must outlive every array.
struct Site {
  const char* file = "";
  std::uint32_t line = 0;

  Site() = default;
  Site(const char* file_name, std::uint32_t line_number) : file(file_name), line(line_number) {}
  Site(std::source_location where) : file(where.file_name()), line(where.line()) {}
  friend bool operator==(const Site&, const Site&) = default;
};

struct Request {
  const char* name = nullptr;
  Site site;
};

/// Names this thread's work while it lives. The outermost one wins, so an operation built from others
/// reports the user's own call, and a front end can give its own language's names and lines.
class Operation {
 public:
  Operation(const char* name, Site site);
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation();

  [[nodiscard]] static Request current();
  /// For a front end that walks the user's program under one Operation: says where it has got to.
  static void move_to(Site site);
  /// Runs a function of the user's, whose operations name themselves.
  void call_user(const std::function<void()>& code) const;

 private:
  bool outermost_;
};

/// Whether a FastScope is in force on this thread.
[[nodiscard]] bool fast_math();

/// Throws "name: message (element 3, at file:line)".
[[noreturn]] void reject_request(const Request& request, Code code, const std::string& message,
                                 std::optional<std::int64_t> element = {});

/// Refuses the current operation.
template <class... Args>
[[noreturn]] void reject(Code code, fmt::format_string<Args...> format, Args&&... args) {
  reject_request(Operation::current(), code, fmt::vformat(format, fmt::make_format_args(args...)));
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

/// Throws the error for a fault.
using Report = std::function<void(const Fault&)>;

/// Reports in the name of the current operation. `format` is a literal that takes the values as integers.
[[nodiscard]] Report complaint(Code code, const char* format);

}  // namespace weft::detail
