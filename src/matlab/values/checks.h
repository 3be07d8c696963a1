// Conditions that may only be known when a kernel runs.
#pragma once
#include <functional>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "array/operation.h"
#include "matlab/values/error.h"
#include "matlab/values/value.h"

namespace weft::matlab {

/// Whether operations now go into the kernel of an arrayfun.
[[nodiscard]] bool in_kernel();

/// Makes an error's text from the values of a failed check, as `fault.real(k)` or `fault.integer(k)`. It
/// may run after its creator has returned, so it captures by value.
using Describe = std::function<std::string(const detail::Fault& fault)>;

/// Raises an error unless every element of a logical array holds: now, or when the kernel gets here. Up to
/// three real `values` have its shape or one element. Returns whether the check was left to the kernel, in
/// which case an Expression that relies on it is `traced`.
bool check(const Array& condition, std::string_view identifier, const std::vector<Array>& values,
           Describe describe);
bool check(const Array& condition, std::string_view identifier, std::string message);
/// For an error whose identifier depends on the values too.
bool check(const Array& condition, const std::vector<Array>& values,
           std::function<Error(const detail::Fault&)> explain);

/// Whether the caller may rely on every element of a logical array holding. In a kernel, the first trace
/// returns true and emits a check. If any element fails that check, the function is traced again, this
/// returns false, and the caller emits its general form (see weft/frontend/assumptions.h). Outside kernels it
/// reads the answer from the device.
///
/// The assumption is identified by the user's expression, the caller's line, and `instance`, which tells
/// apart the conditions that one line tests for one expression.
[[nodiscard]] bool assume(const Array& condition, std::uint64_t instance = 0,
                          std::source_location where = std::source_location::current());

/// Returns the value of a logical scalar that decides which code is emitted, and so must be the same for
/// every element. If it is not, the kernel fails as `unsupported` with this message.
[[nodiscard]] bool decide(const Array& condition, std::string_view message,
                          std::source_location where = std::source_location::current());

/// For sqrt, log and the like: whether the result is real, given where the argument is in the real domain
/// (NaN is). In a kernel this is `assume`. On a whole gpuArray, false is an error that asks for complex(x).
[[nodiscard]] bool stays_real(const Array& in_domain, std::string_view operation);

/// The value of a variable or field that may be unset on some paths. On those, the kernel raises `error`.
[[nodiscard]] Value require_set(const Value& value, const std::function<Error()>& error);

/// Returns "message (element 3, at file:line)".
[[nodiscard]] std::string located(const std::string& message, const detail::SourceLocation& site,
                                  std::optional<std::int64_t> element = {});
/// Call it inside a catch block. If the exception is an error in the user's program, the kernel will raise it
/// for the elements that reach this point. Any other exception is thrown again.
void defer_error();

}  // namespace weft::matlab
