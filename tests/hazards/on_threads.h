#pragma once
#include <functional>
#include <latch>
#include <thread>
#include <vector>

namespace weft::test {

inline constexpr int thread_count = 4;

/// Starts the threads together, each with its number.
inline void on_threads(const std::function<void(int)>& work) {
  std::latch ready(thread_count);
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  for (int k = 0; k < thread_count; ++k) {
    threads.emplace_back([&, k] {
      ready.arrive_and_wait();
      work(k);
    });
  }
}

}  // namespace weft::test
