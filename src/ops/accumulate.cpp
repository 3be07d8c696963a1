#include "ops/accumulate.h"

#include "array/experiment.h"
#include "ops/generate.h"

namespace weft::detail {
namespace {

/// `values` themselves, unless an audit wants them disturbed, by as much as the number in their bin warrants.
Array scattered_summands(const Array& positions, const Array& values, const Extent& bins) {
  Experiment* experiment = Experiment::current();
  if (experiment == nullptr || !is_float(values.dtype()) || bins.is(0)) return values;
  const Array counts = accumulate(ir::Op::add, positions, constant(1, i64), bins, constant(0, i64));
  const Array crowd = generate(i64, {count_of(positions)}, {positions, counts}, arithmetic_work,
                               [](const Place& at, const Inputs& in) {
                                 const Term bin = in[0][at.linear()];
                                 return in[1][select(in_range(bin, in[1].count()), bin, 0)];
                               });
  return experiment->disturb(Experiment::Role::scattered, laid_along(values, 0), crowd);
}

}  // namespace

Array accumulate(ir::Op combine, const Array& positions, const Array& values, const Extent& count,
                 const Array& initial) {
  const Array terms = combine == ir::Op::add ? scattered_summands(positions, values, count) : values;
  const bool one_value = is_single(extents_of(terms));
  return run_tasks(
      count_of(positions), {positions, terms, count.array()}, {{terms.dtype(), {count}, initial}},
      [&](const Term& k, const Inputs& in, const Outputs& out) {
        const Term position = in[0][k];
        const Term value = one_value ? in[1].only() : in[1][k];
        only_if(in_range(position, in[2].only()), [&] { out[0].update(combine, position, value); });
      })[0];
}

}  // namespace weft::detail
