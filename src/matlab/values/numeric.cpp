#include "matlab/values/numeric.h"

#include <algorithm>
#include <cmath>

#include "array/fusion.h"
#include "array/trace.h"
#include "matlab/values/error.h"
#include "matlab/values/integers.h"
#include "matlab/values/scalars.h"
#include "ops/pick.h"
#include "ops/sizes.h"
#include "support/recycling.h"

namespace weft::matlab {
namespace {

using detail::Scalar;

Array uploaded(const Numeric& a) {
  runtime::BufferPtr buffer = detail::allocate(detail::default_device(), a.type, a.shape);
  buffer->upload(0, a.host.get(), static_cast<std::size_t>(count_of(a.shape).known()) * size_of(a.type));
  return detail::make_stored(a.type, a.shape, std::move(buffer));
}

/// Turns a list into an array whose formula selects among the elements. The selection folds away once the
/// loop around it is unrolled.
Array selecting(const Numeric& a) {
  const auto formula = [](detail::Lowering& out, detail::Index& index, const detail::Expression& self) {
    const detail::Nodes& elements = self.inputs;
    Scalar result = out.only_element(elements.back());
    for (std::size_t k = elements.size() - 1; k-- > 0;) {
      const ir::Value here = out.op(Op::eq, index.linear(out), out.integer(static_cast<std::int64_t>(k)));
      const Scalar element = out.only_element(elements[k]);
      result.re = out.select(here, element.re, result.re);
      if (result.is_complex()) result.im = out.select(here, element.im, result.im);
    }
    return result;
  };
  return detail::derive(a.type, a.shape,
                        {.inputs = {a.elements.begin(), a.elements.end()},
                         .formula = formula,
                         .work = detail::arithmetic_work,
                         .linear = true});
}

Array host_element(const Numeric& a, std::int64_t position) {
  detail::Literal literal{.origin = a.origin};
  if (is_complex(a.type)) {
    literal.re = ir::read_bits(a.host.get(), 2 * position, part_type(a.type));
    literal.im = ir::read_bits(a.host.get(), 2 * position + 1, part_type(a.type));
  } else {
    literal.re = ir::read_bits(a.host.get(), position, a.type);
  }
  return detail::make_literal(a.type, literal);
}

/// Whether a number is whole, and small enough that i64 arithmetic gives the same results as floating point.
bool is_small_integer(const NodePtr& node) {
  const auto number = literal_number(Array(node));
  const double limit = node->type == f32 ? 0x1p23 : 0x1p52;
  return number && std::abs(*number) <= limit && *number == std::floor(*number) &&
         (*number != 0 || !std::signbit(*number));
}

std::uint64_t latest(std::uint64_t region, const Extents& shape) {
  for (const Extent& extent : shape) region = std::max(region, extent.region());
  return region;
}

}  // namespace

Array all_zeros(DType type, const Extents& shape) { return detail::expand(constant(0, type), shape); }

const Extents& scalar_shape() {
  static const Extents shape{Extent::fixed(1), Extent::fixed(1)};
  return shape;
}

Extents normalized(Extents shape) {
  if (detail::is_single(shape)) return scalar_shape();
  while (shape.size() > 2 && shape.back().is(1)) shape.pop_back();
  if (shape.size() < 2) shape.resize(2, Extent::fixed(1));
  return shape;
}

std::optional<std::size_t> vector_axis(const Extents& shape) {
  const auto moves = [](const Extent& extent) { return !extent.is(1); };
  if (std::ranges::count_if(shape, moves) != 1) return {};
  return std::ranges::find_if(shape, moves) - shape.begin();
}

bool is_listable(const Extents& shape) {
  if (!std::ranges::all_of(shape, &Extent::is_fixed)) return false;
  const std::int64_t count = count_of(shape).known();
  return count >= 1 && count <= max_listed;
}

bool is_listed(const Value& a) {
  if (a.is_scalar()) return true;
  const Numeric& numeric = a.numeric();
  if (numeric.on_device || !is_listable(numeric.shape)) return false;
  if (numeric.range) return is_literal(numeric.range->first) && is_literal(numeric.range->step);
  return !numeric.elements.empty() || numeric.host;
}

bool is_0x0(const Value& a) {
  const Extents& shape = a.shape();
  return shape.size() == 2 && shape[0].is(0) && shape[1].is(0);
}

std::int64_t broadcast_source(const Extents& source, const Extents& shape, std::int64_t position) {
  std::int64_t found = 0;
  std::int64_t stride = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::int64_t own = extent_of(source, axis).known();
    found += position % own * stride;
    position /= shape[axis].known();
    stride *= own;
  }
  return found;
}

Array operand(const Value& a) { return a.is_scalar() ? Array(a.numeric().node) : a.array(); }

bool is_unit(const Array& step) {
  return literal_number(step) == 1.0 && step.node()->literal.origin == Origin::fixed;
}

