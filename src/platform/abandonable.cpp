#include "platform/abandonable.h"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <future>
#include <system_error>
#include <thread>

#include "platform/interrupts.h"

namespace weft::platform {
namespace {

constexpr std::chrono::milliseconds poll_interval{10};

constinit std::atomic<int> abandoned_threads = 0;

enum class State : std::uint8_t { awaited, abandoned, finished };

struct Task {
  std::packaged_task<void()> task;
  std::atomic<State> state = State::awaited;
};

constinit thread_local const Task* own_task = nullptr;

void wait_for_abandoned_threads() {
  while (abandoned_threads > 0) std::this_thread::sleep_for(poll_interval);
}

void abandon(Task& task) {
  // A forked child has none of the threads.
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { abandoned_threads = 0; });
  ++abandoned_threads;
  if (task.state.exchange(State::abandoned) == State::finished) --abandoned_threads;
  // The latest handler runs first, so this one precedes those of any library that the work has loaded.
  (void)std::atexit(wait_for_abandoned_threads);
}

}  // namespace

bool run_abandonable(std::function<void()> work, const std::function<bool()>& gives_up) {
  const auto task = std::make_shared<Task>();
  task->task = std::packaged_task<void()>(std::move(work));
  std::future<void> result = task->task.get_future();
  try {
    start_background_thread([task] {
      own_task = task.get();
      task->task();
      if (task->state.exchange(State::finished) == State::abandoned) --abandoned_threads;
    });
  } catch (const std::system_error&) {
    task->task();
  }
  while (result.wait_for(poll_interval) != std::future_status::ready) {
    if (!gives_up()) continue;
    abandon(*task);
    return false;
  }
  result.get();
  return true;
}

bool is_abandoned() { return own_task != nullptr && own_task->state == State::abandoned; }

}  // namespace weft::platform
