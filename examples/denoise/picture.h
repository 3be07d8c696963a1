#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

namespace denoise {

/// What a file says besides its pixels: the colour profile, the resolution, Exif and the like.
struct Metadata;

struct Picture {
  int width = 0;
  int height = 0;
  /// 1 for grey, 3 for red, green and blue, 4 for cyan, magenta, yellow and black.
  int colours = 1;
  bool has_alpha = false;
  /// Bits in a sample: 8 or 16.
  int depth = 8;
  /// Row after row from the top; each pixel's colours, then its alpha.
  std::vector<std::uint16_t> samples{};
  std::shared_ptr<const Metadata> metadata{};

  [[nodiscard]] int channels() const { return colours + (has_alpha ? 1 : 0); }
  [[nodiscard]] int white() const { return (1 << depth) - 1; }
  /// Where a pixel starts in `samples`.
  [[nodiscard]] std::size_t offset(int x, int y) const {
    return (static_cast<std::size_t>(y) * width + x) * channels();
  }
  [[nodiscard]] bool is_opaque() const {
    for (std::size_t alpha = colours; has_alpha && alpha < samples.size(); alpha += channels()) {
      if (samples[alpha] != white()) return false;
    }
    return true;
  }
  /// Compares the pixels.
  friend bool operator==(const Picture& a, const Picture& b) {
    return std::tie(a.width, a.height, a.colours, a.has_alpha, a.depth, a.samples) ==
           std::tie(b.width, b.height, b.colours, b.has_alpha, b.depth, b.samples);
  }
};

}  // namespace denoise