Array element_of(const Progression& range, const Array& positions) {
  const DType type = range.first->type;
  const bool counted = is_integer(type) || (is_small_integer(range.first) && is_small_integer(range.step));
  const DType working = counted ? i64 : type;
  const Array step = convert(Array(range.step), working);
  const Array offsets =
      is_unit(step) ? convert(positions, working) : exact(Op::mul, convert(positions, working), step);
  const Array first(range.first);
  if (type == u64) return exact(Op::add, first, reinterpreted(offsets, u64));
  // Adding the offset would turn a first element of -0 into 0, so its negation is subtracted.
  Array elements = literal_number(first) == 0.0 && !counted && literal_number(step) > 0.0
                       ? exact(Op::sub, first, exact(Op::sub, constant(0, type), offsets))
                       : convert(exact(Op::add, convert(first, working), offsets), type);
  if (!range.limit) return elements;
  const Array limit(range.limit);
  return choose(exact(Op::lt, step, 0), exact(Op::max, elements, limit), exact(Op::min, elements, limit));
}

Value backed_by(const frontend::LocalRead& read) {
  return Value(Numeric{
      .type = read.node->type, .shape = read.node->shape, .node = read.node, .backing = read.backing});
}

Value collect(DType type, const Extents& shape, std::vector<NodePtr> elements) {
  if (is_listable(shape) || !std::ranges::all_of(elements, is_literal)) {
    return Value::list(type, shape, std::move(elements));
  }
  const auto bytes = std::make_shared<std::vector<std::byte>>(elements.size() * size_of(type));
  std::int64_t position = 0;
  for (const NodePtr& element : elements) {
    ir::write_bits(bytes->data(), position++, part_type(type), element->literal.re);
    if (is_complex(type)) ir::write_bits(bytes->data(), position++, part_type(type), element->literal.im);
  }
  return Value(Numeric{.type = type, .shape = shape, .host = {bytes, bytes->data()}});
}

std::vector<NodePtr> elements_of(const Value& a) {
  std::vector<NodePtr> elements;
  const std::int64_t count = a.count().known();
  elements.reserve(static_cast<std::size_t>(count));
  for (std::int64_t k = 0; k < count; ++k) elements.push_back(a.element(k).node());
  return elements;
}

Value reshaped(const Value& a, Extents shape) {
  shape = normalized(std::move(shape));
  if (a.is_cell() || a.is_struct()) {
    if (!is_known(shape))
      unsupported("a cell array or struct whose size depends on the data", "use a matrix");
    Container container = a.container();
    container.shape = std::move(shape);
    return Value(std::move(container));
  }
  const Numeric& from = a.numeric();
  if (same(shape, from.shape) && !from.maybe_empty) return a;
  Numeric to{
      .type = from.type, .shape = std::move(shape), .origin = from.origin, .on_device = from.on_device};
  if (is_known(to.shape) && !a.is_scalar() && (from.host || is_listed(a))) {
    to.host = from.host;
    if (!to.host) to.elements = elements_of(a);
  } else {
    to.node = detail::with_shape(a.array(), to.shape).node();
  }
  return like(a, Value(std::move(to)));
}

std::string size_text(const Extents& shape) {
  std::string text;
  for (const Extent& extent : shape) {
    text += fmt::format("{}{}", text.empty() ? "" : "x",
                        extent.is_known() ? std::to_string(extent.known()) : "?");
  }
  return text;
}

Value to_device(const Value& a) {
  const Numeric& from = a.numeric();
  if (from.on_device) return a;
  NodePtr node = operand(a).node();
  if (is_literal(node)) {
    runtime::Context* device = node->device != nullptr ? node->device : &detail::default_device();
    node = detail::make_literal(node->type, {node->literal.re, node->literal.im, Origin::data}, {}, device)
               .node();
  }
  return like(a, Value(Numeric{.type = from.type,
                               .shape = from.shape,
                               .node = node,
                               .range = a.is_scalar() ? std::nullopt : from.range,
                               .on_device = true,
                               .stays_complex = from.stays_complex}));
}

Value ready_for_reuse(const Value& a) {
  if (a.variant() != nullptr) {
    Variant ready = *a.variant();
    for (Case& each : ready.cases) each.value = ready_for_reuse(each.value);
    const auto is_unchanged = [](const Case& x, const Case& y) { return x.value.is(y.value); };
    return std::ranges::equal(ready.cases, a.variant()->cases, is_unchanged) ? a : Value(std::move(ready));
  }
  if (!a.is_array() || a.is_scalar()) return a;
  const NodePtr& node = a.numeric().node;
  if (!node || node->region == 0 || !detail::worth_storing(*node)) return a;
  Numeric numeric = a.numeric();
  numeric.node = detail::for_reuse(node);
  return like(a, Value(std::move(numeric)));
}

