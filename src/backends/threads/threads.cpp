#include "backends/threads/threads.h"

#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <future>
#include <string_view>

#include "support/error.h"

namespace weft::cpu {
namespace {

std::atomic<bool> forked;

int configured_threads() {
  const int processors = tbb::info::default_concurrency();
  const char* variable = std::getenv("WEFT_THREADS");
  const std::string_view text = variable != nullptr ? variable : "";
  if (text.empty()) return processors;
  int count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc{} || end != text.end() || count < 1) {
    fail(Code::invalid_argument, "WEFT_THREADS is '{}'; set it to a whole number from 1 to {}, or unset it",
         text, processors);
  }
  return std::min(count, processors);
}

}  // namespace

int thread_count() {
  static const int count = configured_threads();
  return forked.load(std::memory_order_relaxed) ? 1 : count;
}

#ifdef __SANITIZE_THREAD__
// ThreadSanitizer cannot see how oneTBB, which is not built with it, orders its tasks, and would take every
// launch for a race. It can see these threads start and end, so whatever it reports is Weft's own.
void run_on_threads(int count, const std::function<void()>& work) {
  std::vector<std::future<void>> others;
  for (int k = 1; k < count; ++k) others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}
#else
void run_on_threads(int count, const std::function<void()>& work) {
  static tbb::task_arena* const arena = [] {
    pthread_atfork(nullptr, nullptr, [] { forked = true; });
    return new tbb::task_arena(thread_count());
  }();
  // Isolated, so that a waiting caller does not pick up another launch, and the host's own use of oneTBB
  // cannot cancel this one.
  const auto share = [&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::task_group tasks(context);
    for (int k = 1; k < count; ++k) tasks.run(work);
    tasks.run_and_wait(work);
  };
  arena->execute([&] { tbb::this_task_arena::isolate(share); });
}
#endif

StandardArithmetic::StandardArithmetic() {
  ::fegetmode(&saved_);
  ::fesetmode(FE_DFL_MODE);
}

StandardArithmetic::~StandardArithmetic() { ::fesetmode(&saved_); }

}  // namespace weft::cpu
