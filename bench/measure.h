// How Weft and the plain loops are both measured.
#pragma once
#include <algorithm>
#include <chrono>
#include <vector>

namespace weft::bench {

double seconds_for(const auto& job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double best_seconds_for(const auto& job) {
  double best = seconds_for(job);
  for (int run = 1; run < 5; ++run) best = std::min(best, seconds_for(job));
  return best;
}

/// Weighted, so that it notices values in the wrong places.
template <class T>
double checksum_of(const std::vector<T>& values) {
  double total = 0;
  for (std::size_t i = 0; i < values.size(); ++i) total += static_cast<double>(values[i]) * (1 + i % 7);
  return total;
}

}  // namespace weft::bench
