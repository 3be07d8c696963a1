#include "matlab/operators/plain.h"

#include <algorithm>
#include <cmath>

#include "array/bounds.h"
#include "array/map.h"
#include "linalg/product.h"
#include "matlab/values/checks.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "ops/pick.h"
#include "weft/create.h"

namespace weft::matlab {
namespace {

using detail::Pick;

bool is_numbers(const Value& a) { return a.is_array() && !a.is_char(); }

/// A gpuArray, or a result that a compiled loop has left on the device.
bool is_on_device(const Numeric& a) {
  return a.on_device ||
         (a.node && a.node->form == detail::Node::Form::array && !a.host && !a.range && !a.maybe_empty);
}
bool is_gpu_array(const Value& a) { return is_numbers(a) && is_on_device(a.numeric()); }

/// A gpuArray or a scalar as an operand of this type, or null. Only a double that the host has is converted.
NodePtr operand_of(const Value& a, DType type) {
  const Numeric& numeric = a.numeric();
  if (!is_on_device(numeric) && !detail::is_single(numeric.shape)) return nullptr;
  if (numeric.type == type) return numeric.node;
  const bool narrows = numeric.type == f64 && type == f32 && is_literal(numeric.node);
  return narrows ? detail::convert(Array(numeric.node), type).node() : nullptr;
}

std::optional<Op> scalar_op_of(BinaryOp op, bool left_is_scalar, bool right_is_scalar) {
  switch (op) {
    case BinaryOp::plus: return Op::add;
    case BinaryOp::minus: return Op::sub;
    case BinaryOp::times: return Op::mul;
    case BinaryOp::rdivide: return Op::div;
    case BinaryOp::mtimes: return left_is_scalar || right_is_scalar ? std::optional(Op::mul) : std::nullopt;
    case BinaryOp::mrdivide: return right_is_scalar ? std::optional(Op::div) : std::nullopt;
    case BinaryOp::eq: return Op::eq;
    case BinaryOp::ne: return Op::ne;
    case BinaryOp::lt:
    case BinaryOp::gt: return Op::lt;
    case BinaryOp::le:
    case BinaryOp::ge: return Op::le;
    default: return std::nullopt;
  }
}

Value plain_product(const Numeric& a, const Numeric& b) {
  const bool are_matrices = is_on_device(a) && is_on_device(b) && a.shape.size() == 2 && b.shape.size() == 2;
  if (!are_matrices || a.type != b.type || !same(a.shape[1], b.shape[0])) return {};
  const detail::Operation operation("mtimes", {});
  return Value::gpu_array(linalg::multiply(Array(a.node), Array(b.node)).node());
}

bool is_position(double subscript, std::int64_t extent) {
  return subscript >= 1 && subscript <= static_cast<double>(extent) &&
         static_cast<double>(static_cast<std::int64_t>(subscript)) == subscript;
}

std::optional<Pick> pick_progression(double first, double step, std::int64_t count, std::int64_t extent) {
  const double last = first + static_cast<double>(count - 1) * step;
  if (step == 0 || step != std::trunc(step) || !is_position(first, extent) || !is_position(last, extent))
    return {};
  const bool is_unit = step == 1 || count == 1;
  return Pick::span(static_cast<std::int64_t>(first) - 1, count == 1 ? Extent::fixed(1) : Extent(count),
                    is_unit ? Extent::fixed(1) : Extent(static_cast<std::int64_t>(step)));
}

/// Converts a list of the host's and keeps it in the value, unless it has a subscript that is not valid here.
void upload_positions(const Numeric& list, std::span<const double> subscripts, std::int64_t extent) {
  std::vector<std::int64_t> positions;
  positions.reserve(subscripts.size());
  for (const double subscript : subscripts) {
    if (!is_position(subscript, extent)) return;
    positions.push_back(static_cast<std::int64_t>(subscript) - 1);
  }
  const std::int64_t reach = std::ranges::max(positions) + 1;
  // Looking for repeats must not cost more than the list does.
  const bool is_dense = reach <= 64 * std::ssize(positions);
  std::vector<bool> seen(is_dense ? static_cast<std::size_t>(reach) : 0);
  const auto is_repeated = [&](std::int64_t position) {
    auto bit = seen[static_cast<std::size_t>(position)];
    return bit || (bit.flip(), false);
  };
  list.are_distinct = is_dense
                          ? std::ranges::none_of(positions, is_repeated)
                          : std::ranges::adjacent_find(positions, std::greater_equal{}) == positions.end();
  list.positions = from_host(positions).node();
  list.positions->note_below(reach);
}

void upload_positions(const Numeric& mask, std::span<const std::uint8_t> selected) {
  std::vector<std::int64_t> positions;
  for (std::size_t k = 0; k < selected.size(); ++k) {
    if (selected[k] != 0) positions.push_back(static_cast<std::int64_t>(k));
  }
  // A single element gives a scalar, and none may give one of several empty shapes.
  if (positions.size() < 2) return;
  mask.are_distinct = true;
  mask.positions = from_host(positions).node();
  mask.positions->note_below(positions.back() + 1);
}

/// The shape that a subscript gives a result, if it is the only one and the array is not a vector.
Extents shape_given_by(const Value& subscript, const Pick& pick) {
  const Extents& shape = subscript.shape();
  if (subscript.type() != boolean) return shape;
  return shape[0].is(1) ? Extents{shape[0], pick.shape[0]} : Extents{pick.shape[0], Extent::fixed(1)};
}

std::optional<Pick> plain_pick(const Value& subscript, const Extent& whole, const runtime::Context* device) {
  if (subscript.kind() == Value::Kind::colon) return Pick::whole(whole);
  if (!is_numbers(subscript)) return {};
  const Numeric& given = subscript.numeric();
  const std::int64_t extent = whole.known();
  const std::int64_t count = subscript.count().known();
  const auto number = [](const NodePtr& node) { return ir::from_bits<double>(node->literal.re); };
  const auto is_uploaded = [&] { return given.positions && given.positions->device == device; };
  if (given.type == f64 && count > 0 && !is_uploaded()) {
    if (count == 1)
      return is_literal(given.node) ? pick_progression(number(given.node), 1, 1, extent) : std::nullopt;
    if (const auto& range = given.range; range && is_literal(range->first) && is_literal(range->step))
      return pick_progression(number(range->first), number(range->step), count, extent);
    if (given.host) {
      // Octave stores `i + 1` in full, though `i` is a range.
      const std::span list(static_cast<const double*>(given.host.get()), static_cast<std::size_t>(count));
      const double step = list[1] - list[0];
      if (step != 0 &&
          std::ranges::adjacent_find(list, [=](double a, double b) { return b - a != step; }) == list.end())
        return pick_progression(list[0], step, count, extent);
      upload_positions(given, list, extent);
    }
  }
  if (count > 1 && is_on_device(given) && !is_uploaded() && detail::can_rely_on_bounds(*given.node)) {
    const Array flat = convert(Array(detail::with_shape(given.node, {count})), i64);
    const Pick pick = Pick::listed(exact(Op::sub, flat, 1));
    given.positions = pick.list;
    given.are_distinct = pick.distinct;
  }
  if (given.type == boolean && given.host && given.shape.size() == 2 && !is_uploaded())
    upload_positions(given,
                     {static_cast<const std::uint8_t*>(given.host.get()), static_cast<std::size_t>(count)});
  if (!is_uploaded() || given.positions->checked_below() > extent) return {};
  return Pick{.shape = given.positions->shape, .list = given.positions, .distinct = given.are_distinct};
}

/// Gives a pick for each axis, or a linear one. Their shape is the result's, unless they are a linear one.
bool find_picks(const Numeric& a, std::span<const Value> subscripts, detail::Picks& picks) {
  const bool is_linear = subscripts.size() == 1;
  if (detail::is_single(a.shape) || (!is_linear && subscripts.size() != a.shape.size())) return false;
  if (std::ranges::all_of(subscripts, [](const Value& one) { return one.kind() == Value::Kind::colon; }))
    return false;
  for (std::size_t k = 0; k < subscripts.size(); ++k) {
    std::optional<Pick> pick =
        plain_pick(subscripts[k], is_linear ? count_of(a.shape) : a.shape[k], a.node->device);
    if (!pick) return false;
    picks.push_back(*std::move(pick));
  }
  if (!is_linear) {
    for (std::size_t k = picks.size(); k-- > 2 && !picks[k].list && picks[k].shape[0].is(1);)
      picks[k].shape.clear();
    return true;
  }
  const Extents given = shape_given_by(subscripts[0], picks[0]);
  const auto is_vector = [](const Extents& shape) {
    return shape.size() == 2 && (shape[0].is(1) || shape[1].is(1));
  };
  // A vector keeps its direction.
  if (is_vector(a.shape) && is_vector(given)) {
    picks.insert(a.shape[0].is(1) ? picks.begin() : picks.end(), Pick::whole(Extent::fixed(1)));
    return true;
  }
  return !vector_axis(a.shape) || !vector_axis(given);
}

/// Whether two shapes have the same extents in the same order, apart from those that are 1.
bool conform(Extents a, Extents b) {
  const auto is_one = [](const Extent& extent) { return extent.is(1); };
  erase_if(a, is_one);
  erase_if(b, is_one);
  return same(a, b);
}

}  // namespace

Value plain_binary(BinaryOp op, const Value& a, const Value& b) {
  if (!is_numbers(a) || !is_numbers(b) || in_kernel()) return {};
  const Numeric& x = a.numeric();
  const Numeric& y = b.numeric();
  if (!is_float(x.type) || !is_float(y.type) || (!is_on_device(x) && !is_on_device(y))) return {};
  const bool left_is_scalar = detail::is_single(x.shape);
  const bool right_is_scalar = detail::is_single(y.shape);
  if (op == BinaryOp::power && is_on_device(x) && !is_on_device(y) && right_is_scalar && y.type == f64 &&
      literal_number(Array(y.node)) == 2.0)
    return Value::gpu_array(detail::map_nodes(Op::mul, {x.node, x.node}));
  if (op == BinaryOp::mtimes && !left_is_scalar && !right_is_scalar) return plain_product(x, y);
  const std::optional<Op> scalar_op = scalar_op_of(op, left_is_scalar, right_is_scalar);
  if (!scalar_op || (!left_is_scalar && !right_is_scalar && !same(x.shape, y.shape))) return {};
  const DType type = x.type == y.type ? x.type : f32;
  const bool swaps = op == BinaryOp::gt || op == BinaryOp::ge;
  detail::Nodes operands;
  operands.emplace_back(operand_of(swaps ? b : a, type));
  operands.emplace_back(operand_of(swaps ? a : b, type));
  if (!operands[0] || !operands[1]) return {};
  return Value::gpu_array(detail::map_nodes(*scalar_op, std::move(operands)));
}

Value plain_index(const Value& a, std::span<const Value> subscripts) {
  detail::Picks picks;
  if (!is_gpu_array(a) || in_kernel() || !find_picks(a.numeric(), subscripts, picks)) return {};
  NodePtr taken = detail::take(a.numeric().node, picks);
  return Value::gpu_array(picks.size() == 1
                              ? detail::with_shape(std::move(taken), shape_given_by(subscripts[0], picks[0]))
                              : std::move(taken));
}

bool plain_assign(Value& target, std::span<const Value> subscripts, const Value& value) {
  if (!is_gpu_array(target) || !is_numbers(value) || in_kernel()) return false;
  // A complex scalar may count as real.
  NodePtr source = is_complex(value.type()) && value.is_scalar() ? nullptr : operand_of(value, target.type());
  detail::Picks picks;
  if (!source || !find_picks(target.numeric(), subscripts, picks)) return false;
  if (const Extents shape = detail::shape_of(picks); !value.is_scalar() && !same(shape, source->shape)) {
    if (!conform(shape, source->shape)) return false;
    source = detail::with_shape(std::move(source), shape);
  }
  // The target's own reference is released, so that the write can happen in place.
  NodePtr node = target.numeric().node;
  const NodePtr stays_complex = std::exchange(target, Value()).numeric().stays_complex;
  try {
    detail::put(node, picks, Array(std::move(source)));
  } catch (...) {
    target = Value(Numeric{.type = node->type,
                           .shape = node->shape,
                           .node = node,
                           .on_device = true,
                           .stays_complex = stays_complex});
    throw;
  }
  target = Value::gpu_array(std::move(node));
  return true;
}

}  // namespace weft::matlab
