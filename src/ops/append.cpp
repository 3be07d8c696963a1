#include "ops/append.h"

#include <algorithm>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/trace.h"
#include "ops/rearrange.h"
#include "ops/scatter.h"
#include "weft/shape.h"

namespace weft::detail {
namespace {

/// A matrix is often put together from blocks in two steps.
constexpr int appends_of_a_loop = 3;

/// Whether what is added along an axis comes after all the old elements.
bool is_last_axis(const Extents& shape, std::size_t axis) {
  return std::all_of(shape.begin() + axis + 1, shape.end(),
                     [](const Extent& extent) { return extent.is(1); });
}

NodePtr transposed(const NodePtr& node) {
  const auto [source, is_transposed, is_conjugated] = look_through_transposes(Array(node));
  return (is_transposed && !is_conjugated ? source : transpose(Array(node))).node();
}

NodePtr append_at_end(const Nodes& parts, const Extents& shape, std::size_t axis) {
  const DType type = parts.front()->type;
  const DeviceScope scope{Device(common_device(parts))};
  const runtime::BufferPtr buffer =
      evaluate(parts.front())->extended(static_cast<std::size_t>(count_of(shape).known()) * size_of(type));
  std::int64_t start = parts.front()->shape[axis].known();
  for (const NodePtr& part : std::span(parts).subspan(1)) {
    Picks picks;
    for (const Extent& extent : part->shape) picks.push_back(Pick::whole(extent));
    picks[axis].first = start;
    start += part->shape[axis].known();
    if (!count_of(part->shape).is(0)) scatter(buffer, shape, picks, part, Visibility::unseen);
  }
  return stored_node(type, shape, buffer);
}

}  // namespace

int count_appends(const Node& first, const Extents& shape) {
  if (Trace::current() != nullptr || count_of(shape).is(0)) return 0;
  const bool is_most = 2 * count_of(first.shape).known() >= count_of(shape).known();
  return is_most ? std::min(first.appends + 1, appends_of_a_loop) : 0;
}

bool is_append_loop(int appends, const Extents& shape, std::size_t axis) {
  return appends == appends_of_a_loop && (is_last_axis(shape, axis) || shape.size() == 2);
}

NodePtr append(const Nodes& parts, const Extents& shape, std::size_t axis) {
  // A length that was once a constant must not stay one, or each turn would have a kernel of its own.
  Extents grown = shape;
  grown[axis] = Extent(shape[axis].known());
  NodePtr result;
  if (is_last_axis(shape, axis)) {
    result = append_at_end(parts, grown, axis);
  } else {
    Nodes columns;
    for (const NodePtr& part : parts) columns.push_back(transposed(part));
    result = transposed(append_at_end(columns, {grown[1], grown[0]}, 1));
  }
  result->appends = appends_of_a_loop;
  return result;
}

}  // namespace weft::detail
