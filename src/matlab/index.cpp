// Reading through subscripts, and deleting, which reads what is left.
#include <algorithm>

#include "matlab/arguments.h"
#include "matlab/checks.h"
#include "matlab/containers.h"
#include "matlab/error.h"
#include "matlab/indexing.h"
#include "matlab/numeric.h"
#include "matlab/operators.h"
#include "matlab/scalars.h"
#include "matlab/session.h"
#include "matlab/subscripts.h"
#include "ops/sizes.h"
#include "weft/reduce.h"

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
    if (source_axis != given_axis && !selection.pick.distinct) {
      check(either(negation(equals(source[*source_axis], 1)), exact(Op::le, count, Extent::fixed(1))),
            unsupported_id,
            "indexing what is a scalar for some elements and a vector for others gives no one shape; use "
            "x(k)(:)");
    }
    return vector_along(*source_axis, count);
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

Value index_array(const Value& a, const Selections& selections, const Extents& seen, const Extents& shape) {
  const auto every = [&](auto holds) { return std::ranges::all_of(selections, holds); };
  if (every(&Selection::is_colon)) return reshaped(a, shape);
  const Numeric& numeric = a.numeric();
  if (every(&Selection::is_known) && is_known(shape) && is_known(seen)) {
    // Which element of a list is taken shapes the code; which element of host data is taken does not.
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
    const Array positions = detail::positions(extent - Extent::fixed(1));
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

/// Deleting from a matrix leaves a row if one run of elements goes, and otherwise a column.
bool leaves_row(const Value& subscript, const Selection& selection) {
  const detail::Pick pick = picks_of({selection}).front();
  if (!pick.list) return pick.step.is(1);
  if (subscript.type() != boolean) return false;
  const Array first = min(Array(pick.list));
  return decide(equals(selection.reach() - Extent(first), selection.count()),
                "deleting from a matrix gives a shape that differs between elements; delete from x(:)");
}

void erase_linear(Value& target, const Value& subscript) {
  const Extents shape = target.shape();
  const Extent count = target.count();
  const Selection selection = select(subscript, count, {{}, shape, 0, 1, Place::Use::deleting});
  const auto axis = target.is_scalar() ? 1 : vector_axis(shape);
  if (selection.count().is(0)) return;
  if (selection.is_colon) {
    target = index(target, Values{Value::empty()});
    return;
  }
  bool as_row = axis == 1;
  if (!axis || *axis > 1) {
    if (!decide(negation(equals(selection.count(), 0)),
                "deleting from a matrix gives a shape that differs between elements; delete from x(:)")) {
      return;
    }
    as_row = leaves_row(subscript, selection);
  }
  const Value rest = index(target, Values{complement(subscript, selection, count)});
  const Value result = reshaped(rest, vector_along(as_row ? 1 : 0, rest.count()));
  if (!target.is_array() || !target.numeric().blank || is_known(result.shape())) {
    target = result;
    return;
  }
  // Where it was `[]`, it still is.
  Numeric numeric = result.numeric();
  numeric.blank = target.numeric().blank;
  numeric.blank->otherwise = numeric.shape;
  target = like(target, Value(std::move(numeric)));
}

}  // namespace

Value index(const Value& a, std::span<const Value> subscripts, std::string_view name) {
  a.require_usable();
  if (subscripts.empty()) return a;
  if (a.is_handle()) raise("", "function handle cannot be indexed here");
  const Values known = a.is_array() ? Values{} : on_host(subscripts);
  if (!a.is_array()) subscripts = known;

  const Extents seen = folded(a.shape(), subscripts.size());
  Place place{name, a.shape(), 0, subscripts.size()};
  Selections selections;
  Extents shape;
  for (; place.position < subscripts.size(); ++place.position) {
    selections.push_back(select(subscripts[place.position], seen[place.position], place));
    shape.push_back(selections.back().count());
  }
  if (subscripts.size() == 1) shape = linear_shape(a.shape(), selections.front());
  if (a.is_array()) return index_array(a, selections, seen, shape);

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
      select(kept[axis], shape[axis], {{}, shape, axis, kept.size(), Place::Use::deleting});
  kept[axis] = selection.is_colon ? Value::empty() : complement(kept[axis], selection, shape[axis]);
  kept.resize(std::max(kept.size(), shape.size()), Value::colon());
  target = index(target, kept);
}

Extent end_of(const Value& a, std::size_t position, std::size_t count) {
  return count == 1 ? a.count() : folded(a.exact_shape(), count)[position];
}

}  // namespace weft::matlab
