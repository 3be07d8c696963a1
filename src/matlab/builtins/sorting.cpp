// Sorting, and distinct values.
#include "matlab/builtins/sorting.h"

#include <algorithm>
#include <cmath>

#include "ops/pick.h"
#include "ops/sort.h"
#include "weft/elementwise.h"

namespace weft::matlab::library {
namespace {

Values sort_values(const Call& whole) {
  // The direction may come before or after the dimension.
  Values args(whole.args.begin(), whole.args.end());
  if (args.size() == 3 && args[1].is_char()) std::swap(args[1], args[2]);
  Call call{whole.name, args, whole.nargout};
  const auto options = take_options(call, 1, {"ascend", "descend"});
  if (call.size() > 2 || options.size() > 1) raise("", "sort: give at most one DIM and one MODE");
  const bool descending = has(options, "descend");
  demand_array(call, call[0]);
  const Along x = along(call, call[0].array(), 1);
  if (is_complex(x.a.dtype())) {
    const Array order =
        order_by({{ordering_key(x.a), descending}, {ordering_angle(x.a), descending}}, x.axis);
    return {take_along(x.a, order, x.axis), one_based(order)};
  }
  const Sorted sorted = sort(x.a, x.axis, descending, call.nargout > 1);
  Values results{like(call[0], sorted.values)};
  if (call.nargout > 1) results.emplace_back(one_based(sorted.positions));
  return results;
}

Values sort_rows(const Call& call) {
  demand_array(call, call[0]);
  demand_matrix(call, call[0]);
  const Array a = call[0].array();
  if (is_complex(a.dtype())) unsupported_form(call, "of complex numbers");
  if (call[0].is_empty()) unsupported_form(call, "of an empty array");
  if (!length_of(a, 1).is_known()) unsupported_form(call, "with a varying number of columns");
  if (call.size() > 1 && (!call[1].is_array() || call[1].is_char())) unsupported_form(call, "with options");
  std::vector<double> columns;
  if (given(call, 1)) columns = required_numbers(call[1], "the columns of sortrows");
  for (std::int64_t k = 1; !given(call, 1) && k <= a.extent(1); ++k)
    columns.push_back(static_cast<double>(k));
  std::vector<SortKey> keys;
  for (const double column : columns) {
    if (column == 0 || column != std::floor(column) || std::abs(column) > static_cast<double>(a.extent(1))) {
      raise("", "sortrows: all elements of C must be in the range [1, columns (A)]");
    }
    keys.push_back({slice(a, 1, static_cast<std::int64_t>(std::abs(column)) - 1, fixed(1)), column < 0});
  }
  const Array order = order_by(keys, 0);
  return {like(call[0], take_along(a, expand(order, extents_of(a)), 0)), one_based(order)};
}

Value is_sorted(const Call& call) {
  demand_array(call, call[0]);
  if (call.size() > 1) unsupported_form(call, "with options");
  if (!call[0].is_empty() && !acts_as_vector(call, call[0])) raise("", "issorted: needs a vector");
  const auto [later, earlier] = neighbours(laid_along(real_or_unsupported(call, call[0].array()), 0), 0);
  return !fold_all(Op::bit_or, test(precedes, later, earlier));
}

Values unique_values(Call call) {
  const auto options = take_options(call, 1, {"first", "last", "sorted", "stable"});
  const Value& x = call[0];
  demand_array(call, x);
  if (call.size() > 1) raise("", "unique: invalid option");
  demand_one_of(call, options, {"first", "last", "sorted", "stable"});
  if (has(options, "stable") && call.nargout > 2) unsupported_form(call, "with 'stable' and three outputs");
  if (x.is_empty()) {
    const bool is_plain_empty =
        std::ranges::all_of(x.shape(), [](const Extent& extent) { return extent.is(0); });
    return {is_plain_empty ? x : reshaped(x, {fixed(0), fixed(1)}), Value::empty(), Value::empty()};
  }
  const Groups groups = group(x.array(), call.nargout > 2);
  Array origins = has(options, "last") ? groups.last : groups.first;
  if (has(options, "stable")) origins = sort(origins, 0, false, false).values;
  const Array values = has(options, "stable") ? take(x.array(), {Pick::listed(origins)}) : groups.values;
  Values results{like(x, oriented(values, x)), one_based(origins)};
  if (call.nargout > 2) results.emplace_back(one_based(groups.labels));
  return results;
}

}  // namespace

void demand_array(const Call& call, const Value& a) {
  if (!a.is_array()) unsupported_form(call, fmt::format("of a {}", a.class_name()));
}

Array oriented(const Array& list, const Value& source) {
  const Extent count = count_of(list);
  const Extents& from = source.shape();
  if (is_vector(source) || from.size() > 2)
    return with_shape(list, resized({fixed(1), fixed(1)}, is_row(source) ? 1 : 0, count));
  const Array row = both(equals(from[0], 1), negation(equals(from[1], 1)));
  if (assume(negation(row))) return with_shape(list, {count, fixed(1)});
  return with_shape(list, {choose(row, fixed(1), count), choose(row, count, fixed(1))});
}

void add_sorting(std::vector<Builtin>& table) {
  const Family family(table, "Sorting and searching");
  family.with({.works_along_columns = always}).add("sort", 1, 3, 2, sort_values);
  family.add("sortrows", 1, 2, 2, sort_rows);
  Family(table, "Sorting and searching", Method::query).add("issorted", 1, 3, is_sorted);
  family.with({.special_cases_short_axes = always}).add("unique", 1, 4, 3, unique_values);
  add_searching(table);
  add_accumulation(table);
}

}  // namespace weft::matlab::library
