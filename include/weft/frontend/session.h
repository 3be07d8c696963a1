// How a language's package connects Weft to its interpreter: calls, interrupts, warnings and random seeds.
// Like all of weft::detail, it may change with any release.
#pragma once
#include <functional>
#include <string>

namespace weft::detail::frontend {

/// Runs one call from the interpreter. An interrupt cancels its kernels, and its errors cite no C++ function
/// or line.
void run_call(const std::function<void()>& work);

/// Says how to tell that the user has interrupted the interpreter. Another thread calls `is_pending` during
/// each `run_call`, so it may only read a flag.
void on_interrupt(bool (*is_pending)());

/// Gives the calling thread's warnings to `handler`, which may throw, and not to standard error.
void on_warning(void (*handler)(const char* identifier, const std::string& message, bool repeated));

/// Has `set_seed` and each draw of the API call `hook` first, so that a language can seed them from its own
/// generator.
void before_random(void (*hook)());

}  // namespace weft::detail::frontend
