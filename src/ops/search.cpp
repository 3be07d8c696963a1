// What sorted data makes easy: middles, searches and groups.
#include "ops/fold.h"
#include "ops/generate.h"
#include "ops/pick.h"
#include "ops/scan.h"
#include "ops/sort.h"

namespace weft::detail {
namespace {

Array count_while(const Array& table, const Array& values,
                  Term (*holds)(const Term& entry, const Term& value)) {
  return generate(i64, extents_of(values), {table, values}, loop_work,
                  [holds](const ElementIndex& at, const Inputs& in) {
                    const Term value = in[1].at(at.axes());
                    return bisect(0, in[0].count(), [&](const Term& k) { return holds(in[0][k], value); });
                  });
}

}  // namespace

Array boundaries(const Array& a, std::size_t axis, int step) {
  return generate(boolean, extents_of(a), {a}, arithmetic_work,
                  [=](const ElementIndex& at, const Inputs& in) {
                    std::vector<Term> axes = at.axes();
                    const Term here = in[0].at(axes);
                    const Term next = axes[axis] + step;
                    const Term inside = in_range(next, in[0].extent(axis));
                    axes[axis] = select(inside, next, axes[axis]);
                    return !inside || here != in[0].at(axes);
                  });
}

std::pair<Array, Array> middle_values(const Array& a, std::size_t axis) {
  const Array sorted = sort(a, axis, false, false).values;
  const Extent n = length_of(a, axis);
  const auto at = [&](const Extent& position) {
    return take_along(sorted, expand(position.array(), resized(extents_of(a), axis, Extent::fixed(1))), axis);
  };
  return {at((n - Extent::fixed(1)) / Extent::fixed(2)), at(n / Extent::fixed(2))};
}

std::pair<Array, Array> most_frequent(const Array& a, std::size_t axis) {
  const Extents shape = resized(extents_of(a), axis, length_of(a, axis));
  const Array sorted = sort(with_shape(a, shape), axis, false, false).values;
  const Array starts = generate(
      i64, shape, {boundaries(sorted, axis, -1)}, arithmetic_work,
      [axis](const Place& at, const Inputs& in) { return select(in[0].at(at.axes()), at.axis(axis), 0); });
  const Array so_far =
      generate(i64, shape, {scan(ir::Op::max, starts, axis)}, arithmetic_work,
               [axis](const Place& at, const Inputs& in) { return at.axis(axis) - in[0].at(at.axes()) + 1; });
  const Array best = fold_position(ir::Op::max, so_far, Folding(shape, axis));
  return {take_along(sorted, best, axis), take_along(so_far, best, axis)};
}

Array count_up_to(const Array& table, const Array& values) {
  return count_while(table, values,
                     [](const Term& entry, const Term& value) { return !precedes(value, entry); });
}

Array count_below(const Array& table, const Array& values) { return count_while(table, values, precedes); }

Array last_match(const Array& table, const Array& values) {
  return generate(i64, extents_of(values), {table, values, count_up_to(table, values)}, arithmetic_work,
                  [](const ElementIndex& at, const Inputs& in) {
                    const Term last = in[2].at(at.axes()) - 1;
                    const Term value = in[1].at(at.axes());
                    const Mutable found(last.like(-1));
                    only_if(last >= 0, [&] { found.set(select(same_value(in[0][last], value), last, -1)); });
                    return found.get();
                  });
}

Groups group(const Array& a, bool with_labels) {
  const Sorted sorted = sort(laid_along(a, 0), 0, false, true);
  const Array begins = boundaries(sorted.values, 0, -1);
  const Array starts = nonzero_positions(begins);
  const Array ends = generate(i64, extents_of(starts), {starts, sorted.values}, arithmetic_work,
                              [](const ElementIndex& at, const Inputs& in) {
                                const Term last = in[0].count() - 1;
                                const Term k = at.axis(0);
                                return select(k < last, in[0][minimum(k + 1, last)], in[1].count()) - 1;
                              });
  Groups groups{take_along(sorted.values, starts, 0), take_along(sorted.positions, starts, 0),
                take_along(sorted.positions, ends, 0), Array()};
  if (with_labels) {
    groups.labels = run_tasks(
        count_of(a), {sorted.positions, scan(ir::Op::add, convert(begins, i64), 0)}, {{i64, {count_of(a)}}},
        [](const Term& k, const Inputs& in, const Outputs& out) { out[0].set(in[0][k], in[1][k] - 1); })[0];
  }
  return groups;
}

}  // namespace weft::detail
