// What the C interface keeps for each thread: its scopes, its callbacks and its latest failure.
#pragma once
#include <functional>
#include <span>
#include <vector>

#include "array/operation.h"
#include "handles.h"

namespace weft::c {

/// A new handle in the innermost scope.
[[nodiscard]] weft_array make_handle(EntryPtr entry);

/// Runs `work` as the operation `name`, and turns what it throws into the thread's latest failure. In a
/// callback that has already failed, it only repeats that status.
weft_status guard(const char* name, detail::SourceLocation site, const std::function<void()>& work);
/// Says that the failure just recorded reaches the caller as a NULL, which may be passed on unchecked.
void leave_unreported();
/// Refuses a NULL handle: with the failure that made it, if the caller has not seen that yet.
[[noreturn]] void reject_null(const std::string& what);

/// A callback of the function that is running now, under `guard`.
class Callback {
 public:
  /// Refuses a NULL `function`, by its parameter's name.
  Callback(weft_callback function, void* data, const char* name);

  /// Calls it in a scope of its own, and throws what failed there.
  std::vector<Array> operator()(std::span<const Array> inputs, std::size_t outputs) const;

 private:
  weft_callback function_;
  void* data_;
  const detail::Operation* operation_;
};

}  // namespace weft::c
