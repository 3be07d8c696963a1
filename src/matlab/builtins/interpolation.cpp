// interp1 and interp2.
#include <algorithm>

#include "matlab/builtins/library.h"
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
  Value outside = Value::number(not_a_number);

  Table(const Call& call, std::size_t most_arrays) {
    for (const Value& argument : call.args) {
      if (!argument.is_char()) {
        const bool leading = &argument == &call[arrays.size()] && arrays.size() < most_arrays;
        (leading ? arrays.emplace_back() : outside) = argument;
        continue;
      }
      const std::string option =
          lower_case(required_text(argument, fmt::format("an option of {}", call.name)));
      // In the order of Interpolation.
      constexpr std::array<std::string_view, 4> methods{"linear", "nearest", "previous", "next"};
      const auto* const found = std::ranges::find(methods, option);
      if (option == "extrap") {
        extrapolate = true;
      } else if (found != methods.end()) {
        method = static_cast<Interpolation>(found - methods.begin());
      } else {
        unsupported_form(call, fmt::format("with the option '{}'", option));
      }
    }
    if (!outside.is_scalar() ||
        std::ranges::any_of(arrays, [](const Value& a) { return is_integer(a.type()); })) {
      unsupported_form(call, "in this form");
    }
  }

  [[nodiscard]] Array fill(const Array& values, const Array& inside) const {
    const Array other = in_precision(outside, values.dtype());
    return extrapolate ? values : select(inside, values, other);
  }
};

Array counted(const Extent& count, DType type) { return convert(one_based(positions(count)), type); }

Array is_within(const Array& knots, const Array& points) {
  const auto end = [&](const Extent& k) { return with_shape(slice(knots, 0, k, fixed(1)), {}); };
  return points >= end(fixed(0)) && points <= end(count_of(knots) - fixed(1));
}

void demand_knots(const Call& call, const Array& knots, const Extent& count) {
  demand(call, compare(Op::eq, count_of(knots), count),
         "the coordinates and the values must have the same length");
  demand(call, compare(Op::le, fixed(2), count), "minimum of 2 points required in each dimension");
}

Value interpolate_line(const Call& call) {
  const Table table(call, 3);
  const Values& args = table.arrays;
  if (args.size() < 2) unsupported_form(call, "in this form");
  const DType type = floating_type(args);
  const Value& values = args[args.size() - 2];
  const bool one_column = acts_as_vector(call, values);
  if (values.shape().size() > 2 || (!one_column && !is_vector(args.back())))
    unsupported_form(call, "with more than two dimensions");
  Array y = table.method == Interpolation::linear ? in_precision(values, type) : floating(values);
  if (one_column) y = with_shape(y, {values.count(), fixed(1)});
  const auto coordinates = [&](const Value& a) {
    return laid_along(convert(real_or_unsupported(call, a.array()), part_type(type)), 0);
  };
  Array x = args.size() == 3 ? coordinates(args[0]) : counted(length_of(y, 0), part_type(type));
  demand_knots(call, x, length_of(y, 0));
  if (args.size() == 3 && !is_ascending(x, true)) {
    if (table.method != Interpolation::linear)
      unsupported_form(call, "with this method and points that do not ascend");
    const Sorted sorted = sort(x, 0, false, true);
    x = sorted.values;
    y = take_along(y, expand(sorted.positions, {count_of(x), length_of(y, 1)}), 0);
    const auto [later, earlier] = neighbours(x, 0);
    supported_if(call, earlier < later, "with repeated points");
  }
  const Array points = coordinates(args.back());
  const Array result =
      table.fill(interpolate(x, y, points, table.method, OnKnots::formula), is_within(x, points));
  return one_column ? with_shape(result, args.back().shape()) : result;
}

Value interpolate_surface(const Call& call) {
  const Table table(call, 5);
  const Values& args = table.arrays;
  if ((args.size() != 3 && args.size() != 5) || table.extrapolate || table.method > Interpolation::nearest) {
    unsupported_form(call, "in this form");
  }
  const DType type = floating_type(args);
  const Value& z = args[args.size() - 3];
  demand_matrix(call, z);
  const auto coordinates = [&](const Value& a) {
    return convert(real_or_unsupported(call, a.array()), part_type(type));
  };
  const auto knots = [&](std::size_t axis) {
    if (args.size() == 3) return counted(z.shape()[axis], part_type(type));
    const Value& grid = args[1 - axis];
    return laid_along(is_vector(grid) ? coordinates(grid)
                                      : slice(coordinates(grid), 1 - axis, fixed(0),
                                              smaller(grid.shape()[1 - axis], fixed(1))),
                      0);
  };
  const std::array<Array, 2> lines{knots(0), knots(1)};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    demand_knots(call, lines.at(axis), z.shape()[axis]);
    if (args.size() == 5 && !is_ascending(lines.at(axis), true))
      unsupported_form(call, "with points that do not ascend");
  }
  const Value& xi = args[args.size() - 2];
  const Value& yi = args.back();
  std::vector<Array> at{coordinates(yi), coordinates(xi)};
  const auto is_column = [](const Value& a) { return is_vector(a) && a.shape()[1].is(1); };
  if ((is_row(xi) && is_column(yi)) || (is_column(xi) && is_row(yi))) {
    at = grids(at);
  } else {
    demand(call, same_shape(xi.shape(), yi.shape()), "XI and YI must be matrices of equal size");
  }
  return table.fill(interpolate_grid(lines[0], lines[1], in_precision(z, type), at[0], at[1], table.method,
                                     OnKnots::formula),
                    is_within(lines[0], at[0]) && is_within(lines[1], at[1]));
}

}  // namespace

void add_interpolation(std::vector<Builtin>& table) {
  const Family family(table, "Interpolation and filtering");
  family.add("interp1", 2, 6, interpolate_line);
  family.add("interp2", 1, 7, interpolate_surface);
}

}  // namespace weft::matlab::library
