#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

namespace denoise {

struct Picture {
  int width = 0;
  int height = 0;
  /// 1 for grey, 3 for red, green and blue.
  int colours = 1;
  bool has_alpha = false;
  /// Bits in a sample: 8 or 16.
  int depth = 8;
  /// Row after row from the top; each pixel's colours, then its alpha.
  std::vector<std::uint16_t> samples{};

  [[nodiscard]] int channels() const { return colours + (has_alpha ? 1 : 0); }
  [[nodiscard]] int white() const { return (1 << depth) - 1; }
  /// Where a pixel starts in `samples`.
  [[nodiscard]] std::size_t offset(int x, int y) const {
    return (static_cast<std::size_t>(y) * width + x) * channels();
  }
  friend bool operator==(const Picture&, const Picture&) = default;
};

}  // namespace denoise
