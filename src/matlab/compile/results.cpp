#include "matlab/compile/results.h"

#include <algorithm>
#include <map>

#include "array/evaluate.h"
#include "matlab/values/error.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "matlab/values/variants.h"

namespace weft::matlab {
namespace {

using detail::Literal;
using detail::Trace;

std::function<Literal()> store_scalar(Trace& trace, const NodePtr& node) {
  if (is_literal(node)) return [literal = node->literal] { return literal; };
  const runtime::BufferPtr buffer = detail::allocate(trace.device(), node->type, {});
  trace.put(trace.bind(buffer, node->type, true), trace.integer(0), trace.only_element(node));
  return [stored = detail::stored_node(node->type, {}, buffer)] { return detail::peek(stored, 0); };
}

Reader store_elements(Trace& trace, const Value& value, std::int64_t room) {
  const DType type = value.type();
  if (value.is_scalar()) {
    return [type, read = store_scalar(trace, operand(value).node())] {
      return Value(detail::make_literal(type, read()));
    };
  }
  const NodePtr node = value.array().node();
  std::vector<std::function<std::int64_t()>> extents;
  for (const Extent& extent : value.exact_shape()) extents.push_back(store_integer(trace, extent.array()));
  const Extent count = value.count();
  if (count.is_known()) room = count.known();
  const runtime::BufferPtr buffer = detail::allocate(trace.device(), type, {room});
  if (room > 0) {
    const detail::Storage storage = trace.bind(buffer, type, true);
    const ir::Value fits = count.is_known()
                               ? trace.truth(true)
                               : trace.op(Op::le, trace.size_of(count), trace.runtime_size(room));
    detail::Region test(trace, detail::Region::Kind::branch, trace.begin_if(fits));
    detail::fill(storage, node);
    test.close();
  }
  return [type, extents, buffer, room] {
    Extents shape;
    for (const auto& read : extents) shape.push_back(read());
    const std::int64_t needed = count_of(shape).known();
    if (needed > room) throw OutOfRoom{needed};
    if (needed == room) return Value(detail::make_stored(type, shape, buffer));
    const runtime::BufferPtr exact = detail::allocate(buffer->context(), type, shape);
    exact->copy_from(*buffer, 0);
    return Value(detail::make_stored(type, shape, exact));
  };
}

Reader store_array(Trace& trace, const Value& value, std::int64_t room) {
  return [elements = store_elements(trace, value, room), is_char = value.is_char(),
          stays = store_integer(trace, stays_complex(value))] {
    const Value array = stays() != 0 ? complex_where(fixed_truth(true), elements()) : elements();
    return is_char ? array.as_char() : array;
  };
}

Reader store_container(Trace& trace, const Container& container, std::int64_t room) {
  std::vector<Reader> items;
  items.reserve(container.items.size());
  for (const Value& item : container.items) items.push_back(store_result(trace, item, room));
  return [items, model = Container{container.is_struct, container.shape, container.fields, {}}] {
    Container result = model;
    for (const Reader& read : items) result.items.push_back(read());
    // A single struct has only the fields that were set.
    for (std::size_t k = result.items.size();
         result.is_struct && detail::is_single(result.shape) && k-- > 0;) {
      if (result.items[k].is_defined()) continue;
      result.items.erase(result.items.begin() + static_cast<std::ptrdiff_t>(k));
      result.fields.erase(result.fields.begin() + static_cast<std::ptrdiff_t>(k));
    }
    for (const Value& item : result.items) {
      if (!item.is_defined()) item.require_usable();
    }
    return Value(std::move(result));
  };
}

bool contains(const Values& values, const Value& part) {
  return std::ranges::any_of(values, [&](const Value& value) {
    return value.is(part) ||
           ((value.is_cell() || value.is_struct()) && contains(value.container().items, part));
  });
}

}  // namespace

std::function<std::int64_t()> store_integer(Trace& trace, const Array& number) {
  return [read = store_scalar(trace, convert(number, i64).node())] {
    return ir::from_bits<std::int64_t>(read().re);
  };
}

Reader store_result(Trace& trace, const Value& value, std::int64_t room) {
  if (const MaybeUnset* maybe_unset = value.maybe_unset()) {
    return
        [is_set = store_integer(trace, Array(maybe_unset->is_set)),
         read = store_result(trace, maybe_unset->value, room)] { return is_set() != 0 ? read() : Value(); };
  }
  if (const Variant* variant = value.variant()) {
    std::map<std::int64_t, Reader> cases;
    for (const Case& each : variant->cases) cases[each.number] = store_result(trace, each.value, room);
    return [cases, tag = store_integer(trace, Array(variant->tag))] { return cases.at(tag())(); };
  }
  if (value.is_cell() || value.is_struct()) return store_container(trace, value.container(), room);
  if (value.is_array() && (region_of(value) != 0 || value.numeric().maybe_empty))
    return store_array(trace, value, room);
  return [value] { return value; };
}

void require_returnable(const Value& value, const Values& inputs, std::span<const Global> globals) {
  if (const MaybeUnset* maybe_unset = value.maybe_unset())
    return require_returnable(maybe_unset->value, inputs, globals);
  if (const Variant* variant = value.variant()) {
    for (const Case& each : variant->cases) require_returnable(each.value, inputs, globals);
  } else if (value.is_cell() || value.is_struct()) {
    for (const Value& item : value.container().items) require_returnable(item, inputs, globals);
  } else if (value.is_defined() && !value.is_array() && !contains(inputs, value) &&
             std::ranges::none_of(globals,
                                  [&](const Global& global) { return contains({global.value}, value); })) {
    value.require_usable();
    unsupported("making a function handle that outlives the turn", "make it before the loop");
  }
}

}  // namespace weft::matlab
