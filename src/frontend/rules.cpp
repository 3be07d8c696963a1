#include "weft/frontend/rules.h"

#include <algorithm>

#include "array/map.h"

namespace weft::detail::frontend {

const Extents& shape_of(const NodePtr& array) { return array->shape; }

std::uint64_t region_of(const Array& array) {
  const NodePtr node = array.node();
  std::uint64_t region = node->region;
  for (const Extent& extent : node->shape) region = std::max(region, extent.region());
  return region;
}

Array renumbered(const NodePtr& tag, std::span<const int> from, std::span<const int> to) {
  if (from.size() > 1 && std::ranges::equal(from, to)) return Array(tag);
  NodePtr result = constant(to.front(), variant_tag_type).node();
  for (std::size_t k = 1; k < from.size(); ++k) {
    const Array holds = map(ir::Op::eq, {Array(tag), constant(from[k], variant_tag_type)});
    result = map(variant_tag_type, {holds, constant(to[k], variant_tag_type), Array(result)},
                 [](ir::Builder& out, std::span<const Scalar> x) {
                   return Scalar{out.select(x[0].re, x[1].re, x[2].re)};
                 })
                 .node();
  }
  return Array(result);
}

}  // namespace weft::detail::frontend
