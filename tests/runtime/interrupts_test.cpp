#include "platform/interrupts.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "runtime/context.h"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> pending = false;

/// Raises the host's flag, inside a call, until the device is cancelled. Returns false if it never is.
bool interrupt_cancels(runtime::Context& device) {
  const std::uint32_t before = device.cancellations();
  const platform::InterruptibleScope call;
  pending = true;
  const auto deadline = std::chrono::steady_clock::now() + 2min;
  while (device.cancellations() == before && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(5ms);
  }
  pending = false;
  return device.cancellations() != before;
}

/// Runs `check` in a forked child, so that no watcher is left to cancel the other tests' kernels.
bool holds_in_child(bool (*check)()) {
  const pid_t child = fork();
  if (child == 0) _exit(check() ? 0 : 1);
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

runtime::Context& watched_device() {
  platform::watch_interrupts([] { return pending.load(); });
  return runtime::find_context("reference");
}

TEST(Interrupts, CancelOnlyWhileOneIsPendingDuringACall) {
  EXPECT_TRUE(holds_in_child([] {
    runtime::Context& device = watched_device();
    const std::uint32_t before = device.cancellations();
    pending = true;
    std::this_thread::sleep_for(200ms);
    pending = false;
    const platform::InterruptibleScope call;
    std::this_thread::sleep_for(200ms);
    return device.cancellations() == before && interrupt_cancels(device);
  }));
}

TEST(Interrupts, AForkedChildStartsItsOwnWatcher) {
  EXPECT_TRUE(holds_in_child([] {
    return interrupt_cancels(watched_device()) &&
           holds_in_child([] { return interrupt_cancels(runtime::find_context("reference")); });
  }));
}

}  // namespace
}  // namespace weft::test
