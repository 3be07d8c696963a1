#include "ops/overlay.h"

#include <algorithm>

#include "array/fusion.h"
#include "array/lowering.h"
#include "array/map.h"

namespace weft::detail {

using ir::Op;
using ir::Value;

bool is_large_box(const Picks& picks, const Extents& whole) {
  return std::ranges::all_of(picks, [](const Pick& pick) { return !pick.list && pick.step.is(1); }) &&
         2 * count_of(shape_of(picks)).known() >= count_of(whole).known() && !is_single(whole);
}

NodePtr overlay(const NodePtr& old, const Picks& picks, const NodePtr& value) {
  const Extents whole = picks.size() == 1 ? Extents{count_of(old->shape)} : old->shape;
  Extents box;
  Numbers firsts;
  for (const Pick& pick : picks) {
    box.push_back(extent_of(pick.shape, 0));
    firsts.push_back(pick.first);
  }
  if (same(box, whole)) return with_shape(value, old->shape);
  const auto formula = [](Lowering& out, Index& index, const Expression& self) {
    const NodePtr& around = self.inputs[0];
    const NodePtr& inner = self.inputs[1];
    const std::vector<Value> outer = index.axes(out);
    std::vector<Value> at = outer;
    Value inside = out.truth(true);
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      if (same(inner->shape[axis], around->shape[axis])) continue;
      at[axis] = out.sub(at[axis], out.size_of(self.numbers[axis]));
      inside = out.op(Op::bit_and, inside, out.op(Op::in_range, at[axis], out.size_of(inner->shape[axis])));
    }
    const Value zero = out.number(part_type(inner->type), 0);
    const Scalar result = make_var(out, {zero, is_complex(inner->type) ? zero : ir::no_value});
    out.begin_if(inside);
    write_var(out, result, out.element(inner, std::move(at)));
    out.begin_else();
    write_var(out, result, out.element(around, outer));
    out.end();
    return read_var(out, result);
  };
  return with_shape(derive_node(old->type, whole,
                                {.inputs = {with_shape(old, whole), with_shape(value, box)},
                                 .formula = formula,
                                 .numbers = std::move(firsts),
                                 .work = function_work,
                                 .access = Access::view}),
                    old->shape);
}

}  // namespace weft::detail
