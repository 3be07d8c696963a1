#include "audit/element_names.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/algorithm.h"

namespace weft::auditing {
namespace {

bool is_vector(const Shape& shape) { return std::ranges::count(shape, 1) + 1 >= std::ssize(shape); }

/// The box around some elements, and the furthest that any is from the array's edge.
struct BoundingBox {
  BoundingBox(const Shape& shape, const std::vector<std::int64_t>& positions)
      : low(shape), high(shape.size()) {
    // A few colour channels are not a direction in which there is a border.
    const auto has_border = [&](std::size_t axis) { return shape[axis] > 4; };
    for (std::int64_t rest : positions) {
      std::int64_t inward = std::numeric_limits<std::int64_t>::max();
      for (std::size_t axis = 0; axis < shape.size(); rest /= shape[axis++]) {
        const std::int64_t at = rest % shape[axis];
        low[axis] = std::min(low[axis], at);
        high[axis] = std::max(high[axis], at);
        if (has_border(axis)) inward = std::min({inward, at, shape[axis] - 1 - at});
      }
      depth = std::max(depth, inward);
    }
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const auto length = static_cast<double>(shape[axis]);
      box_share *= static_cast<double>(high[axis] - low[axis] + 1) / length;
      if (has_border(axis)) inner_share *= std::max(1 - 2 * (static_cast<double>(depth) + 1) / length, 0.0);
    }
    if (depth == std::numeric_limits<std::int64_t>::max()) inner_share = 0;
  }

  Shape low;
  Shape high;
  std::int64_t depth = 0;
  /// Of all elements, the share in the box, and the share that are further in than `depth`.
  double box_share = 1;
  double inner_share = 1;
};

}  // namespace

std::string ElementNames::element(std::int64_t position) const {
  if (is_vector(shape)) return fmt::format("element {}", position + base);
  Shape subscripts;
  for (std::size_t axis = 0; axis < shape.size(); position /= shape[axis++]) {
    subscripts.push_back(position % shape[axis] + base);
  }
  return fmt::format("element ({})", fmt::join(subscripts, ", "));
}

std::string ElementNames::cluster(const Array& mask, std::int64_t count) const {
  if (2 * count > mask.numel()) return "";
  // Of very many elements, an evenly spaced sample has about the same bounding box.
  constexpr std::int64_t plenty = 1 << 16;
  const Array every = find(mask);
  const auto positions = every(range(0, count, count / plenty + 1)).to_vector<std::int64_t>();
  if (count == 1) return "at " + element(positions.front());
  const BoundingBox box(shape, positions);
  if (std::min(box.box_share, 1 - box.inner_share) > 0.5) return "";
  if (1 - box.inner_share < box.box_share) {
    const std::string_view edge = is_vector(shape) ? "ends" : "border";
    return box.depth == 0 ? fmt::format("on the {}", edge)
                          : fmt::format("within {} elements of the {}", box.depth + 1, edge);
  }
  std::vector<std::string> spans;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::int64_t first = box.low[axis] + base;
    const std::int64_t last = box.high[axis] + base;
    if (last - first + 1 == shape[axis]) continue;
    const std::string_view noun = is_vector(shape) ? "element"
                                  : axis == 0      ? "row"
                                  : axis == 1      ? "column"
                                                   : "page";
    std::string span =
        first == last ? fmt::format("{} {}", noun, first) : fmt::format("{}s {} to {}", noun, first, last);
    if (axis > 2 && !is_vector(shape))
      span += fmt::format(" of axis {}", static_cast<std::int64_t>(axis) + base);
    spans.push_back(std::move(span));
  }
  return fmt::format("in {}", fmt::join(spans, ", "));
}

}  // namespace weft::auditing
