#include "weft/timer.h"

#include <algorithm>
#include <chrono>
#include <vector>

#include "weft/counters.h"

namespace weft::detail {

double median_seconds(const std::function<void()>& run) {
  // A kernel whose sizes change is compiled up to three times. The first run also fills the memory pool.
  constexpr int most_warm_ups = 4;
  constexpr std::size_t fewest_runs = 3;
  constexpr std::size_t most_runs = 1001;
  constexpr double enough_seconds = 0.2;

  for (int warm_up = 0; warm_up < most_warm_ups; ++warm_up) {
    const experimental::Counters counters;
    run();
    if (counters.compilations() == 0) break;
  }
  std::vector<double> times;
  for (double total = 0;
       times.size() < fewest_runs || (total < enough_seconds && times.size() < most_runs);) {
    const auto start = std::chrono::steady_clock::now();
    run();
    total +=
        times.emplace_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace weft::detail
