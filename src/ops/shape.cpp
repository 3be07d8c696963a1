#include "weft/shape.h"

#include <algorithm>
#include <numeric>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/map.h"
#include "ops/sizes.h"
#include "weft/elementwise.h"

namespace weft {

using namespace detail;

Array numel(const Operand& a) {
  const Operation operation("numel", a.where());
  return count_of(a.node()->shape).array();
}

Array extent(const Operand& a, int axis) {
  const Operation operation("extent", a.where());
  return extent_of(a.node()->shape, checked_axis(axis)).array();
}

Array reshape(const Operand& a, const Sizes& shape) {
  const Operation operation("reshape", a.where());
  Extents extents;
  for (const Operand& size : shape.extents()) extents.emplace_back(size.array());
  const auto inferred = std::ranges::find_if(extents, [](const Extent& size) { return size.is(-1); });
  const std::string asked = describe(extents);
  if (inferred != extents.end()) *inferred = Extent::fixed(1);
  check_sizes(extents);

  const Extent count = count_of(a.node()->shape);
  if (inferred != extents.end()) *inferred = count / count_of(extents);
  const Extent wanted = count_of(extents);
  if (!same(count, wanted)) {
    if (count.is_known() && wanted.is_known()) {
      reject(Code::size_mismatch, "shape {} has {} elements, which do not fit shape {}",
             describe(a.node()->shape), count.known(), asked);
    }
    require(count.array() == wanted.array(), {count.array(), wanted.array()},
            complaint(Code::size_mismatch, "the array has {} elements, but the new shape has {}"));
  }
  return with_shape(a.array(), std::move(extents));
}

Array permute(const Operand& a, const Axes& axes) {
  const Operation operation("permute", a.where());
  const NodePtr& node = a.node();
  Axes identity(std::max(axes.size(), node->shape.size()));
  std::iota(identity.begin(), identity.end(), 0);
  if (!std::ranges::is_permutation(axes, identity)) {
    reject(Code::invalid_argument, "the axes {} must name each of 0 to {} once, for an array of shape {}",
           describe({axes.begin(), axes.end()}), identity.size() - 1, describe(node->shape));
  }
  Extents shape;
  Axes moving;
  for (const int axis : axes) {
    shape.push_back(extent_of(node->shape, static_cast<std::size_t>(axis)));
    if (!shape.back().is(1)) moving.push_back(axis);
  }
  if (std::ranges::is_sorted(moving)) return with_shape(a.array(), std::move(shape));

  check_limits(shape);
  std::array<std::uint8_t, max_rank> order{};
  std::ranges::copy(axes, order.begin());
  const auto formula = [order](Lowering& out, Index& index, const Expression& self) {
    std::vector<ir::Value> at = index.axes(out);
    for (std::size_t k = 0; k < at.size(); ++k) at[order.at(k)] = index.axes(out)[k];
    at.resize(self.inputs[0]->shape.size());
    return out.element(self.inputs[0], std::move(at));
  };
  const bool transposes = axes[0] == 1 && axes[1] == 0 && std::is_sorted(axes.begin() + 2, axes.end());
  return derive(node->type, std::move(shape),
                {.inputs = {node}, .formula = formula, .access = Access::view, .transposes = transposes});
}

Array transpose(const Operand& a) {
  const Operation operation("transpose", a.where());
  Axes axes(std::max<std::size_t>(2, a.node()->shape.size()));
  std::iota(axes.begin(), axes.end(), 0);
  std::swap(axes[0], axes[1]);
  return permute(a, axes);
}

Array broadcast_to(const Operand& a, const Sizes& shape) {
  const Operation operation("broadcast_to", a.where());
  return fit_to(a.array(), extents_from(shape));
}

}  // namespace weft
