// Stopping kernels on Ctrl-C, in a host program such as Octave or R.
//
// The host's signal handler only sets a flag, which the host reads between its own steps. A kernel never
// reads that flag, but it does poll its device's count of cancellations. So while the host is calling Weft, a
// thread looks at the flag twenty times a second, and raises every device's count if it is set. Unlike a
// handler, this also stops a kernel that starts after the signal.
#pragma once
#include <atomic>
#include <cstdint>
#include <functional>

namespace weft::platform {

/// Says whether the host has an interrupt that it has yet to act on. It is called on the watcher's thread.
using InterruptTest = bool (*)();

/// Turns the watcher on. A program that never calls this has no extra thread.
void watch_interrupts(InterruptTest is_pending);

/// Registers a device's count of cancellations, which must never be destroyed.
void cancel_on_interrupt(std::atomic<std::uint32_t>& cancellations);

/// Starts a detached thread that never runs the host's signal handlers. Throws std::system_error at a limit.
void start_background_thread(std::function<void()> work);

/// Marks a call from the host. The watcher sleeps unless one is in progress.
class InterruptibleScope {
 public:
  InterruptibleScope();
  InterruptibleScope(const InterruptibleScope&) = delete;
  InterruptibleScope& operator=(const InterruptibleScope&) = delete;
  ~InterruptibleScope();
};

}  // namespace weft::platform
