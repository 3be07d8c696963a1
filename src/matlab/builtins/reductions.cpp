// Sums, moments, running sums and differences.
#include <cmath>

#include "array/fusion.h"
#include "matlab/builtins/library.h"
#include "ops/moments.h"
#include "ops/scan.h"
#include "ops/sizes.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::matlab::library {
namespace {

/// Octave reduces a 0x0 array as if it were 0x1.
Array widen_empty(const Array& a) {
  const Extents shape = extents_of(a);
  if (shape.size() != 2) return a;
  const Array empty = same_shape(shape, {fixed(0), fixed(0)});
  return assume(!empty) ? a : with_shape(a, {shape[0], shape[1] + Extent(convert(empty, i64))});
}

Value reduce(const Call& call, const Array& a, Op combine) {
  return along(call, widen_empty(a), 1).fold(combine);
}

/// What a sum or a product works on, once the options are taken from its call.
struct Terms {
  Terms(Call& call, Op combine) {
    const auto options = take_options(call, 1, {"native", "double", "default", "omitnan", "includenan"});
    if (call.size() > 2) raise("Octave:invalid-fun-call", "Invalid call to {}", call.name);
    if (has(options, "native") && kind_of(call[0].type()) < Kind::real) {
      unsupported_form(call, "of integers with 'native'");
    }
    values = has(options, "double") ? in_precision(call[0], f64) : floating(call[0]);
    if (!has(options, "omitnan")) return;
    present = !isnan(values);
    values = select(*present, values, constant(combine == Op::add ? 0 : 1, values.dtype()));
  }

  Array values;
  /// With 'omitnan', which of them count.
  std::optional<Array> present;
};

Value total(Call call, Op combine) {
  if (const auto result = fold_list(call, combine, floating_type(call.args.first(1)))) return *result;
  const Terms terms(call, combine);
  return reduce(call, terms.values, combine);
}

Value running(Call call, Op combine) {
  const Terms terms(call, combine);
  const Along x = along(call, terms.values, 1);
  return scan(combine, x.a, x.axis);
}

Array per(const Array& sums, const Extent& count) {
  return each(
      sums.dtype(), [](const Term& s, const Term& n) { return s / n.to(s.real().type()); }, sums,
      count.array());
}

Value average(Call call) {
  const Terms terms(call, Op::add);
  const Along x = along(call, widen_empty(terms.values), 1, first_long_axis);
  if (terms.present) {
    const Array counts = convert(with_shape(*terms.present, extents_of(x.a)), i64);
    return x.fold(Op::add) / along(counts, x.axis).fold(Op::add);
  }
  const Array result = per(x.fold(Op::add), x.length());
  // By default an empty row is averaged down its columns, of which it has none.
  if (call.size() > 1 || x.axis == 0 || assume(compare(Op::lt, fixed(0), x.length()))) return result;
  return slice(result, x.axis, fixed(0), smaller(x.length(), fixed(1)));
}

Array variance(const Call& call) {
  if (given(call, 1) && !call[1].is_scalar()) unsupported_form(call, "with weights");
  const double weight = given(call, 1) ? required_number(call[1], "the normalisation of var and std") : 0;
  if (weight != 0 && weight != 1) unsupported_form(call, "with weights");
  const Array a(for_reuse((call[0].is_empty() ? in_precision(call[0], f64) : floating(call[0])).node()));
  const Along x = given(call, 2) ? along(call, a, 2) : along(call, widen_empty(a), call.size());
  return detail::variance(x.a, Folding(extents_of(x.a), x.axis), weight == 1);
}

Value dot_product(const Call& call) {
  if (is_integer(call[0].type()) || is_integer(call[1].type())) unsupported_form(call, "of integers");
  const DType type = floating_type(call.args.first(2));
  Array a = conj(in_precision(call[0], type));
  Array b = in_precision(call[1], type);
  if (call.size() == 2 && is_vector(a) && is_vector(b)) {
    a = laid_along(a, 0);
    b = laid_along(b, 0);
  }
  demand(call, same_shape(extents_of(a), extents_of(b)), "sizes of X and Y must match");
  const Along x = along(call, Value(a * with_shape(b, extents_of(a))).array(), 2);
  return x.fold(Op::add);
}

Value difference(const Call& call) {
  const double order = given(call, 1) ? required_number(call[1], "the order of diff") : 1;
  if (!(order >= 0) || order != std::floor(order)) raise("", "diff: order K must be a non-negative integer");
  if (call.size() > 2 && axis_argument(call[2], call.name) >= call[0].shape().size()) {
    raise("", "diff: DIM must be a valid dimension");
  }
  const Along x = along(call, convert(call[0].array(), arithmetic_type(call[0])), 2);
  if (call.size() < 3 && order > 0 && call[0].is_scalar())
    return expand(constant(0, call[0].type() == boolean ? boolean : x.a.dtype()), {fixed(0), fixed(0)});
  if (call.size() < 3 && call[0].shape()[0].is(0)) unsupported_form(call, "of an array without rows");
  if (call.size() < 3 && order > 1 && !is_vector(call[0])) {
    supported_if(call, compare(Op::lt, static_cast<std::int64_t>(order), x.length()),
                 "of an order that spans dimensions");
  }
  Value result = x.a;
  for (int step = 0; step < order && !length_of(result.array(), x.axis).is(0); ++step) {
    const auto [later, earlier] = neighbours(result.array(), x.axis);
    result = binary(BinaryOp::minus, later, earlier);
  }
  return result;
}

/// The areas of the trapezoids between neighbours.
Along trapezoids(const Call& call) {
  const bool spaced = call.size() == 3 || (call.size() == 2 && (!call[1].is_scalar() || call[0].is_scalar()));
  const Value& heights = call[spaced ? 1 : 0];
  const DType type = floating_type(call.args.first(spaced ? 2 : 1));
  if (is_integer(heights.type()) || is_integer(call[0].type())) unsupported_form(call, "of integers");
  const Along y = along(call, in_precision(heights, type), spaced ? 2 : 1, first_long_axis);
  const auto [right, left] = neighbours(y.a, y.axis);
  Array width = spaced ? in_precision(call[0], type) : constant(1, part_type(type));
  if (!is_single(extents_of(width))) {
    const bool shared = is_vector(call[0]);
    demand(
        call,
        shared ? compare(Op::eq, call[0].count(), y.length()) : same_shape(call[0].shape(), heights.shape()),
        "X and Y must have the same length along DIM");
    const Extents shape = shared ? resized({}, y.axis, y.length()) : extents_of(y.a);
    const auto [to, from] = neighbours(with_shape(width, shape), y.axis);
    width = to - from;
  }
  const auto area = [](const Term& w, const Term& a, const Term& b) { return 0.5 * (w * (a + b)); };
  return {each(type, area, width, left, right), y.axis};
}

Value running_area(const Call& call) {
  const Along x = trapezoids(call);
  const Array start = expand(constant(0, x.a.dtype()), resized(extents_of(x.a), x.axis, fixed(1)));
  return join({start, scan(Op::add, x.a, x.axis)}, x.axis);
}

/// Central differences, and one-sided ones at the ends.
Array slope(const Array& a, std::size_t axis, const Array& step) {
  const auto formula = [axis](const Place& at, const Inputs& in) {
    std::vector<Term> before = at.axes();
    std::vector<Term> after = before;
    before[axis] = maximum(before[axis] - 1, 0);
    after[axis] = minimum(after[axis] + 1, in[0].extent(axis) - 1);
    const Term h = in[1].only();
    const Term span = after[axis] - before[axis];
    return select(span == 0, 0, (in[0].at(after) - in[0].at(before)) / (h * span.to(h.type())));
  };
  return generate(a.dtype(), extents_of(a), {a, step}, 2 * arithmetic_work, formula);
}

Values gradients(const Call& call) {
  if (!call[0].is_array() || kind_of(call[0].type()) < Kind::real)
    unsupported_form(call, "of integers or functions");
  const Array a = call[0].array();
  const bool vector = acts_as_vector(call, call[0]);
  const std::size_t rank = call[0].shape().size();
  const auto outputs = static_cast<std::size_t>(std::max(call.nargout, 1));
  if (outputs > (vector ? 1 : rank) || (call.size() > 2 && call.size() != rank + 1)) {
    unsupported_form(call, "with more outputs or spacings than dimensions");
  }
  Values results;
  for (std::size_t k = 0; k < outputs; ++k) {
    const Value step = call.size() == 1 ? Value::number(1) : real_value(call, call.size() == 2 ? 1 : k + 1);
    if (!step.is_scalar()) unsupported_form(call, "with a vector of coordinates");
    const std::size_t axis = vector ? default_axis(a, call.name) : k < 2 ? 1 - k : k;
    results.emplace_back(slope(a, axis, in_precision(step, a.dtype())));
  }
  return results;
}

}  // namespace

