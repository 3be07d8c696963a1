// Arrays as text.
#include <algorithm>
#include <ostream>

#include "array/evaluate.h"

namespace weft {

using namespace detail;

namespace {

constexpr std::int64_t gap = -1;

/// The positions to show along an axis: all of them, or both ends with a gap between.
std::vector<std::int64_t> shown(std::int64_t extent, std::int64_t edge) {
  std::vector<std::int64_t> positions;
  for (std::int64_t k = 0; k < extent; ++k) {
    const bool skips = k == edge && extent > 2 * edge + 2;
    positions.push_back(skips ? gap : k);
    if (skips) k = extent - edge - 1;
  }
  return positions;
}

/// The sign of a NaN means nothing, and differs between devices.
std::string part_text(ir::Bits value, DType type) {
  const std::string text = ir::to_string(value, part_type(type));
  return text == "-nan" ? "nan" : text;
}

std::string element_text(const NodePtr& node, std::int64_t position) {
  const Literal value = peek(node, position);
  std::string re = part_text(value.re, node->type);
  if (!is_complex(node->type)) return re;
  const std::string im = part_text(value.im, node->type);
  return fmt::format("{}{}{}i", re, im.starts_with('-') ? "" : "+", im);
}

std::string matrix_text(const NodePtr& node, std::int64_t first, std::int64_t rows, std::int64_t columns) {
  constexpr std::int64_t edge = 4;
  const std::vector<std::int64_t> shown_rows = shown(rows, edge);
  std::vector<std::string> lines(shown_rows.size());
  for (const std::int64_t column : shown(columns, edge)) {
    std::vector<std::string> cells;
    std::size_t width = 0;
    for (const std::int64_t row : shown_rows) {
      cells.push_back(row == gap || column == gap ? "..." : element_text(node, first + row + column * rows));
      width = std::max(width, cells.back().size());
    }
    for (std::size_t k = 0; k < lines.size(); ++k) lines[k] += fmt::format("  {:>{}}", cells[k], width);
  }
  std::string text;
  for (const std::string& line : lines) text += "\n" + line;
  return text;
}

std::string page_label(const Extents& shape, std::int64_t page) {
  std::string label = "\n(all, all";
  for (std::size_t axis = 2; axis < shape.size(); ++axis) {
    label += fmt::format(", {}", page % shape[axis].known());
    page /= shape[axis].known();
  }
  return label + ")";
}

}  // namespace

std::string to_string(const Array& a) {
  const Operation operation("to_string", {});
  const NodePtr node = a.node();
  const Extents& shape = node->shape;
  std::string text = fmt::format("{} {}", name_of(node->type), describe(shape));
  if (node->region != 0) return "traced " + text;
  if (shape.empty()) return element_text(node, 0);
  const std::int64_t count = count_of(shape).known();
  if (count == 0) return text;
  if (shape.size() == 1) return text + matrix_text(node, 0, 1, count);

  const std::int64_t rows = shape[0].known();
  const std::int64_t columns = shape[1].known();
  for (const std::int64_t page : shown(count / (rows * columns), 1)) {
    if (page == gap) {
      text += "\n...";
    } else {
      text += (shape.size() > 2 ? page_label(shape, page) : "") +
              matrix_text(node, page * rows * columns, rows, columns);
    }
  }
  return text;
}

std::ostream& operator<<(std::ostream& stream, const Array& a) { return stream << to_string(a); }

}  // namespace weft
