// interp1 and interp2.
#include <algorithm>

#include "matlab/builtins/shared_rules.h"
#include "ops/interpolate.h"
#include "ops/sizes.h"
#include "ops/sort.h"
#include "weft/elementwise.h"

namespace weft::matlab::library {
namespace {

/// The arguments of interp1 and interp2: arrays, then perhaps a method, then perhaps what to give outside.
struct Table {
  Values arrays;
  Interpolation method = Interpolation::linear;
  bool extrapolate = false;
  std::optional<Value> outside;

  Table(const Call& call, std::size_t most_arrays) {
    for (const Value& argument : call.args) {
      if (!argument.is_char()) {
        const bool leading = &argument == &call[arrays.size()] && arrays.size() < most_arrays;
        if (leading) {
          arrays.push_back(argument);
        } else if (outside || extrapolate) {
          raise(call_id, "Invalid call to {}", call.name);
        } else if (!argument.is_empty()) {
          outside = argument;
        }
        continue;
      }
      const std::string option =
          lower_case(required_text(argument, fmt::format("an option of {}", call.name)));
      // In the order of Interpolation.
      constexpr std::array<std::string_view, 4> methods{"linear", "nearest", "previous", "next"};
      const auto* const found = std::ranges::find(methods, option);
      if (option == "extrap") {
        if (outside) raise(call_id, "Invalid call to {}", call.name);
        extrapolate = true;
      } else if (found != methods.end()) {
        method = static_cast<Interpolation>(found - methods.begin());
      } else {
        unsupported_form(call, fmt::format("with the option '{}'", option));
      }
    }
    if (outside && !outside->is_scalar()) unsupported_form(call, "with an array as the value outside");
    if (std::ranges::any_of(arrays, [](const Value& a) { return kind_of(a.type()) < Kind::real; }))
      unsupported_form(call, "of integers");
  }

  [[nodiscard]] Array fill(const Array& values, const Array& inside) const {
    if (extrapolate) return values;
    return select(inside, values,
                  outside ? in_precision(*outside, values.dtype()) : not_available(values.dtype()));
  }
};

Array counted(const Extent& count) { return one_based(positions(count)); }

Array coordinates_in(const Call& call, const Value& a) { return real_or_unsupported(call, a.array()); }

Array descends(const Array& knots) {
  const auto [later, earlier] = neighbours(knots, 0);
  return fold_all(Op::bit_and, later < earlier);
}

void demand_knots(const Call& call, const Array& knots, const Extent& count) {
  demand(call, compare(Op::eq, count_of(knots), count),
         "the coordinates and the values must have the same length");
  demand(call, compare(Op::le, fixed(2), count), "minimum of 2 points required in each dimension");
}

Value interpolate_line(const Call& call) {
  const Table table(call, 3);
  const Values& args = table.arrays;
  if (args.size() < 2) raise(call_id, "Invalid call to interp1");
  const Value& values = args[args.size() - 2];
  const bool one_column = acts_as_vector(call, values);
  if (values.shape().size() > 2 || (!one_column && !is_vector(args.back())))
    unsupported_form(call, "with more than two dimensions");
  Array y = one_column ? with_shape(values.array(), {values.count(), fixed(1)}) : values.array();
  Array x = args.size() == 3 ? laid_along(coordinates_in(call, args[0]), 0) : counted(length_of(y, 0));
  Array points = laid_along(coordinates_in(call, args.back()), 0);
  demand_knots(call, x, length_of(y, 0));
  if (args.size() == 3 && !is_ascending(x, true)) {
    // Descending knots are mirrored, so that 'previous' and 'next' follow their order. Others are sorted.
    const Array mirrored = descends(x);
    points = select(mirrored, -points, points);
    const Sorted sorted = sort(select(mirrored, -x, x), 0, false, true);
    x = sorted.values;
    y = take_along(y, expand(sorted.positions, {count_of(x), length_of(y, 1)}), 0);
    const auto [later, earlier] = neighbours(x, 0);
    supported_if(call, earlier < later, "with repeated points");
  }
  const Array result =
      table.fill(interpolate(x, y, points, table.method, OnKnots::formula), is_within(x, points));
  return one_column ? with_shape(result, args.back().shape()) : result;
}

/// XI and YI make a grid if one is a row and the other a column.
std::vector<Array> query_points(const Call& call, const Value& xi, const Value& yi) {
  const std::vector<Array> at{coordinates_in(call, yi), coordinates_in(call, xi)};
  const auto crossed = [](const Value& row, const Value& column) {
    return both(same_shape(row.shape(), {fixed(1), row.shape()[1]}),
                same_shape(column.shape(), {column.shape()[0]}));
  };
  const Array alike = same_shape(xi.shape(), yi.shape());
  if (assume(alike)) return {at[0], with_shape(at[1], yi.shape())};
  const Array grid = either(crossed(xi, yi), crossed(yi, xi));
  demand(call, either(alike, grid), "XI and YI must be matrices of equal size");
  supported_if(call, grid, "with points that make a grid for some elements only");
  return grids(at);
}

Value interpolate_surface(const Call& call) {
  const Table table(call, 5);
  const Values& args = table.arrays;
  if (args.size() < 3) unsupported_form(call, "without XI and YI");
  const std::size_t options = call.size() - args.size();
  if (args.size() == 4 || options > 2 || (options > 0 && !call[args.size()].is_char()) ||
      (options == 2 && !table.outside)) {
    raise(call_id, "Invalid call to interp2");
  }
  if (table.extrapolate || table.method > Interpolation::nearest)
    raise("", "interp2: METHOD must be 'nearest', 'linear', 'pchip', 'cubic' or 'spline'");
  demand_matrix(call, args[args.size() - 3]);
  Array z = args[args.size() - 3].array();
  if (args.size() == 5 && !(is_vector(args[0]) && is_vector(args[1])))
    demand(call, same_shape(args[0].shape(), args[1].shape()), "X and Y must be matrices of equal size");
  const auto knots = [&](std::size_t axis) {
    const Extent count = length_of(z, axis);
    const Value grid = args.size() == 3 ? Value(counted(count)) : args[1 - axis];
    const Array all = coordinates_in(call, grid);
    Array line = laid_along(
        is_vector(grid) ? all : slice(all, 1 - axis, fixed(0), smaller(grid.shape()[1 - axis], fixed(1))), 0);
    demand_knots(call, line, count);
    if (args.size() == 3 || is_ascending(line, true)) return line;
    const Array flipped = descends(line);
    Array ascending = select(flipped, flip(line, 0), line);
    const auto [later, earlier] = neighbours(ascending, 0);
    demand(call, earlier < later, "X and Y must be strictly monotonic");
    z = select(flipped, flip(z, axis), z);
    return ascending;
  };
  const Array rows = knots(0);
  const Array columns = knots(1);
  const std::vector<Array> at = query_points(call, args[args.size() - 2], args.back());
  Array values = interpolate_grid(rows, columns, z, at[0], at[1], table.method, OnKnots::formula);
  if (table.method == Interpolation::nearest)
    values = select(isnan(at[0]) || isnan(at[1]), constant(not_a_number, values.dtype()), values);
  return table.fill(values, !(is_beyond(rows, at[0]) || is_beyond(columns, at[1])));
}

}  // namespace

void add_interpolation(std::vector<Builtin>& table) {
  const Family family(table, "Interpolation and filtering");
  family.add("interp1", 2, 6, interpolate_line);
  family.add("interp2", 1, 7, interpolate_surface);
}

}  // namespace weft::matlab::library
