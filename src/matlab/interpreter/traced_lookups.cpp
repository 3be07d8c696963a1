#include "matlab/interpreter/traced_lookups.h"

#include <algorithm>

#include "matlab/operators/subscripts.h"
#include "matlab/values/checks.h"
#include "matlab/values/containers.h"
#include "matlab/values/known.h"
#include "matlab/values/packed.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {

std::optional<Extent> TracedLookups::position(const Value& container, const Access& access,
                                              std::string_view name, bool writing) const {
  const Values& subscripts = access.subscripts;
  const auto is_single = [&](const Value& x) {
    return x.is_array() && x.is_scalar() && x.type() != boolean && !is_colon(x);
  };
  if (!context_.in_kernel() || access.kind == Step::Kind::field ||
      (access.kind == Step::Kind::brace && !container.is_cell()) ||
      !(container.is_cell() || container.is_struct()) ||
      std::ranges::all_of(subscripts, [](const Value& x) { return is_colon(x) || is_known(x); })) {
    return {};
  }
  const Extents seen = folded(container.shape(), subscripts.size());
  for (std::size_t axis = 0; axis < subscripts.size(); ++axis) {
    if (!is_single(subscripts[axis]) && !(is_colon(subscripts[axis]) && seen[axis].is(1))) return {};
  }
  Extent position = Extent::fixed(0);
  NodePtr inside = fixed_truth(true).node();
  for (std::size_t axis = subscripts.size(); axis-- > 0;) {
    const Selection selection =
        select(subscripts[axis], seen[axis],
               {name, container.shape(), axis, subscripts.size(),
                writing ? SubscriptContext::Use::writing : SubscriptContext::Use::reading});
    if (writing) inside = both(Array(inside), exact(Op::lt, selection.pick.first, seen[axis])).node();
    position = position.is(0) ? selection.pick.first : position * seen[axis] + selection.pick.first;
  }
  // Only a loop that is unrolled can make a container grow.
  if (writing) loops_.unroll_for(position);
  check(container.is_empty() && writing ? fixed_truth(false) : Array(inside), unsupported_id,
        "a cell array or struct array whose size depends on the data cannot run in a kernel; give it its "
        "full size first");
  if (container.is_empty()) throw Unreachable{};
  return position;
}

Values candidates(const Value& container, const Access& access) {
  if (access.kind == Step::Kind::brace) return container.container().items;
  Values elements(static_cast<std::size_t>(container.count().known()));
  for (std::size_t k = 0; k < elements.size(); ++k) elements[k] = element_at(container.container(), k);
  return elements;
}

Values TracedLookups::with_item(const Access& access, const Values& items, const Extent& position,
                                const std::function<Values(const Value&)>& use) {
  if (position.is_known()) return use(items[static_cast<std::size_t>(position.known())]);
  if (context_.supervisor() != nullptr && std::ssize(items) > Supervisor::max_unrolled) {
    if (const std::optional<Value> item = look_up_packed(items, position)) return use(*item);
  }
  if (const std::optional<Value> item = look_up(items, position)) return use(*item);
  loops_.unroll_for(position);
  if (const std::optional<Value> item = look_up_by_class(items, position)) return use(*item);
  return branches_.select_among(access.step, Question::item_read, position, items.size(),
                                [&](std::size_t k) { return use(items[k]); });
}

}  // namespace weft::matlab
