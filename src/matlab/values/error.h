// Errors as MATLAB code sees them.
#pragma once
#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace weft::matlab {

/// A binding raises it with its identifier, which may be empty. Devices still throw weft::Error.
class Error : public std::runtime_error {
 public:
  Error(std::string identifier, const std::string& message)
      : std::runtime_error(message), identifier_(std::move(identifier)) {}

  [[nodiscard]] const std::string& identifier() const { return identifier_; }

 private:
  std::string identifier_;
};

/// Raises one of the user's errors, in Octave's words. In a kernel the interpreter adds the element and the
/// line, and under data-dependent control turns it into a check that fails only for elements that get there.
template <class... Args>
[[noreturn]] void raise(std::string_view identifier, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(std::string(identifier), fmt::vformat(format, fmt::make_format_args(args...)));
}

inline constexpr std::string_view unsupported_id = "weft:unsupported";
inline constexpr std::string_view call_id = "Octave:invalid-fun-call";

/// Valid code that Weft cannot run: "`construct` cannot run in a kernel (file, line); `remedy`". On whole
/// arrays a binding may catch it and use the host's function instead.
[[noreturn]] void unsupported(std::string_view construct, std::string_view remedy);

}  // namespace weft::matlab