std::uint64_t region_of(const Value& a) {
  std::uint64_t region = 0;
  const auto note = [&](const NodePtr& node) { region = std::max(region, node ? node->region : 0); };
  const auto note_all = [&](const Values& values) {
    for (const Value& value : values) region = std::max(region, region_of(value));
  };
  if (const MaybeUnset* maybe_unset = a.maybe_unset()) {
    region = region_of(maybe_unset->value);
    note(maybe_unset->is_set);
  } else if (a.is_array()) {
    const Numeric& numeric = a.numeric();
    region = latest(0, numeric.shape);
    note(numeric.node);
    note(numeric.stays_complex);
    std::ranges::for_each(numeric.elements, note);
    if (const auto& range = numeric.range) {
      for (const NodePtr& node : {range->first, range->step, range->limit}) note(node);
    }
    if (const auto& maybe_empty = numeric.maybe_empty) {
      region = latest(region, maybe_empty->otherwise);
      note(maybe_empty->when);
    }
  } else if (a.is_cell() || a.is_struct()) {
    note_all(a.container().items);
  } else if (a.is_handle()) {
    for (const Capture& capture : a.function().captures) region = std::max(region, region_of(capture.value));
  } else if (const Variant* variant = a.variant()) {
    note(variant->tag);
    for (const Case& each : variant->cases) region = std::max(region, region_of(each.value));
  }
  return region;
}

Value::Value(const Numeric& numeric) : Value(Numeric(numeric)) {}

Value Value::gpu_array(NodePtr node) {
  if (is_literal(node) || node->shape.size() < 2 || (node->shape.size() > 2 && node->shape.back().is(1)))
    return to_device(Array(std::move(node)));
  // Most operations come here, so this fills in the one struct in place.
  auto numeric = make_recycled<Numeric>();
  numeric->type = node->type;
  numeric->shape = detail::is_single(node->shape) ? scalar_shape() : node->shape;
  numeric->node = std::move(node);
  numeric->on_device = true;
  return {Kind::array, std::move(numeric)};
}

Value Value::number(double value, Origin origin) {
  auto numeric = make_recycled<Numeric>();
  numeric->shape = scalar_shape();
  numeric->node = detail::literal_node(f64, {.re = ir::to_bits(value), .origin = origin});
  return {Kind::array, std::move(numeric)};
}

Value::Value(Numeric&& numeric) : kind_(Kind::array) {
  // It may be a changed copy of another.
  numeric.positions = nullptr;
  numeric.are_distinct = false;
  if (numeric.shape.size() != 2 || detail::is_single(numeric.shape))
    numeric.shape = normalized(std::move(numeric.shape));
  if (!detail::is_single(numeric.shape)) {
    if (numeric.node && !same(numeric.node->shape, numeric.shape)) {
      numeric.node = detail::with_shape(Array(numeric.node), numeric.shape).node();
    }
  } else if (!numeric.node) {
    numeric.node = numeric.range  ? numeric.range->first
                   : numeric.host ? host_element(numeric, 0).node()
                                  : numeric.elements.front();
    numeric.host = nullptr;
    numeric.elements.clear();
  }
  data_ = make_recycled<Numeric>(std::move(numeric));
}

Array Value::array() const {
  const Numeric& a = numeric();
  if (is_scalar())
    return a.node->shape.size() == 2 ? Array(a.node) : detail::with_shape(Array(a.node), a.shape);
  if (!a.node && is_empty()) return all_zeros(a.type, a.shape);
  if (a.host) {
    if (a.origin == Origin::fixed && is_listable(a.shape))
      return list(a.type, a.shape, elements_of(*this)).array();
    if (!a.node || a.node->device != &detail::default_device()) a.node = uploaded(a).node();
    return Array(a.node);
  }
  if (a.range && !a.node) {
    return detail::with_shape(element_of(*a.range, detail::positions(a.range->count)), a.shape);
  }
  return a.node ? Array(a.node) : selecting(a);
}

Array Value::element(std::int64_t position) const {
  const Numeric& a = numeric();
  if (is_scalar()) return Array(a.node);
  if (!a.elements.empty()) return Array(a.elements[static_cast<std::size_t>(position)]);
  if (a.host) return host_element(a, position);
  if (a.range && !a.on_device) return element_of(*a.range, Extent::fixed(position).array());
  Array taken = detail::take(Array(a.node), {detail::Pick::one(Extent::fixed(position))});
  // An element of `ones(1, 3)` is known again, and so can be a size.
  const NodePtr node = taken.node();
  if (node->form != detail::Node::Form::value || node->value.is_complex()) return taken;
  const ir::Inst& inst = detail::Trace::current()->kernel[node->value.re];
  return inst.op == Op::constant ? detail::make_literal(a.type, {.re = inst.imm, .origin = Origin::fixed})
                                 : taken;
}

}  // namespace weft::matlab
