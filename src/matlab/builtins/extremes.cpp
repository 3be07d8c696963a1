// Smallest, largest, middle and most frequent values.
#include "matlab/builtins/shared_rules.h"
#include "matlab/values/numeric.h"
#include "ops/moments.h"
#include "ops/scan.h"
#include "ops/sizes.h"
#include "ops/sort.h"
#include "weft/elementwise.h"

namespace weft::matlab::library {
namespace {

/// Characters count as doubles, and logicals stay logical.
Array comparable(const Value& a) { return a.is_char() ? floating(a) : a.array(); }

/// Unlike sums, these take integers of two classes: the result's holds both, as far as one can.
DType pair_type(const Call& call) {
  const DType a = call[0].is_char() ? f64 : call[0].type();
  const DType b = call[1].is_char() ? f64 : call[1].type();
  if (a == b) return a;
  if (!is_integer(a) || !is_integer(b)) return arithmetic_type(call[0], call[1], call.name);
  if (is_signed(a) != is_signed(b)) unsupported_form(call, "of signed and unsigned integers");
  return std::max(a, b);
}

Value of_pair(const Call& call, Op op) {
  if (call.nargout > 1) raise("", "{}: 2 output arguments are not supported for two input arrays", call.name);
  (void)common_shape(call[0], call[1], call.name);
  const DType type = pair_type(call);
  const Array a = to_type(call[0].array(), type);
  const Array b = to_type(call[1].array(), type);
  if (type == boolean) return op == Op::min ? a && b : a || b;
  if (!is_complex(type)) return map(op, {a, b});
  const auto first_wins = [op](const Term& x, const Term& y, const Term& as_reals) {
    const Term p = select(as_reals, x.real(), abs(x));
    const Term q = select(as_reals, y.real(), abs(y));
    return select((op == Op::min ? p <= q : p >= q) || select(as_reals, isnan(q), isnan(p)), x, y);
  };
  return each(type, first_wins, a, b, is_real_valued(a) && is_real_valued(b));
}

/// Of the lines of one array, with NaN skipped.
Values of_lines(const Call& call, Op op) {
  if (call[0].type() != boolean) {
    if (const auto result = fold_list(call, op, arithmetic_type(call[0]))) return {*result};
  }
  if (call.nargout > 1 && call.size() > 2 && !call[2].is_char() && !call[2].is_scalar())
    raise("", "{}: the position over several dimensions is not defined; use 'all' or one dimension",
          call.name);
  const Along x = across(call, comparable(call[0]), 2);
  if (x.length().is(0) || (call[0].is_empty() && call[0].type() == boolean && call.nargout <= 1))
    return {x.a, expand(constant(0, f64), extents_of(x.a))};
  const DType type = x.a.dtype();
  const Along keys{type == boolean ? convert(x.a, u8) : ordering_key(x.a), x.axis};
  if (assume(compare(Op::lt, fixed(0), x.length()))) {
    if (call.nargout <= 1 && !is_complex(type)) return {convert(keys.fold(op), type)};
    const Array position = keys.position(op);
    return {take_along(x.a, position, x.axis), one_based(position)};
  }
  // An empty line has no extreme, so the result's size depends on the data too.
  if (is_complex(type)) unsupported_form(call, "of complex numbers that may be none");
  Values results{convert(keys.fold(op), type), one_based(keys.position(op))};
  for (Value& result : results)
    result = slice(result.array(), x.axis, fixed(0), smaller(x.length(), fixed(1)));
  return results;
}

Values extreme(Call call, Op op) {
  const auto options = take_options(call, 2, {"omitnan", "includenan"});
  demand_one_of(call, options, {"omitnan", "includenan"});
  demand_at_most(call, 3);
  // In max(x, [], 'omitnan'), the [] only holds a place.
  if (call.size() == 2 && !options.empty() && !given(call, 1)) call.args = call.args.first(1);
  const bool pair = call.size() == 2;
  if (call.size() == 3 && given(call, 1)) raise("", "{}: DIM needs [] as the second argument", call.name);
  Values results = pair ? Values{listwise(call, [op](const Call& part) { return of_pair(part, op); })}
                        : of_lines(call, op);
  if (!has(options, "includenan") || kind_of(results[0].type()) < Kind::real) return results;
  if (call.nargout > 1) unsupported_form(call, "with 'includenan' and a position");
  // As numbers, since Octave gives the maximum of an empty logical array another size.
  const auto nans = [&](std::size_t k) { return to_class(call_builtin("isnan", {call[k]}), u8); };
  Values flags(call.args.begin(), call.args.end());
  flags[0] = nans(0);
  if (pair) flags[1] = nans(1);
  return {select(convert(call_builtin("max", flags).array(), boolean),
                 constant(not_a_number, results[0].type()), results[0].array())};
}

Values running_extreme(const Call& call, Op op) {
  const Along x = along(call, real_or_unsupported(call, comparable(call[0])), 1);
  const DType type = x.a.dtype();
  const Array extremes = scan(op, type == boolean ? convert(x.a, u8) : x.a, x.axis);
  Values results{convert(extremes, type)};
  if (call.nargout > 1) results.emplace_back(one_based(record_positions(extremes, x.axis)));
  return results;
}

/// An empty line has the median NaN, as in MATLAB and the statistics package.
Value median_or_nan(const Call& call) {
  const bool is_plain_empty = call.size() == 1 && is_0x0(call[0]);
  const Along x =
      is_plain_empty ? along(laid_along(call[0].array(), 0), 0) : across(call, call[0].array(), 1, nullptr);
  const Extent missing(convert(equals(x.length(), 0), i64));
  const Array filler = expand(constant(not_a_number, x.a.dtype()), resized(extents_of(x.a), x.axis, missing));
  return median_along(concatenate_along({x.a, filler}, x.axis), x.axis);
}

Value median(const Call& call) {
  demand_numbers({call.name, call.args.first(1)});
  const Array has_elements = compare(Op::lt, fixed(0), call[0].count());
  if (is_float(call[0].type()) && !assume(has_elements)) return median_or_nan(call);
  demand(call, has_elements, "X cannot be an empty matrix");
  const Along x = across(call, real_or_unsupported(call, call[0].array()), 1, first_long_axis);
  const DType type = x.a.dtype();
  if (is_float(type)) return median_along(x.a, x.axis);
  const auto [low, high] = middle_values(x.a, x.axis);
  if (type == boolean) return high;
  // CaseSplit round away from zero, and the sum is never formed, so nothing saturates.
  const auto midpoint = [](const Term& a, const Term& b) {
    const Term below = (a & b) + ((a ^ b) >> 1);
    return select(below < 0, below, below + ((a ^ b) & 1));
  };
  return each(type, midpoint, low, high);
}

Values mode(const Call& call) {
  demand_numbers({call.name, call.args.first(1)});
  if (call.nargout > 2) unsupported_form(call, "with three outputs");
  supported_if(call, compare(Op::lt, fixed(0), call[0].count()), "of an empty array");
  const Along x = across(call, real_or_unsupported(call, call[0].array()), 1, first_long_axis);
  const auto [value, count] = most_frequent(x.a, x.axis);
  return {value, convert(count, f64)};
}

}  // namespace

void add_extremes(std::vector<Builtin>& table) {
  const Family family(table, "Sums and statistics", Method::device, {.works_along_columns = always});
  const Family extremes =
      family.with({.works_along_columns = [](std::span<const Value> args) { return args.size() != 2; }});
  extremes.add("min", 1, 5, 2, [](const Call& call) { return extreme(call, Op::min); });
  extremes.add("max", 1, 5, 2, [](const Call& call) { return extreme(call, Op::max); });
  family.add("median", 1, 2, median);
  family.add("mode", 1, 2, 3, mode);
  const Family steps(table, "Running sums and differences", Method::device, {.works_along_columns = always});
  steps.add("cummin", 1, 2, 2, [](const Call& call) { return running_extreme(call, Op::min); });
  steps.add("cummax", 1, 2, 2, [](const Call& call) { return running_extreme(call, Op::max); });
}

}  // namespace weft::matlab::library
