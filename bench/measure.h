// How Weft and the plain loops are both measured.
#pragma once
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

namespace weft::bench {

/// What a contender's process prints, on one line. The plain loops give only the first two.
struct Figures {
  double seconds = 0;
  double checksum = 0;
  /// What the first call spent on compiling its kernels, or loading them from disk.
  double compile_seconds = 0;
  /// The most memory that the calls added to what the inputs took.
  double peak_bytes = 0;
  double temporary_bytes = 0;
};

inline void print_figures(const Figures& f) {
  std::printf("%.9f %.15g %.6f %.0f %.0f\n", f.seconds, f.checksum, f.compile_seconds, f.peak_bytes,
              f.temporary_bytes);
}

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
