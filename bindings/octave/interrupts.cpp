#include "interrupts.h"

#include <octave/quit.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <mutex>
#include <thread>
#include <vector>

namespace weft::binding {
namespace {

constexpr std::chrono::milliseconds poll_interval{50};

std::atomic<int> open_scopes = 0;
std::atomic<bool> terminating = false;
std::array<struct sigaction, NSIG> octave_actions;

struct Watched {
  std::mutex mutex;
  std::vector<Device> devices;
};

Watched& watched() {
  static auto& instance = *new Watched;  // the watcher runs until the process ends
  return instance;
}

void note_termination(int signal) {
  terminating = true;
  octave_actions[signal].sa_handler(signal);
}

/// Octave keeps to itself which of these signals is pending, so they are noted on the way to its handler.
void chain_termination_handlers() {
  for (const int signal : {SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if ((action.sa_flags & SA_SIGINFO) != 0 || action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
      continue;
    }
    octave_actions[signal] = action;
    action.sa_handler = note_termination;
    sigaction(signal, &action, nullptr);
  }
}

/// Polling, unlike a handler, also stops a kernel that starts after the interrupt, as when it was compiling.
[[noreturn]] void cancel_when_interrupted() {
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  for (;;) {
    open_scopes.wait(0);
    std::this_thread::sleep_for(poll_interval);
    const bool pending = octave_signal_caught != 0 && (octave_interrupt_state > 0 || terminating);
    if (open_scopes == 0 || !pending) continue;
    const std::scoped_lock lock(watched().mutex);
    for (const Device& device : watched().devices) device.cancel();
  }
}

}  // namespace

void watch_device(Device device) {
  std::vector<Device>& devices = watched().devices;
  if (std::ranges::find(devices, device) != devices.end()) return;
  if (devices.empty()) {
    chain_termination_handlers();
    std::thread(cancel_when_interrupted).detach();
  }
  const std::scoped_lock lock(watched().mutex);
  devices.push_back(device);
}

InterruptibleScope::InterruptibleScope() {
  if (open_scopes++ == 0) open_scopes.notify_one();
}

InterruptibleScope::~InterruptibleScope() { --open_scopes; }

}  // namespace weft::binding
