#include "ops/accumulate.h"

#include <algorithm>

#include "array/experiment.h"
#include "array/fusion.h"
#include "array/trace.h"
#include "ops/fold.h"
#include "ops/generate.h"
#include "ops/reorder.h"

namespace weft::detail {
namespace {

/// `values` themselves, unless an audit wants them disturbed, by as much as the number in their bin warrants.
Array scattered_summands(const Array& positions, const Array& values, const Extent& bins) {
  Experiment* experiment = Experiment::current();
  if (experiment == nullptr || !is_float(values.dtype()) || bins.is(0)) return values;
  const Array counts = accumulate(ir::Op::add, positions, constant(1, i64), bins, constant(0, i64));
  const Array term_count = generate(i64, {count_of(positions)}, {positions, counts}, arithmetic_work,
                                    [](const ElementIndex& at, const Inputs& in) {
                                      const Term bin = in[0][at.linear()];
                                      return in[1][select(in_range(bin, in[1].count()), bin, 0)];
                                    });
  return experiment->disturb(Experiment::Role::scattered, laid_along(values, 0), term_count);
}

enum class Order : std::uint8_t { any, given };

enum class Outside : std::uint8_t { skipped, thrown };
struct OutOfBounds {};

/// The bins, set to `initial`. The host sets a few of its own sooner than it could launch a kernel.
Result bins_from(const Array& initial, const Extent& count, const Array& positions, const Array& terms) {
  constexpr std::int64_t few = 1 << 14;
  const std::array nodes{positions.node(), terms.node()};
  if (Trace::current() != nullptr || initial.node()->form != Node::Form::literal || count.known() > few ||
      is_offloaded(common_device(nodes))) {
    return {terms.dtype(), {count}, initial};
  }
  const DType type = terms.dtype();
  const runtime::BufferPtr buffer = allocate(common_device(nodes), type, {count});
  with_type(type, [&]<class T>(T) {
    std::fill_n(static_cast<T*>(buffer->memory()), count.known(),
                ir::from_bits<T>(convert(initial, type).node()->literal.re));
  });
  return {.type = type, .shape = {count}, .started = make_stored(type, {count}, buffer).node()};
}

Array scatter(ir::Op combine, const Array& positions, const Array& terms, const Extent& count,
              const Array& initial, Order order, Outside outside) {
  const bool one_value = is_single(extents_of(terms));
  const auto body = [&](const Term& task, const Inputs& in, const Outputs& out) {
    const auto update = [&](const Term& k) {
      const Term position = in[0][k];
      const Term value = one_value ? in[1].only() : in[1][k];
      const Term inside = in_range(position, in[2].only());
      if (outside == Outside::skipped)
        return only_if(inside, [&] { out[0].update(combine, position, value); });
      static_cast<Lowering&>(task.out()).check(inside.value(), {}, [](const Fault&) { throw OutOfBounds{}; });
      out[0].update(combine, position, value);
    };
    order == Order::any ? update(task) : repeat(in[0].count(), update);
  };
  return run_tasks(order == Order::any ? count_of(positions) : Extent::fixed(1),
                   {positions, terms, count.array()}, {bins_from(initial, count, positions, terms)}, body)[0];
}

/// Whether threads that add in no fixed order may have overflowed where a plain loop would not.
bool may_have_overflowed(const Array& totals, const Array& terms) {
  const Untraced whole;
  if (all_finite(totals)) return false;
  const auto finite_size = [](const Term& x) { return select(is_finite(x), abs(x) * 2, 0); };
  const Array sizes = map_terms(terms.dtype(), arithmetic_work, finite_size, terms);
  return !all_finite(fold(ir::Op::add, sizes, Folding(extents_of(sizes))));
}

Array totals_of(ir::Op combine, const Array& positions, const Array& values, const Extent& count,
                const Array& initial, Outside outside) {
  const Array terms = combine == ir::Op::add ? scattered_summands(positions, values, count) : values;
  Array totals = scatter(combine, positions, terms, count, initial, Order::any, outside);
  const bool reordered = combine == ir::Op::add && is_float(terms.dtype()) && !is_traced(totals);
  if (!reordered || !may_have_overflowed(totals, terms)) return totals;
  return scatter(combine, positions, terms, count, initial, Order::given, Outside::skipped);
}

}  // namespace

Array accumulate(ir::Op combine, const Array& positions, const Array& values, const Extent& count,
                 const Array& initial) {
  return totals_of(combine, positions, values, count, initial, Outside::skipped);
}

std::optional<Array> accumulate_in_bounds(ir::Op combine, const Array& positions, const Array& values,
                                          const Extent& count, const Array& initial) {
  try {
    return totals_of(combine, positions, values, count, initial, Outside::thrown);
  } catch (const OutOfBounds&) {
    return std::nullopt;
  }
}

Array count_bins(const Array& bins, std::size_t axis, const Extent& count) {
  const auto slot_of = [axis](const ElementIndex& at, const Inputs& in) {
    const std::vector<Term> axes = at.axes();
    const Term bin = in[0].at(axes);
    Term slot = 0;
    for (std::size_t k = axes.size(); k-- > 0;)
      slot = k == axis ? slot * in[1].only() + bin : slot * in[0].extent(k) + axes[k];
    return select(in_range(bin, in[1].only()), slot, -1);
  };
  const Extents shape = resized(extents_of(bins), axis, count);
  const Array slots = bins.rank() == 1
                          ? bins
                          : generate(i64, extents_of(bins), {bins, count.array()}, arithmetic_work, slot_of);
  return with_shape(accumulate(ir::Op::add, slots, constant(1, i64), count_of(shape), constant(0, i64)),
                    shape);
}

}  // namespace weft::detail
