#pragma once
#include <span>
#include <string>
#include <string_view>

namespace weft::bench {

struct Bar {
  std::string_view workload;
  double weft_seconds = 0;
  double loop_seconds = 0;
};

/// An SVG picture of Weft's gain over the loops, greatest first.
[[nodiscard]] std::string draw_chart(std::span<const Bar> bars, std::string_view machine);

}  // namespace weft::bench