void add_reductions(std::vector<Builtin>& table) {
  const Family sums(table, "Sums and statistics");
  sums.add("sum", 1, 4, [](const Call& call) { return total(call, Op::add); });
  sums.add("prod", 1, 4, [](const Call& call) { return total(call, Op::mul); });
  sums.add("sumsq", 1, 2,
           [](const Call& call) { return reduce(call, squared_magnitude(floating(call[0])), Op::add); });
  sums.add("mean", 1, 4, average);
  sums.add("var", 1, 3, variance);
  sums.add("std", 1, 3, [](const Call& call) { return sqrt(variance(call)); });
  sums.add("dot", 2, 3, dot_product);
  sums.add("all", 1, 2,
           [](const Call& call) { return reduce(call, convert(call[0].array(), boolean), Op::bit_and); });
  sums.add("any", 1, 2, [](const Call& call) {
    return reduce(call, test([](const Term& x) { return x != 0 && !isnan(x); }, call[0].array()), Op::bit_or);
  });
  sums.add("nnz", 1, 1,
           [](const Call& call) { return convert(sum(convert(call[0].array(), boolean)), f64); });

  const Family steps(table, "Running sums and differences");
  steps.add("cumsum", 1, 4, [](const Call& call) { return running(call, Op::add); });
  steps.add("cumprod", 1, 3, [](const Call& call) { return running(call, Op::mul); });
  steps.add("diff", 1, 3, difference);
  steps.add("trapz", 1, 3, [](const Call& call) {
    const Along x = trapezoids(call);
    return along(widen_empty(x.a), x.axis).fold(Op::add);
  });
  steps.add("cumtrapz", 1, 3, running_area);
  steps.add("gradient", 1, unlimited, unlimited, gradients);
}

}  // namespace weft::matlab::library
