#pragma once
#include <algorithm>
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

struct SparsePattern {
  std::vector<std::int32_t> starts;
  std::vector<std::int32_t> columns;
};

/// Compressed rows of an n x n matrix. Each has 4 to 35 entries, within 1000 columns of the diagonal.
inline SparsePattern sparse_pattern(std::int64_t n) {
  SparsePattern pattern{.starts = {0}, .columns = {}};
  for (const auto length : noise<std::int32_t>(n, 0, 4, 32))
    pattern.starts.push_back(pattern.starts.back() + length);
  pattern.columns = noise<std::int32_t>(pattern.starts.back(), 1, 0, 2000);
  for (std::int64_t row = 0; row < n; ++row) {
    for (auto k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k)
      pattern.columns[k] =
          static_cast<std::int32_t>(std::clamp<std::int64_t>(row + pattern.columns[k] - 1000, 0, n - 1));
  }
  return pattern;
}

}  // namespace weft::bench
