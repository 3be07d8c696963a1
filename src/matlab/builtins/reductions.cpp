// Sums, moments and running sums.
#include "array/fusion.h"
#include "matlab/builtins/shared_rules.h"
#include "matlab/operators/subscripts.h"
#include "ops/mean.h"
#include "ops/moments.h"
#include "ops/scan.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::matlab::library {
namespace {

Value reduce(const Call& call, const Array& a, Op combine) {
  return across(call, widen_empty(a), 1).fold(combine);
}

/// What a sum or a product works on, once the options are taken from its call.
struct Terms {
  explicit Terms(Call& call) {
    const auto options = take_options(call, 1, {"native", "double", "default", "omitnan", "includenan"});
    demand_at_most(call, 2);
    demand_one_of(call, options, {"native", "double", "default"});
    demand_one_of(call, options, {"omitnan", "includenan"});
    native = has(options, "native") && kind_of(call[0].type()) < Kind::real;
    // Integers would saturate on the way, so the order of the terms would matter.
    if (native && call.name != "mean") unsupported_form(call, "of integers with 'native'");
    values = has(options, "double") ? in_precision(call[0], f64) : floating(call[0]);
    nans = has(options, "omitnan") ? Nans::skipped : Nans::included;
  }

  /// The values, with a number that changes nothing in place of each NaN that is to be skipped.
  [[nodiscard]] Array neutralised(Op combine) const {
    if (nans == Nans::included) return values;
    return select(isnan(values), constant(combine == Op::add ? 0 : 1, values.dtype()), values);
  }

  Array values;
  Nans nans;
  /// Whether the result is wanted in the class of integer or logical terms.
  bool native = false;
};

Value total(Call call, Op combine) {
  if (const auto result = fold_list(call, combine, floating_type(call.args.first(1)))) return *result;
  const Terms terms(call);
  return reduce(call, terms.neutralised(combine), combine);
}

Value running(Call call, Op combine) {
  const Terms terms(call);
  const Along x = along(call, terms.neutralised(combine), 1);
  return scan(combine, x.a, x.axis);
}

Value mean_of(Call call) {
  const Terms terms(call);
  const Along x = across(call, widen_empty(terms.values), 1, first_long_axis);
  const auto finished = [&](const Array& means) {
    return terms.native && is_integer(call[0].type()) ? to_type(means, call[0].type()) : means;
  };
  const Array result = average(x.a, Folding(extents_of(x.a), x.axis), terms.nans);
  if (terms.nans == Nans::skipped) return finished(result);
  // By default an empty row is averaged down its columns, of which it has none.
  if (call.size() > 1 || x.axis == 0 || assume(compare(Op::lt, fixed(0), x.length())))
    return finished(result);
  return finished(slice(result, x.axis, fixed(0), smaller(x.length(), fixed(1))));
}

Array spread(const Call& call, Spread kind) {
  if (given(call, 1) && !call[1].is_scalar()) unsupported_form(call, "with weights");
  const double weight = given(call, 1) ? required_number(call[1], "the normalisation of var and std") : 0;
  if (weight != 0 && weight != 1) unsupported_form(call, "with weights");
  if (given(call, 1) && arithmetic_type(call[1]) != f64)
    unsupported_form(call, "with a W that is not double");
  const Array a(for_reuse((call[0].is_empty() ? in_precision(call[0], f64) : floating(call[0])).node()));
  const Along x = given(call, 2) ? across(call, a, 2) : along(call, widen_empty(a), call.size());
  return scaled_spread(kind, x.a, Folding(extents_of(x.a), x.axis), weight == 1);
}

Value dot_product(const Call& call) {
  demand_numbers({call.name, call.args.first(2)});
  Array a = is_complex(call[0].type()) ? conj(call[0].array()) : call[0].array();
  Array b = call[1].array();
  if (is_complex(a.dtype()) && is_integer(b.dtype())) b = in_precision(call[1], a.dtype());
  if (is_complex(b.dtype()) && is_integer(a.dtype())) a = in_precision(call[0], b.dtype());
  if (call.size() == 2 && is_vector(a) && is_vector(b)) {
    a = laid_along(a, 0);
    b = laid_along(b, 0);
  }
  demand(call, same_shape(extents_of(a), extents_of(b)), "sizes of X and Y must match");
  return along(call, floating(binary(BinaryOp::times, a, with_shape(b, extents_of(a)))), 2).fold(Op::add);
}

}  // namespace

void add_reductions(std::vector<Builtin>& table) {
  const Family sums(table, "Sums and statistics", Method::device, {.works_along_columns = always});
  const Family folds = sums.with({.works_along_columns = always, .treats_empty_as_vector = true});
  folds.add("sum", 1, 4, [](const Call& call) { return total(call, Op::add); });
  folds.add("prod", 1, 4, [](const Call& call) { return total(call, Op::mul); });
  sums.add("sumsq", 1, 2,
           [](const Call& call) { return reduce(call, squared_magnitude(floating(call[0])), Op::add); });
  const auto unless_vector = [](std::span<const Value> args) {
    return args[0].shape().size() > 2 || !vector_axis(args[0].shape());
  };
  sums.with({.works_along_columns = always, .special_cases_short_axes = unless_vector})
      .add("mean", 1, 4, mean_of);
  sums.add("var", 1, 3, [](const Call& call) { return spread(call, Spread::variance); });
  sums.add("std", 1, 3, [](const Call& call) { return spread(call, Spread::deviation); });
  sums.add("dot", 2, 3, dot_product);
  folds.add("all", 1, 2,
            [](const Call& call) { return reduce(call, convert(call[0].array(), boolean), Op::bit_and); });
  folds.add("any", 1, 2, [](const Call& call) {
    return reduce(call, test([](const Term& x) { return x != 0 && !isnan(x); }, call[0].array()), Op::bit_or);
  });
  folds.add("nnz", 1, 1,
            [](const Call& call) { return convert(sum(convert(call[0].array(), boolean)), f64); });

  const Family steps(table, "Running sums and differences", Method::device, {.works_along_columns = always});
  steps.add("cumsum", 1, 4, [](const Call& call) { return running(call, Op::add); });
  steps.add("cumprod", 1, 3, [](const Call& call) { return running(call, Op::mul); });
}

}  // namespace weft::matlab::library
