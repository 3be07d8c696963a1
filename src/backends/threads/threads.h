// The host's threads, for the plug-ins that compute on the CPU.
#pragma once
#include <functional>

namespace weft::cpu {

/// WEFT_THREADS, or else the processors that this process may use. Throws if the variable makes no sense.
/// In a child forked after threads were started it is 1, because the child has none of them.
[[nodiscard]] int thread_count();

/// Calls `work` that many times, at once if threads are free, and waits. The caller takes part.
void run_on_threads(int count, const std::function<void()>& work);

/// Calls `work(0)`, and meanwhile `work(k)` for those k below `count` whose threads come in time, and waits.
/// From one call to the next, k mostly has the same thread.
void offer_to_threads(int count, const std::function<void(int)>& work);

}  // namespace weft::cpu
