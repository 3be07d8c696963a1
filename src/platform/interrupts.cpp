#include "platform/interrupts.h"

#include <pthread.h>

#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

#include "platform/fork.h"
#include "support/log.h"

namespace weft::platform {
namespace {

constexpr std::chrono::milliseconds poll_interval{50};

/// A list that only grows. It takes no lock, which a fork could leave held.
struct Registered {
  std::atomic<std::uint32_t>* cancellations;
  const Registered* next;
};

constinit std::atomic<const Registered*> devices = nullptr;
constinit std::atomic<InterruptTest> interrupt_test = nullptr;
constinit std::atomic<int> open_scopes = 0;
/// The fork_depth of the process that has the thread. A forked child must start its own.
constinit std::atomic<int> started_at_depth = -1;

[[noreturn]] void watch() {
  for (;;) {
    open_scopes.wait(0);
    std::this_thread::sleep_for(poll_interval);
    if (open_scopes == 0 || !interrupt_test.load()()) continue;
    for (const Registered* device = devices; device != nullptr; device = device->next) {
      ++*device->cancellations;
    }
  }
}

/// A thread inherits its creator's mask, so one that is made meanwhile never runs the host's handlers.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t every;
    sigfillset(&every);
    pthread_sigmask(SIG_BLOCK, &every, &previous_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

/// There is nothing to do until a device has been opened, so merely loading a package starts no thread.
void start_if_needed() {
  if (interrupt_test == nullptr || devices == nullptr) return;
  const int depth = fork_depth();
  if (started_at_depth == depth || started_at_depth.exchange(depth) == depth) return;
  try {
    start_background_thread(watch);
  } catch (const std::system_error& error) {
    // The process is at a limit. Its work need not fail for that, and the next call tries again.
    started_at_depth = -1;
    log_line("interop", std::string("cannot start the thread that watches for interrupts: ") + error.what());
  }
}

}  // namespace

void start_background_thread(std::function<void()> work) {
  const SignalsBlocked blocked;
  std::thread(std::move(work)).detach();
}

void watch_interrupts(InterruptTest is_pending) {
  interrupt_test = is_pending;
  start_if_needed();
}

void cancel_on_interrupt(std::atomic<std::uint32_t>& cancellations) {
  auto* const added = new Registered{&cancellations, devices};
  while (!devices.compare_exchange_weak(added->next, added)) {
  }
  start_if_needed();
}

InterruptibleScope::InterruptibleScope() {
  start_if_needed();
  if (open_scopes++ == 0) open_scopes.notify_one();
}

InterruptibleScope::~InterruptibleScope() { --open_scopes; }

}  // namespace weft::platform
