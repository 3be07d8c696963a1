// Concatenation.
#include <algorithm>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/limits.h"
#include "array/map.h"
#include "array/promote.h"
#include "array/trace.h"
#include "ops/append.h"
#include "ops/arithmetic.h"
#include "ops/pick.h"
#include "ops/sizes.h"
#include "weft/elementwise.h"
#include "weft/error_fields.h"
#include "weft/shape.h"

namespace weft {
namespace detail {
namespace {

using ir::Op;
using ir::Value;

/// More parts than this are copied into place, since a lazy element tests each in turn.
constexpr std::size_t max_lazy_parts = 12;

struct Pieces {
  /// All of one rank.
  Nodes nodes{};
  /// Where each starts along the axis.
  Numbers starts{};
  std::size_t axis = 0;
};

void check_alike(const Extents& first, const Extents& other, std::size_t axis) {
  for (std::size_t k = 0; k < first.size(); ++k) {
    if (k == axis || same(first[k], other[k])) continue;
    if (first[k].is_known() && other[k].is_known()) {
      reject(Code::size_mismatch, {.problem = Problem::shapes_do_not_concatenate,
                                   .axis = static_cast<std::int64_t>(k),
                                   .concatenated_axis = static_cast<std::int64_t>(axis),
                                   .shapes = {known_extents(first), known_extents(other)}});
    }
    require(
        first[k].array() == other[k].array(), {first[k].array(), other[k].array()},
        complaint(Code::size_mismatch, "the parts have extents {} and {} along an axis that is not joined"));
  }
}

Scalar element_from(Lowering& out, const Pieces& parts, std::size_t k, std::vector<Value> at) {
  const NodePtr& node = parts.nodes[k];
  const Value position = at[parts.axis];
  const auto own = [&] {
    std::vector<Value> inside = at;
    if (k > 0) inside[parts.axis] = out.sub(position, out.size_of(parts.starts[k]));
    return is_single(node->shape) ? out.only_element(node) : out.element(node, std::move(inside));
  };
  if (k + 1 == parts.nodes.size()) return own();
  const Value here = out.op(Op::lt, position, out.size_of(parts.starts[k + 1]));

  // Scalars need no guard, and a choice between them vectorises better than a branch.
  const auto rest = std::span(parts.nodes).subspan(k);
  if (std::ranges::all_of(rest, [](const NodePtr& part) { return part->form != Node::Form::array; })) {
    const Scalar first = own();
    return emit_select(out, here, first, element_from(out, parts, k + 1, at));
  }
  const Value zero = out.number(part_type(node->type), 0);
  const Scalar result = make_var(out, {zero, is_complex(node->type) ? zero : ir::no_value});
  out.begin_if(here);
  write_var(out, result, own());
  out.begin_else();
  write_var(out, result, element_from(out, parts, k + 1, at));
  out.end();
  return read_var(out, result);
}

Array copy_into_place(const Pieces& parts, const Extents& shape) {
  const DType type = parts.nodes.front()->type;
  Variable result(Trace::current() != nullptr
                      ? expand(constant(0, type), shape)
                      : make_stored(type, shape, allocate(common_device(parts.nodes), type, shape)));
  for (std::size_t k = 0; k < parts.nodes.size(); ++k) {
    Picks picks;
    for (const Extent& extent : parts.nodes[k]->shape) picks.push_back(Pick::whole(extent));
    // Outside a trace each part is a launch, and a constant start would give each its own kernel.
    picks[parts.axis].first = result.is_traced() ? parts.starts[k] : Extent(parts.starts[k].known());
    put(result, picks, Array(parts.nodes[k]));
  }
  return Array(result.read());
}

std::vector<Array> in_common_type(const std::vector<Operand>& parts) {
  if (parts.empty()) reject(Code::invalid_argument, "there are no arrays to join");
  const DType type = common_type(parts);
  std::vector<Array> arrays;
  arrays.reserve(parts.size());
  for (const Operand& part : parts) {
    check_sign_kept(part, type);
    arrays.push_back(promoted(part, type));
  }
  return arrays;
}

SourceLocation site_of(const std::vector<Operand>& parts) {
  return parts.empty() ? SourceLocation{} : parts.front().where();
}

}  // namespace

Array concatenate_along(const std::vector<Array>& parts, std::size_t axis) {
  std::size_t rank = axis + 1;
  for (const Array& part : parts) rank = std::max(rank, part.node()->shape.size());

  Pieces pieces{.axis = axis};
  Extents shape;
  Extent total = Extent::fixed(0);
  for (const Array& part : parts) {
    Extents own = part.node()->shape;
    own.resize(rank, Extent::fixed(1));
    if (shape.empty()) shape = own;
    check_alike(shape, own, axis);
    pieces.nodes.push_back(with_shape(part, own).node());
    pieces.starts.push_back(total);
    total = total + own[axis];
  }
  shape[axis] = total;
  if (parts.size() == 1) return Array(pieces.nodes.front());
  check_growth(shape, pieces.nodes);
  const int appends = count_appends(*parts.front().node(), shape);
  if (is_append_loop(appends, shape, axis)) return Array(append(pieces.nodes, shape, axis));
  if (parts.size() > max_lazy_parts) return copy_into_place(pieces, shape);

  const auto formula = [axis](Lowering& out, Index& index, const Expression& self) {
    return element_from(out, {self.inputs, self.numbers, axis}, 0, index.axes(out));
  };
  // A loop that wraps one concatenation in another must come to store them, or each turn has a deeper kernel.
  const bool nests = std::ranges::any_of(pieces.nodes, [&](const NodePtr& part) {
    const auto lazy = part->state().expression;
    return lazy && lazy->formula.identity().type == Identity::of(formula).type;
  });
  const NodePtr result = derive_node(parts.front().dtype(), std::move(shape),
                                     {.inputs = std::move(pieces.nodes),
                                      .formula = formula,
                                      .numbers = std::move(pieces.starts),
                                      .work = nests && Trace::current() == nullptr ? arithmetic_work : 0,
                                      .access = Access::view});
  result->appends = static_cast<std::uint8_t>(appends);
  return Array(result);
}

}  // namespace detail

using namespace detail;

Array concatenate(const std::vector<Operand>& parts, int axis) {
  const Operation operation("concatenate", site_of(parts));
  return concatenate_along(in_common_type(parts), checked_axis(axis));
}

Array stack(const std::vector<Operand>& parts, int axis) {
  const Operation operation("stack", site_of(parts));
  const std::size_t position = checked_axis(axis);
  std::vector<Array> slices;
  for (const Array& part : in_common_type(parts)) {
    Extents shape = part.node()->shape;
    shape.resize(std::max(shape.size(), position), Extent::fixed(1));
    shape.insert(shape.begin() + axis, Extent::fixed(1));
    slices.push_back(with_shape(part, std::move(shape)));
  }
  return concatenate_along(slices, position);
}

}  // namespace weft
