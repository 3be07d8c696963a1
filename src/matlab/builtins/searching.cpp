// Finding nonzero elements, members of a set, and places in a table.
#include <algorithm>

#include "matlab/builtins/sorting.h"
#include "matlab/operators/indexing.h"
#include "matlab/values/maybe_empty.h"
#include "ops/accumulate.h"
#include "ops/pick.h"
#include "ops/sort.h"
#include "weft/elementwise.h"

namespace weft::matlab::library {
namespace {

/// The first or last nonzero position, as a vector of one or none. It needs no list of them all.
Array one_nonzero(const Array& mask, bool last) {
  const Array position = outermost_nonzero(mask, last);
  const Array found = map(Op::in_range, {position, count_of(mask).array()});
  if (assume(found)) return laid_along(position, 0);
  return expand(position, {in_kernel() ? Extent(convert(found, i64)) : fixed(0)});
}

Array found_positions(Call call) {
  const bool last = has(take_options(call, 2, {"first", "last"}), "last");
  if (call.size() > 2) raise("", R"(find: DIRECTION must be "first" or "last")");
  const Array mask = convert(call[0].array(), boolean);
  if (call.size() == 1) return nonzero_positions(mask);
  if (call[1].is_char()) raise("", "find: N must be a non-negative integer");
  const Array n = to_type(scalar_argument(call[1], "N of find"), f64);
  const Extent limit = integer_argument(
      each(f64, [](const Term& x) { return select(x > 0x1p62, 0x1p62, x); }, n), "N of find");
  demand(call, compare(Op::le, fixed(0), limit), "N must be a non-negative integer");
  if (limit.is(1)) return one_nonzero(mask, last);
  const Array list = nonzero_positions(mask);
  const Extent count = smaller(count_of(list), limit);
  return slice(list, 0, last ? count_of(list) - count : fixed(0), count);
}

Values find_nonzero(const Call& call) {
  const Array list = found_positions(call);
  const Extents& from = call[0].shape();
  const bool plain_mask = call[0].type() == boolean && call.size() == 1 && call.nargout <= 1;
  const bool is_plain_empty =
      from[0].is(0) && count_of(Extents(from.begin() + 1, from.end())).is(0) && !plain_mask;
  const Array at = call[0].is_scalar() || is_plain_empty
                       ? with_shape(list, Extents(2, is_plain_empty ? fixed(0) : count_of(list)))
                       : oriented(list, call[0]);
  Values results = call.nargout <= 1
                       ? Values{one_based(at)}
                       : Values{one_based(at % from[0].array()), one_based(at / from[0].array())};
  if (call.nargout > 2) results.push_back(index(call[0], Values{one_based(at)}));
  // A size that depends on the data may turn out to be one of those above.
  const Array empty = either(both(equals(call[0].count(), 1), equals(count_of(list), 0)),
                             both(fixed_truth(!plain_mask), equals(from[0] + from[1], 0)));
  for (Value& result : results) result = empty_where(empty, result);
  return results;
}

/// The first two arguments, real, in the type in which Octave's lookup compares them.
std::pair<Array, Array> comparable_pair(const Call& call) {
  const Array a = real_or_unsupported(call, call[0].array());
  const Array b = real_or_unsupported(call, call[1].array());
  const DType type = a.dtype() == b.dtype() ? a.dtype() : part_type(floating_type(call.args.first(2)));
  return {convert(a, type), convert(b, type)};
}

/// For each element of the first argument, the position of its match in the second, or -1.
Array member_positions(const Call& call) {
  const bool with_positions = call.nargout > 1;
  if (is_complex(call[0].type()) || is_complex(call[1].type())) {
    const DType type = floating_type(call.args);
    return find_members(laid_along(convert(call[1].array(), type), 0), convert(call[0].array(), type),
                        with_positions);
  }
  const auto [a, set] = comparable_pair(call);
  const Array exact_set = laid_along(real_array(call[1], call.name), 0);
  const bool rounds = exact_set.dtype() != set.dtype() && size_of(exact_set.dtype()) >= size_of(set.dtype());
  if (!with_positions || !rounds) return find_members(laid_along(set, 0), a, with_positions);
  // Of members that round to one number, Octave names the largest.
  const Sorted sorted = sort(exact_set, 0, false, true);
  return last_match(Sorted{convert(sorted.values, a.dtype()), sorted.positions}, a);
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
  const Array position = member_positions(call);
  return {test([](const Term& k) { return k >= 0; }, position), one_based(position)};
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

/// For each value its bin, counted from 1, or 0. Octave looks the values up among more than three edges, and
/// otherwise compares them, which does not round a wide integer to the other's class.
Array bins_of(const Call& call, const Array& values, const Array& edges) {
  const Extent count = count_of(edges);
  const auto reaches = [&](BinaryOp op, const Extent& k) {
    const Array edge = slice(laid_along(call[1].array(), 0), 0, smaller(k, count - fixed(1)), fixed(1));
    return binary(op, call[0], edge).array();
  };
  const auto is_rounded = [&](const Value& a) {
    return is_integer(a.type()) && is_float(values.dtype()) && size_of(a.type()) >= size_of(values.dtype());
  };
  Array bin = count_up_to(edges, values);
  if (is_rounded(call[0]) || is_rounded(call[1])) {
    Array reached = constant(0, i64);
    for (int k = 0; k < 3; ++k) reached = reached + convert(reaches(BinaryOp::ge, fixed(k)), i64);
    bin = choose(compare(Op::le, count, fixed(3)), minimum(reached, count.array()), bin);
  }
  return select(reaches(BinaryOp::le, count), bin, constant(0, i64));
}

Values count_in_bins(const Call& call) {
  const auto [values, edges] = comparable_pair(call);
  supported_if(call, compare(Op::lt, fixed(0), count_of(edges)), "without edges");
  demand_ascending(call, edges);
  const Along x = along(call, values, 2, first_long_axis);
  const Array bin = with_shape(bins_of(call, values, edges), extents_of(x.a));
  return {convert(count_bins(bin - constant(1, i64), x.axis, count_of(edges)), f64), convert(bin, f64)};
}

}  // namespace

void add_searching(std::vector<Builtin>& table) {
  const Family family(table, "Sorting and searching");
  const auto beyond_matrices = [](std::span<const Value> args) { return args[0].shape().size() > 2; };
  family.with({.special_cases_short_axes = beyond_matrices}).add("find", 1, 3, 3, find_nonzero);
  family.add("nonzeros", 1, 1, [](const Call& call) {
    return like(call[0],
                take(call[0].array(), {Pick::listed(nonzero_positions(convert(call[0].array(), boolean)))}));
  });
  family.add("ismember", 2, 3, 2, member_of);
  family.add("lookup", 2, 3, look_up);
  family.with({.special_cases_short_axes = always}).add("histc", 2, 3, 2, count_in_bins);
}

}  // namespace weft::matlab::library
