#include "chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace weft::bench {
namespace {

// In pixels.
constexpr int width = 770;
constexpr int left = 110;
constexpr int longest_bar = 430;
constexpr int top = 76;
constexpr int row_height = 24;

double gain_of(const Bar& bar) { return bar.loop_seconds / bar.weft_seconds; }

}  // namespace

std::string draw_chart(std::span<const Bar> bars, std::string_view machine) {
  std::vector<Bar> sorted(bars.begin(), bars.end());
  std::ranges::sort(sorted, std::greater{}, gain_of);
  const double scale = longest_bar / std::max(gain_of(sorted.front()), 1.0);
  const int bottom = top + row_height * static_cast<int>(sorted.size());

  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="{0}" height="{1}" fill="#fff"/>
<text x="16" y="28" font-size="17" font-weight="bold">Weft's speed as a multiple of OpenMP loops with fast math</text>
<text x="16" y="50" fill="#555">Weft uses strict arithmetic and checks bounds. {2}</text>
)",
      width, bottom + 32, machine);
  int y = top;
  for (const Bar& bar : sorted) {
    const double gain = gain_of(bar);
    svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{}</text>
<rect x="{}" y="{}" width="{:.1f}" height="16" fill="{}"/>
<text x="{:.1f}" y="{}"><tspan font-weight="bold">{:.2f}x</tspan><tspan dx="8" fill="#555">{:.1f} against {:.1f} ms</tspan></text>
)",
                       left - 8, y + 13, bar.workload, left, y, gain * scale,
                       gain < 1 ? "#c8742c" : "#2f6fb2", left + std::max(gain, 1.0) * scale + 6, y + 13, gain,
                       1e3 * bar.weft_seconds, 1e3 * bar.loop_seconds);
    y += row_height;
  }
  return svg + fmt::format(R"(<path d="M{0:.1f} {1}V{2}" stroke="#222" stroke-dasharray="3 3"/>
<text x="{0:.1f}" y="{3}" text-anchor="middle" fill="#555">as fast as the loops</text>
</svg>
)",
                           left + scale, top - 6, bottom, bottom + 16);
}

}  // namespace weft::bench
