#include "chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace weft::bench {
namespace {

// In pixels.
constexpr int width = 770;
constexpr int left = 110;
constexpr int longest_bar = 400;
constexpr int top = 66;
constexpr int row_height = 24;

/// A title, the bars, and a line at a gain of 1. `scale` is that line's distance from the start of the bars.
std::string draw_panel(Panel panel, int y, double scale) {
  std::ranges::sort(panel.bars, std::greater{}, &Bar::gain);
  std::string svg = fmt::format(
      R"(<text x="16" y="{}" font-size="14" font-weight="bold">{}: {:.2f}x in the geometric mean</text>
)",
      y + 16, panel.title, panel.mean_gain());
  const int first = y + row_height + 6;
  y = first;
  for (const Bar& bar : panel.bars) {
    const double gain = bar.gain();
    svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{}</text>
<rect x="{}" y="{}" width="{:.1f}" height="16" fill="{}"/>
<text x="{:.1f}" y="{}"><tspan font-weight="bold">{:.2f}x</tspan><tspan dx="8" fill="#555">{:.1f} ms; {} {:.1f}</tspan></text>
)",
                       left - 8, y + 13, bar.workload, left, y, gain * scale,
                       gain < 1 ? "#c8742c" : "#2f6fb2", left + std::max(gain, 1.0) * scale + 6, y + 13, gain,
                       1e3 * bar.weft_seconds, bar.peer, 1e3 * bar.peer_seconds);
    y += row_height;
  }
  return svg + fmt::format(R"(<path d="M{:.1f} {}V{}" stroke="#222" stroke-dasharray="3 3"/>
)",
                           left + scale, first - 4, y - 4);
}

}  // namespace

double Panel::mean_gain() const {
  double logarithms = 0;
  for (const Bar& bar : bars) logarithms += std::log(bar.gain());
  return std::exp(logarithms / static_cast<double>(bars.size()));
}

std::string draw_chart(std::span<const Panel> panels, std::string_view machine) {
  double greatest = 1;
  for (const Panel& panel : panels)
    greatest = std::max(greatest, std::ranges::max(panel.bars, {}, &Bar::gain).gain());
  const double scale = longest_bar / greatest;

  std::string drawn;
  int y = top;
  for (const Panel& panel : panels) {
    drawn += draw_panel(panel, y, scale);
    y += row_height * (static_cast<int>(panel.bars.size()) + 1) + 14;
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="{0}" height="{1}" fill="#fff"/>
<text x="16" y="28" font-size="17" font-weight="bold">Plain MATLAB code on Weft, as a multiple of its peers' speed</text>
<text x="16" y="50" fill="#555">Weft uses strict arithmetic and checks bounds; peers may use fast math. {2}</text>
{3}<text x="{4:.1f}" y="{5}" text-anchor="middle" fill="#555">as fast as the peer</text>
</svg>
)",
      width, y + 20, machine, drawn, left + scale, y + 4);
}

}  // namespace weft::bench
