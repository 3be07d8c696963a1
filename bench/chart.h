#pragma once
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::bench {

struct Bar {
  std::string_view workload;
  std::string_view peer;
  double weft_seconds = 0;
  double peer_seconds = 0;

  [[nodiscard]] double gain() const { return peer_seconds / weft_seconds; }
};

/// Workloads that have the same peers.
struct Panel {
  std::string_view title;
  std::vector<Bar> bars;

  /// The geometric mean.
  [[nodiscard]] double mean_gain() const;
};

/// An SVG picture of Weft's gains, greatest first in each panel.
[[nodiscard]] std::string draw_chart(std::span<const Panel> panels, std::string_view machine);

}  // namespace weft::bench
