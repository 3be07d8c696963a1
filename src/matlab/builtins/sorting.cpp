// Sorting, searching and grouping.
#include <algorithm>
#include <cmath>

#include "matlab/builtins/library.h"
#include "matlab/doubts.h"
#include "matlab/indexing.h"
#include "ops/pick.h"
#include "ops/sizes.h"
#include "ops/sort.h"
#include "weft/elementwise.h"

namespace weft::matlab::library {
namespace {

Array gather(const Array& a, const Array& positions) {
  return generate(a.dtype(), extents_of(positions), {a, positions}, arithmetic_work,
                  [](const Place& at, const Inputs& in) { return in[0][in[1].at(at.axes())]; });
}

void demand_array(const Call& call, const Value& a) {
  if (!a.is_array()) unsupported_form(call, fmt::format("of a {}", a.class_name()));
}

Values sort_values(const Call& whole) {
  // The direction may come before or after the dimension.
  Values args(whole.args.begin(), whole.args.end());
  if (args.size() == 3 && args[1].is_char()) std::swap(args[1], args[2]);
  Call call{whole.name, args, whole.nargout};
  const bool descending = has(take_options(call, 1, {"ascend", "descend"}), "descend");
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
  if (is_complex(a.dtype()) || call[0].is_empty() || !length_of(a, 1).is_known() ||
      (call.size() > 1 && call[1].is_char())) {
    unsupported_form(call, "of complex or empty matrices, with options, or with a varying number of columns");
  }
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

/// The first or last nonzero position, as a vector of one or none. It needs no list of them all.
Array one_nonzero(const Array& mask, bool last) {
  const Op combine = last ? Op::max : Op::min;
  const Array flat = laid_along(mask, 0);
  const Extent n = count_of(flat);
  const Array none = last ? constant(-1, i64) : n.array();
  const Array position = fold_all(combine, select(flat, positions(n), none));
  const Array found = map(Op::in_range, {position, n.array()});
  if (assume(found)) return laid_along(position, 0);
  return expand(position, {in_kernel() ? Extent(convert(found, i64)) : fixed(0)});
}

Array found_positions(Call call) {
  const bool last = has(take_options(call, 2, {"first", "last"}), "last");
  const Array mask = convert(call[0].array(), boolean);
  if (call.size() == 1) return nonzero_positions(mask);
  const Extent limit = integer_argument(call[1], "N of find");
  demand(call, compare(Op::lt, fixed(0), limit), "N must be an integer");
  if (limit.is(1)) return one_nonzero(mask, last);
  const Array list = nonzero_positions(mask);
  const Extent count = smaller(count_of(list), limit);
  return slice(list, 0, last ? count_of(list) - count : fixed(0), count);
}

/// A list of what was found in `source`: a row if that is one, and otherwise a column.
Array oriented(const Array& list, const Value& source) {
  const Extent count = count_of(list);
  const Extents& from = source.shape();
  if (is_vector(source) || from.size() > 2)
    return with_shape(list, resized({fixed(1), fixed(1)}, is_row(source) ? 1 : 0, count));
  const Array row = both(equals(from[0], 1), negation(equals(from[1], 1)));
  if (assume(negation(row))) return with_shape(list, {count, fixed(1)});
  return with_shape(list, {choose(row, fixed(1), count), choose(row, count, fixed(1))});
}

Values find_nonzero(const Call& call) {
  const Array list = found_positions(call);
  const Extents& from = call[0].shape();
  const bool plain_mask = call[0].type() == boolean && call.size() == 1 && call.nargout <= 1;
  const bool bare = from[0].is(0) && count_of(Extents(from.begin() + 1, from.end())).is(0) && !plain_mask;
  const Array at = call[0].is_scalar() || bare
                       ? with_shape(list, Extents(2, bare ? fixed(0) : count_of(list)))
                       : oriented(list, call[0]);
  Values results = call.nargout <= 1
                       ? Values{one_based(at)}
                       : Values{one_based(at % from[0].array()), one_based(at / from[0].array())};
  if (call.nargout > 2) results.push_back(index(call[0], Values{one_based(at)}));
  // A size that depends on the data may turn out to be one of those above.
  const Array blank = either(both(equals(call[0].count(), 1), equals(count_of(list), 0)),
                             both(fixed_truth(!plain_mask), equals(from[0] + from[1], 0)));
  for (Value& result : results) result = blank_where(blank, result);
  return results;
}

Values unique_values(Call call) {
  const auto options = take_options(call, 1, {"first", "last", "sorted", "stable"});
  const Value& x = call[0];
  demand_array(call, x);
  if (call.size() > 1 || (has(options, "stable") && call.nargout > 2)) unsupported_form(call, "in this form");
  if (x.is_empty()) {
    const bool bare = std::ranges::all_of(x.shape(), [](const Extent& extent) { return extent.is(0); });
    return {bare ? x : reshaped(x, {fixed(0), fixed(1)}), Value::empty(), Value::empty()};
  }
  const Groups groups = group(x.array(), call.nargout > 2);
  Array origins = has(options, "last") ? groups.last : groups.first;
  if (has(options, "stable")) origins = sort(origins, 0, false, false).values;
  const Array values = has(options, "stable") ? gather(x.array(), origins) : groups.values;
  Values results{like(x, oriented(values, x)), one_based(origins)};
  if (call.nargout > 2) results.emplace_back(one_based(groups.labels));
  return results;
}

/// The first two arguments, real, in a type in which they compare as Octave compares them.
std::pair<Array, Array> comparable_pair(const Call& call) {
  const DType a = call[0].type();
  const DType b = call[1].type();
  const auto wide = [](DType type) { return type == i64 || type == u64; };
  if (is_complex(a) || is_complex(b) || (a != b && (wide(a) || wide(b)))) {
    unsupported_form(call, "of complex numbers, or of 64-bit integers and another class");
  }
  const DType type = a == b ? a : is_float(a) && is_float(b) ? f32 : f64;
  return {convert(call[0].array(), type), convert(call[1].array(), type)};
}

Values member_of(const Call& call) {
  if (call.size() > 2) unsupported_form(call, "with options");
  if (call[0].is_char() && call[1].is_cell() && call.nargout <= 1) {
    const std::vector<double> matches =
        required_numbers(call_builtin("strcmp", {call[0], call[1]}), "a string to look for");
    return {Value::logical(std::ranges::count(matches, 1) > 0)};
  }
  demand_array(call, call[0]);
  demand_array(call, call[1]);
  const auto [a, members] = comparable_pair(call);
  const Array set = laid_along(members, 0);
  // One value is better compared with each member, unless a kernel can search a set sorted beforehand.
  constexpr std::int64_t short_set = 32;
  Array place;
  if (call[0].is_scalar() && (!in_kernel() || is_traced(set) || set.numel() <= short_set)) {
    const Array none = constant(-1, i64);
    place = maximum(fold_all(Op::max, select(set == a, positions(count_of(set)), none)), none);
  } else {
    const Sorted sorted = sort(set, 0, false, true);
    place = generate(i64, extents_of(a), {last_match(sorted.values, a), sorted.positions}, arithmetic_work,
                     [](const Place& at, const Inputs& in) {
                       const Mutable found(in[0].at(at.axes()));
                       only_if(found.get() >= 0, [&] { found.set(in[1][found.get()]); });
                       return found.get();
                     });
  }
  return {test([](const Term& k) { return k >= 0; }, place), one_based(place)};
}

void demand_ascending(const Call& call, const Array& table) {
  if (!is_ascending(table, false)) unsupported_form(call, "with a table that does not ascend");
}

Value look_up(const Call& call) {
  if (call.size() > 2) unsupported_form(call, "with options");
  const auto [table, values] = comparable_pair(call);
  demand_ascending(call, table);
  return convert(count_up_to(table, values), f64);
}

Values count_in_bins(const Call& call) {
  const auto [values, edges] = comparable_pair(call);
  supported_if(call, compare(Op::lt, fixed(0), count_of(edges)), "without edges");
  demand_ascending(call, edges);
  const Along x = along(call, values, 2, first_long_axis);
  const Array top = slice(laid_along(edges, 0), 0, count_of(edges) - fixed(1), fixed(1));
  const Array bin = select(x.a <= top, count_up_to(edges, x.a), constant(0, i64));
  const Extents shape = resized(extents_of(x.a), x.axis, count_of(edges));
  const Array slots = generate(i64, extents_of(bin), {bin, edges}, 2 * arithmetic_work,
                               [axis = x.axis](const Place& at, const Inputs& in) {
                                 const std::vector<Term> axes = at.axes();
                                 Term slot = 0;
                                 for (std::size_t k = axes.size(); k-- > 0;) {
                                   slot = k == axis ? slot * in[1].count() + maximum(in[0].at(axes) - 1, 0)
                                                    : slot * in[0].extent(k) + axes[k];
                                 }
                                 return slot;
                               });
  const Array counts =
      accumulate(Op::add, slots, convert(convert(bin, boolean), i64), count_of(shape), constant(0, i64));
  return {with_shape(convert(counts, f64), shape), convert(bin, f64)};
}

Op accumulation(const Call& call) {
  if (!given(call, 3)) return Op::add;
  const std::string& name = call[3].function().name;
  if (call[3].function().code != nullptr || (name != "sum" && name != "max" && name != "min")) {
    unsupported_form(call, "with a function other than sum, max and min");
  }
  return name == "sum" ? Op::add : name == "max" ? Op::max : Op::min;
}

/// The result's shape, and the linear position in it of each row of subscripts.
std::pair<Extents, Array> accumulation_slots(const Call& call) {
  const Array subscripts = convert(real_array(call[0], call.name), f64);
  const std::int64_t rank = subscripts.extent(1);
  Extents shape;
  if (given(call, 2)) {
    shape = size_arguments(call.args.subspan(2, 1), call.name);
    if (call[2].is_scalar() || (rank > 1 && !call[2].count().is(rank)))
      raise("", "accumarray: dimensions mismatch");
  }
  Array slots = constant(0, i64);
  Extent stride = fixed(1);
  for (std::int64_t k = 0; k < rank; ++k) {
    const Array column = slice(subscripts, 1, k, fixed(1));
    if (!given(call, 2)) {
      const Array largest = maximum(fold_all(Op::max, column), constant(0, f64));
      shape.emplace_back(convert(largest, i64));
    }
    const Extent extent = rank == 1 ? count_of(shape) : shape[static_cast<std::size_t>(k)];
    slots = slots + zero_based(call, column, extent) * stride.array();
    stride = stride * extent;
  }
  check_sizes(shape);
  return {shape, slots};
}

Value accumulate_values(const Call& call) {
  const Op combine = accumulation(call);
  if (!call[0].is_array() || call[0].is_empty() || call[0].shape().size() > 2 ||
      !call[0].shape()[1].is_known() || is_complex(call[1].type()) || call.size() > 5 ||
      (combine != Op::add && !is_float(call[1].type())) || is_integer(call[1].type()) ||
      (combine != Op::add && given(call, 4))) {
    unsupported_form(call, "in this form");
  }
  demand(call,
         either(compare(Op::eq, call[1].count(), fixed(1)),
                compare(Op::eq, call[1].count(), call[0].shape()[0])),
         "dimension mismatch");
  const auto [shape, slots] = accumulation_slots(call);
  const Array values = floating(call[1]);
  const DType type = values.dtype();
  const Array listed = call[1].is_scalar() ? values : fit_to(laid_along(values, 0), {count_of(slots)});
  Array result = accumulate(combine, slots, listed, count_of(shape),
                            constant(combine == Op::add ? 0 : not_a_number, type));
  if (combine != Op::add || given(call, 4)) {
    const Array used = accumulate(Op::max, slots, constant(1, i32), count_of(shape), constant(0, i32));
    result = select(
        used, result,
        given(call, 4) ? convert(scalar_argument(call[4], "the fill value"), type) : constant(0, type));
  }
  return with_shape(result, shape);
}

}  // namespace

void add_sorting(std::vector<Builtin>& table) {
  const Family family(table, "Sorting and searching");
  family.add("sort", 1, 3, 2, sort_values);
  family.add("sortrows", 1, 2, 2, sort_rows);
  Family(table, "Sorting and searching", Method::query).add("issorted", 1, 3, is_sorted);
  family.add("find", 1, 3, 3, find_nonzero);
  family.add("nonzeros", 1, 1, [](const Call& call) {
    return gather(call[0].array(), nonzero_positions(convert(call[0].array(), boolean)));
  });
  family.add("unique", 1, 4, 3, unique_values);
  family.add("ismember", 2, 3, 2, member_of);
  family.add("lookup", 2, 3, look_up);
  family.add("histc", 2, 3, 2, count_in_bins);
  family.add("accumarray", 2, 6, accumulate_values);
}

}  // namespace weft::matlab::library
