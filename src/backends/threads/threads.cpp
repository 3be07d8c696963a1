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

#include "platform/team.h"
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
void offer_to_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::future<void>> others;
  for (int k = 1; k < count; ++k) others.push_back(std::async(std::launch::async, work, k));
  work(0);
  for (std::future<void>& other : others) other.get();
}
#else
namespace {

tbb::task_arena& arena() {
  static tbb::task_arena* const shared = [] {
    pthread_atfork(nullptr, nullptr, [] { forked = true; });
    return new tbb::task_arena(thread_count());
  }();
  return *shared;
}

}  // namespace

void offer_to_threads(int count, const std::function<void(int)>& work) {
  if (count <= 1) return work(0);
  const auto summon = [](int member) { arena().enqueue([member] { platform::help_team(member); }); };
  // Asked for even if the helpers are another plug-in's, so that this one notices a fork.
  tbb::task_arena& threads = arena();
  if (platform::run_on_team(std::min(count, thread_count()), work, summon)) return;
  // Another launch has the team. These tasks are isolated, so that a waiting caller does not pick up another
  // launch, and the host's own use of oneTBB cannot cancel this one.
  const auto share = [&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::task_group tasks(context);
    for (int k = 1; k < count; ++k) tasks.run([&work, k] { work(k); });
    tasks.run_and_wait([&] { work(0); });
  };
  threads.execute([&] { tbb::this_task_arena::isolate(share); });
}
#endif

void run_on_threads(int count, const std::function<void()>& work) {
  std::atomic<int> calls = 0;
  offer_to_threads(count, [&](int /*member*/) {
    while (calls++ < std::max(count, 1)) work();
  });
}

}  // namespace weft::cpu
