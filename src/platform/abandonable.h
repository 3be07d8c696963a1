// Waiting for work that cannot be stopped, such as a driver's compiler, in a way that can.
//
// The work runs on a thread of its own. A caller that gives up returns at once, and leaves the thread to
// finish alone. The process waits for such threads when it exits, before the libraries that they use are torn
// down.
#pragma once
#include <functional>

namespace weft::platform {

/// Runs `work`, and passes on what it throws. Returns false if `gives_up` said so first, so `work` must own
/// all that it uses. If no thread can be started, it runs on the caller's.
[[nodiscard]] bool run_abandonable(std::function<void()> work, const std::function<bool()>& gives_up);

/// Whether this thread's work has been abandoned, and so may as well be cut short.
[[nodiscard]] bool is_abandoned();

}  // namespace weft::platform
