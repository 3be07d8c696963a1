#include "weft/create.h"

#include <algorithm>

#include "array/bounds.h"
#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/limits.h"
#include "array/map.h"
#include "array/trace.h"
#include "ops/sizes.h"
#include "weft/elementwise.h"

namespace weft {
namespace detail {

void check_sizes(const Extents& shape) {
  const Report negative = complaint(Code::invalid_argument, "an extent cannot be negative, but one is {}");
  for (const Extent& extent : shape) {
    if (!extent.is_known()) {
      require(extent.array() >= constant(0, i64), {extent.array()}, negative);
    } else if (extent.known() < 0) {
      negative({.values = {ir::to_bits(extent.known())}, .types = {i64}, .element = {}});
    }
  }
  check_count(shape);
}

Extents extents_from(const Sizes& sizes) {
  Extents shape;
  for (const Operand& extent : sizes.extents()) shape.emplace_back(extent.array());
  check_sizes(shape);
  return shape;
}

Array positions(const Extent& count) {
  const auto formula = [](Lowering& out, Index& index, const Expression&) {
    return Scalar{index.linear(out)};
  };
  NodePtr node = derive_node(i64, {count}, {.formula = formula, .linear = true});
  if (count.is_known()) set_bounds(*node, Bounds{0, std::max<std::int64_t>(count.known() - 1, 0), true});
  return Array(std::move(node));
}

Array upload(DType type, const void* data, std::size_t count, const Sizes& shape,
             std::source_location where) {
  const Operation operation("from_host", where);
  const Extents extents = extents_from(shape);
  if (!count_of(extents).is(static_cast<std::int64_t>(count))) {
    reject(Code::size_mismatch, "shape {} has {} elements, but {} values were given", describe(extents),
           count_of(extents).known(), count);
  }
  const runtime::BufferPtr buffer = allocate(default_device(), type, extents);
  buffer->upload(0, data, buffer->bytes());
  return make_stored(type, extents, buffer);
}

}  // namespace detail

using namespace detail;

Array zeros(const Sizes& shape, DType type, std::source_location where) {
  const Operation operation("zeros", where);
  return full(shape, constant(0, type));
}

Array ones(const Sizes& shape, DType type, std::source_location where) {
  const Operation operation("ones", where);
  return full(shape, constant(1, type));
}

Array full(const Sizes& shape, const Operand& value) {
  const Operation operation("full", value.where());
  const NodePtr& node = value.node();
  if (!is_single(node->shape)) {
    reject(Code::size_mismatch, "the value has shape {}, not one element; use broadcast_to",
           describe(node->shape));
  }
  const Extents extents = extents_from(shape);
  if (node->form == Node::Form::literal && is_single(extents)) {
    return make_literal(node->type, node->literal, extents, &common_device({&node, 1}));
  }
  return expand(value.array(), extents);
}

Array iota(const Operand& count) {
  const Operation operation("iota", count.where());
  return positions(extents_from({count}).front());
}

}  // namespace weft
