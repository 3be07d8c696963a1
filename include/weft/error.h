#pragma once
#include <memory>
#include <stdexcept>
#include <string>

namespace weft {

/// What went wrong. The numbers are permanent.
enum class Code {
  invalid_argument = 1,
  size_mismatch = 2,
  type_mismatch = 3,
  out_of_bounds = 4,
  /// A misuse of `arrayfun` or of traced control flow, such as a traced value that escapes.
  tracing = 5,
  unsupported = 6,
  device_unavailable = 7,
  device_mismatch = 8,
  /// A driver or a vendor's compiler reported a failure.
  device_failure = 9,
  out_of_memory = 10,
  cancelled = 11,
  /// A bug in Weft.
  internal = 12,
};

namespace detail {
struct ErrorFields;
}

/// The one exception that Weft throws. The library stays usable afterwards.
class Error : public std::runtime_error {
 public:
  Error(Code code, const std::string& message);
  Error(Code code, const detail::ErrorFields& fields);
  Error(const Error&) = default;
  Error& operator=(const Error&) = default;
  ~Error() override;

  [[nodiscard]] Code code() const noexcept { return code_; }
  /// What the message was made from. It is for the packages of other languages, which word it their own way.
  [[nodiscard]] const detail::ErrorFields& fields() const noexcept { return *fields_; }

 private:
  Code code_;
  std::shared_ptr<const detail::ErrorFields> fields_;
};

}  // namespace weft
