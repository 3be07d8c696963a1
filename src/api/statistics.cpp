#include "weft/statistics.h"

#include "api/arguments.h"
#include "array/evaluate.h"
#include "array/promote.h"
#include "ops/accumulate.h"
#include "ops/calculus.h"
#include "ops/generate.h"
#include "ops/moments.h"
#include "ops/rearrange.h"
#include "ops/sort.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft {

using namespace detail;

namespace {

Array spread(Spread kind, const Operand& a, const Axes* axes, Estimate estimate) {
  const ApiCall call(kind == Spread::variance ? "var" : "stdev", {a});
  return scaled_spread(kind, floating(a), folding_of(a, axes), estimate == Estimate::population);
}

Array middle(const Operand& a, const Axes* axes) {
  const ApiCall call("median", {a});
  check_real(a.array());
  const Folding folding = folding_of(a, axes);
  check_not_empty(folding);
  std::vector<std::size_t> folded;
  for (std::size_t axis = 0; axis < folding.folded.size(); ++axis) {
    if (folding.folded[axis]) folded.push_back(axis);
  }
  if (folded.empty()) return floating(a);
  return with_shape(median_along(merge_axes(a.array(), folded), folded.front()), folding.result);
}

Array length(const Operand& a, double p, const Axes* axes) {
  const ApiCall call("vector_norm", {a});
  if (!(p >= 0)) reject(Code::invalid_argument, "the order is {}, but must be 0, positive or infinite", p);
  return p_norm(floating(a), folding_of(a, axes), p);
}

Array running(const char* name, ir::Op combine, const Operand& a, int axis) {
  const ApiCall call(name, {a});
  const DType type = a.node()->type;
  if (combine == ir::Op::add || combine == ir::Op::mul)
    return scan(combine, convert(a.array(), sum_type(type)), checked_axis(axis));
  check_real(a.array());
  const ir::Op on_bools = combine == ir::Op::min ? ir::Op::bit_and : ir::Op::bit_or;
  return scan(type == boolean ? on_bools : combine, a.array(), checked_axis(axis));
}

}  // namespace

Array var(const Operand& a, Estimate estimate) { return spread(Spread::variance, a, nullptr, estimate); }
Array var(const Operand& a, const Axes& axes, Estimate estimate) {
  return spread(Spread::variance, a, &axes, estimate);
}
Array stdev(const Operand& a, Estimate estimate) { return spread(Spread::deviation, a, nullptr, estimate); }
Array stdev(const Operand& a, const Axes& axes, Estimate estimate) {
  return spread(Spread::deviation, a, &axes, estimate);
}
Array median(const Operand& a) { return middle(a, nullptr); }
Array median(const Operand& a, const Axes& axes) { return middle(a, &axes); }
Array vector_norm(const Operand& a, double p) { return length(a, p, nullptr); }
Array vector_norm(const Operand& a, const Axes& axes, double p) { return length(a, p, &axes); }
Array cumsum(const Operand& a, int axis) { return running("cumsum", ir::Op::add, a, axis); }
Array cumprod(const Operand& a, int axis) { return running("cumprod", ir::Op::mul, a, axis); }
Array cummin(const Operand& a, int axis) { return running("cummin", ir::Op::min, a, axis); }
Array cummax(const Operand& a, int axis) { return running("cummax", ir::Op::max, a, axis); }

Array diff(const Operand& a, int axis) {
  const ApiCall call("diff", {a});
  return differences(convert(a.array(), number_type({a})), checked_axis(axis), 1, 1);
}

Array gradient(const Operand& a, int axis) {
  const ApiCall call("gradient", {a});
  const Array samples = floating(a);
  require_of_sizes(length_of(samples, checked_axis(axis)).array() != 1, {},
                   complaint(Code::invalid_argument, "the axis has one element, and a slope needs two"));
  return slopes(samples, checked_axis(axis), constant(1, part_type(samples.dtype())));
}

Array trapezoid(const Operand& y, const Operand& x, int axis) {
  const ApiCall call("trapezoid", {y, x});
  const std::size_t along = checked_axis(axis);
  const DType type = float_type({y, x});
  check_real(x.array());
  require_equal(count_of(x.array()), length_of(y.array(), along), "there are {} coordinates for {} values");
  // Coordinates are subtracted before they are narrowed, since f32 may not tell time stamps apart.
  const auto narrowing = [type](ir::Op op, const Array& a, const Array& b) {
    return in_precision(plain_arithmetic(op, a, b), type);
  };
  const Array areas =
      doubled_trapezoids(promoted_parts(y, type), laid_along(floating(x), along), along, narrowing);
  return fold(ir::Op::add, areas, Folding(extents_of(areas), along)) * constant(0.5, part_type(type));
}

Array histogram(const Operand& a, const Operand& edges) {
  const ApiCall call("histogram", {a, edges});
  const auto [table, values] = comparable(edges, a);
  check_rising(table, "edges");
  const Extent bins = count_of(table) - Extent::fixed(1);
  const Array last_edge = slice(table, 0, bins, Extent::fixed(1));
  const Array x = sequence(values);
  const Array on_last = map_terms(boolean, arithmetic_work, same_value, x, last_edge);
  const Array bin = count_up_to(table, x) - select(on_last, constant(2, i64), constant(1, i64));
  return count_bins(bin, 0, bins);
}

}  // namespace weft
