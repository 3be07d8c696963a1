// Reading through subscripts, and deleting, which reads what is left.
#include <algorithm>

#include "matlab/operators/arguments.h"
#include "matlab/operators/indexing.h"
#include "matlab/operators/operators.h"
#include "matlab/operators/plain.h"
#include "matlab/operators/subscripts.h"
#include "matlab/values/checks.h"
#include "matlab/values/containers.h"
#include "matlab/values/error.h"
#include "matlab/values/maybe_empty.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "matlab/values/session.h"
#include "ops/fold.h"
#include "ops/sizes.h"

namespace weft::matlab {
namespace {

/// Whether exactly one extent is not 1.
Array is_vector(const Extents& shape) {
  if (std::ranges::count_if(shape, [](const Extent& e) { return e.is_known() && !e.is(1); }) > 1)
    return fixed_truth(false);
  Extent moving = Extent::fixed(0);
  for (const Extent& extent : shape) moving = moving + Extent(convert(negation(equals(extent, 1)), i64));
  return equals(moving, 1);
}

/// The result has the subscript's shape, except that a vector indexed by a vector keeps its direction.
Extents linear_shape(const Extents& source, const Selection& selection) {
  const Extents& given = selection.shape;
  if (selection.is_colon || given.size() > 2 || detail::is_single(given) || detail::is_single(source))
    return given;
  const Extent count = selection.count();
  const auto source_axis = vector_axis(source);
  const auto given_axis = vector_axis(given);
  if (source_axis && given_axis) {
    // A scalar has no direction to keep.
    const Array keeps = either(negation(equals(source[*source_axis], 1)), equals(count, 1));
    if (source_axis == given_axis || assume(keeps)) return vector_along(*source_axis, count);
  }
  const Array turns = both(is_vector(source), is_vector(given));
  if (literal_truth(turns) == false) return given;
  if (source_axis && assume(either(turns, equals(count, 1)))) return vector_along(*source_axis, count);
  if (given_axis && assume(either(negation(turns), equals(source[1 - *given_axis], 1)))) return given;
  Extents shape;
  for (std::size_t axis = 0; axis < source.size(); ++axis) {
    shape.push_back(
        choose(turns, choose(equals(source[axis], 1), Extent::fixed(1), count), extent_of(given, axis)));
  }
  return shape;
}

/// The condition under which a single subscript gives `[]`: it is `[]` itself, or a scalar mask that is
/// false.
Array gives_empty(const Value& subscript, const Selection& selection) {
  if (selection.is_colon) return fixed_truth(false);
  const MaybeEmpty* maybe_empty = maybe_empty_of(subscript);
  Array given = maybe_empty != nullptr ? Array(maybe_empty->when) : fixed_truth(false);
  if (subscript.type() != boolean) return given;
  return either(given, both(equals(subscript.count(), 1), equals(selection.count(), 0)));
}

/// Spares the kernel a copy of a local array that another path has written to. See frontend::refreshed.
Value freshly_read(const Value& a) {
  const Session* session = Session::of_current_trace();
  const frontend::Backing* backing = session != nullptr ? session->current_backing(a) : nullptr;
  if (backing == nullptr) return a;
  Numeric numeric = a.numeric();
  numeric.node = frontend::refreshed(session->writes, {numeric.node, *backing}).node;
  return like(a, Value(std::move(numeric)));
}

Value index_array(const Value& a, const Selections& selections, const Extents& seen, const Extents& shape) {
  const auto every = [&](auto holds) { return std::ranges::all_of(selections, holds); };
  if (every(&Selection::is_colon)) return reshaped(a, shape);
  const Numeric& numeric = a.numeric();
  if (every(&Selection::is_known) && is_known(shape) && is_known(seen)) {
    // Taking an element of a list builds its position into the code, so that should be fixed. An element of
    // host data is just an argument of the kernel.
    const bool on_host = numeric.host || (numeric.range && is_known(a)) || (!in_kernel() && is_known(a));
    const bool fixed = every(&Selection::is_fixed);
    const bool small = is_listable(normalized(shape)) || (a.is_char() && numeric.host);
    const bool single = detail::is_single(shape) && in_kernel() && fixed;
    if (count_of(shape).is(0) || single || (small && (on_host || (is_listed(a) && (fixed || is_known(a)))))) {
      std::vector<NodePtr> elements;
      for (const std::size_t position : positions_of(selections, seen)) {
        NodePtr element = a.element(static_cast<std::int64_t>(position)).node();
        if (!fixed && is_literal(element) && element->literal.origin == Origin::fixed) {
          element =
              detail::make_literal(element->type, {element->literal.re, element->literal.im, Origin::host})
                  .node();
        }
        elements.push_back(std::move(element));
      }
      return like(a, collect(a.type(), normalized(shape), std::move(elements)));
    }
  }
  const Array source = selections.size() == 1 ? a.array() : detail::with_shape(a.array(), seen);
  return like(a, detail::with_shape(detail::take(source, picks_of(selections)), shape));
}

/// The subscript that takes what a selection does not.
Value complement(const Value& subscript, const Selection& selection, const Extent& extent) {
  if (selection.is_known() && extent.is_known() &&
      (selection.is_fixed || !in_kernel() || !selection.pick.shape.empty())) {
    const auto kept = std::make_shared<std::vector<std::uint8_t>>(extent.known(), 1);
    for (const std::size_t position : positions_of({selection}, {extent})) (*kept)[position] = 0;
    return Value::host(boolean, {extent.known(), 1}, {kept, kept->data()},
                       selection.is_fixed && extent.is_fixed() ? Origin::fixed : Origin::host);
  }
  if (selection.pick.shape.empty()) {
    const Array positions =
        detail::positions(Extent::combine(Op::max, extent - Extent::fixed(1), Extent::fixed(0)));
    const Array after = convert(exact(Op::le, selection.pick.first.array(), positions), i64);
    return exact(Op::add, exact(Op::add, positions, after), 1);
  }
  if (subscript.type() == boolean && same(subscript.count(), extent)) {
    return negation(detail::with_shape(subscript.array(), {extent}));
  }
  NodePtr kept = detail::expand(fixed_truth(true), {extent}).node();
  detail::put(kept, picks_of({selection}), fixed_truth(false));
  return Array(kept);
}

/// Whether a selection is one run of elements, as Octave recognises it.
Array is_run(const Value& subscript, const Selection& selection) {
  const detail::Pick pick = picks_of({selection}).front();
  if (!pick.list) return either(equals(pick.step, 1), equals(selection.count(), 1));
  if (subscript.type() != boolean) return equals(selection.count(), 1);
  const Array first = detail::fold(Op::min, Array(pick.list), detail::Folding(pick.shape));
  return equals(selection.reach() - Extent(first), selection.count());
}

/// The shape after `a(k) = []`. It is a row if `a` was a row, or a matrix that loses one contiguous run of
/// elements. Otherwise it is a column.
Extents shape_left(const Extents& shape, const Value& subscript, const Selection& selection,
                   const Extent& left) {
  if (shape.size() == 2 && shape[0].is(1)) return vector_along(1, left);
  const Array flat = fixed_truth(shape.size() == 2);
  const Array was_row = both(flat, equals(shape[0], 1));
  const Array was_column = both(flat, equals(shape[1], 1));
  const Array is_row = literal_truth(was_column) == true
                           ? was_row
                           : either(was_row, both(negation(was_column), is_run(subscript, selection)));
  const Array stays = both(equals(selection.count(), 0), negation(either(was_row, was_column)));
  if (assume(negation(either(is_row, stays)))) return vector_along(0, left);
  if (assume(both(is_row, negation(stays)))) return vector_along(1, left);
  const Extent one = Extent::fixed(1);
  Extents result{choose(is_row, one, left), choose(is_row, left, one)};
  result.resize(shape.size(), one);
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    result[axis] = choose(stays, shape[axis], result[axis]);
  return result;
}

void erase_linear(Value& target, const Value& subscript) {
  const Extents shape = target.shape();
  const Extent count = target.count();
  const Selection selection = select(subscript, count, {{}, shape, 0, 1, SubscriptContext::Use::deleting});
  if (selection.count().is(0)) return;
  if (selection.is_colon) {
    target = index(target, Values{Value::empty()});
    return;
  }
  const Value flat = reshaped(target, vector_along(0, count));
  const Value rest = index(flat, Values{complement(subscript, selection, count), Value::colon()});
  const Value result = reshaped(rest, shape_left(shape, subscript, selection, rest.count()));
  // Where it was `[]`, it still is.
  const MaybeEmpty* maybe_empty = maybe_empty_of(target);
  target = maybe_empty != nullptr ? empty_where(Array(maybe_empty->when), result) : result;
}

}  // namespace

Value index(const Value& a, std::span<const Value> subscripts, std::string_view name) {
  a.require_usable();
  if (subscripts.empty()) return a;
  if (Value result = plain_index(a, subscripts); result.is_defined()) return result;
  if (a.is_handle()) raise("", "function handle cannot be indexed here");
  const Values known = a.is_array() ? Values{} : on_host(subscripts);
  if (!a.is_array()) subscripts = known;
  const Value& only = subscripts.front();
  if (maybe_empty_of(a) != nullptr && !(subscripts.size() == 1 && is_colon(only)))
    return index(with_exact_shape(a), subscripts, name);
  if (subscripts.size() == 1 && maybe_empty_of(only) != nullptr && only.type() == boolean)
    return index(a, Values{with_exact_shape(only)}, name);

  const Extents seen = folded(a.shape(), subscripts.size());
  SubscriptContext context{name, a.shape(), 0, subscripts.size()};
  Selections selections;
  Extents shape;
  for (; context.position < subscripts.size(); ++context.position) {
    selections.push_back(select(subscripts[context.position], seen[context.position], context));
    shape.push_back(selections.back().count());
  }
  if (subscripts.size() == 1) shape = linear_shape(a.shape(), selections.front());
  if (a.is_array()) {
    const Value result = as_result(index_array(freshly_read(a), selections, seen, shape));
    return subscripts.size() == 1 && in_kernel() ? empty_where(gives_empty(only, selections.front()), result)
                                                 : result;
  }

  const Container& source = a.container();
  Container result{source.is_struct, std::move(shape), source.fields, {}};
  const std::size_t width = width_of(source);
  for (const std::size_t position : positions_of(selections, seen)) {
    for (std::size_t k = 0; k < width; ++k) result.items.push_back(source.items[position * width + k]);
  }
  return Value(std::move(result));
}

void erase(Value& target, std::span<const Value> subscripts) {
  Values kept = target.is_array() ? Values(subscripts.begin(), subscripts.end()) : on_host(subscripts);
  if (kept.empty()) raise("", "invalid empty index in deletion");
  if (kept.size() == 1) return erase_linear(target, kept.front());

  const Extents shape = target.shape();
  const auto first = std::ranges::find_if_not(kept, is_colon);
  const std::size_t axis = first == kept.end() ? 0 : static_cast<std::size_t>(first - kept.begin());
  if (std::ranges::count_if(kept, is_colon) + 1 < std::ssize(kept)) {
    if (std::ranges::any_of(kept, &Value::is_empty)) return;
    raise("", "a null assignment can only have one non-colon index");
  }
  if (axis >= shape.size()) raise("", "invalid dimension in delete_elements");
  const Selection selection =
      select(kept[axis], shape[axis], {{}, shape, axis, kept.size(), SubscriptContext::Use::deleting});
  kept[axis] = selection.is_colon ? Value::empty() : complement(kept[axis], selection, shape[axis]);
  kept.resize(std::max(kept.size(), shape.size()), Value::colon());
  target = index(target, kept);
}

Extent end_of(const Value& a, std::size_t position, std::size_t count) {
  return count == 1 ? a.count() : folded(a.exact_shape(), count)[position];
}

}  // namespace weft::matlab
