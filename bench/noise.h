#pragma once
#include <cstdint>
#include <vector>

namespace weft::bench {

/// Scrambled values from `low` to `low + width`, which any language can reproduce exactly.
template <class T = double>
std::vector<T> noise(std::int64_t n, std::int64_t salt, double low = 0, double width = 1) {
  std::vector<T> x(n);
  for (std::int64_t i = 0; i < n; ++i) {
    const std::int64_t k = i + 1 + salt;
    const std::int64_t h = k * 40503 % 1000003;
    x[i] = static_cast<T>(low + width * (static_cast<double>((h * h + k) % 1000003) / 1000003));
  }
  return x;
}

}  // namespace weft::bench
