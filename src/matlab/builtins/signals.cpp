// Interpolation, polynomials, convolution and filters.
#include "ops/signal.h"

#include <algorithm>

#include "matlab/builtins/library.h"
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

Values polynomial(const Call& call) {
  if (call.size() > 2 || call.nargout > 1) unsupported_form(call, "with error estimates or scaling");
  if (!call[0].is_empty() && !acts_as_vector(call, call[0]))
    raise("", "polyval: P must be a numeric floating point vector");
  const DType type = floating_type(call.args);
  return {polyval(in_precision(call[0], type), in_precision(call[1], type))};
}

Array convolution(const Array& a, const Array& b, const std::vector<std::string>& options) {
  Extents first;
  Extents shape;
  const Extent zero = fixed(0);
  const Extent one = fixed(1);
  for (std::size_t axis = 0; axis < static_cast<std::size_t>(std::max(a.rank(), b.rank())); ++axis) {
    const Extent m = length_of(a, axis);
    const Extent n = length_of(b, axis);
    if (has(options, "same")) {
      first.push_back(n / fixed(2));
      shape.push_back(m);
    } else if (has(options, "valid")) {
      first.push_back(n - one);
      shape.push_back(larger(m - n + one, zero));
    } else {
      first.push_back(zero);
      shape.push_back(n.is(1) ? m : m + n - one);
    }
  }
  return convolve(a, b, first, shape);
}

enum class Rank : std::uint8_t { one, two, any };

Value convolve_arrays(Call call, Rank rank) {
  const auto options = take_options(call, 2, {"full", "same", "valid"});
  const DType type = floating_type(call.args);
  const auto operand = [&](std::size_t k) { return in_precision(call[k], type); };
  if (call.size() > (rank == Rank::two ? 3U : 2U))
    raise("Octave:invalid-fun-call", "Invalid call to {}", call.name);
  for (const Value& a : call.args) {
    supported_if(call, compare(Op::lt, fixed(0), a.count()), "of an empty array");
    if (rank != Rank::any) demand_matrix(call, a);
    if ((rank == Rank::one || (call.size() == 3 && &a != &call[2])) && !acts_as_vector(call, a)) {
      raise("", "{}: both arguments must be vectors", call.name);
    }
  }
  if (call.size() == 3) {
    return convolution(convolution(operand(2), laid_along(operand(0), 0), options), laid_along(operand(1), 1),
                       options);
  }
  if (rank != Rank::one) return convolution(operand(0), operand(1), options);
  // The full result lies as the longer operand does.
  bool row = is_row(call[0]);
  if (!has(options, "same") && !has(options, "valid") && row != is_row(call[1]) && !call[1].is_scalar()) {
    const Array second_longer = compare(Op::le, call[0].count(), call[1].count());
    if (assume(second_longer)) {
      row = !row;
    } else {
      supported_if(call, !second_longer, "of a row and a column whose lengths vary");
    }
  }
  return laid_along(convolution(laid_along(operand(0), 0), laid_along(operand(1), 0), options), row ? 1 : 0);
}

Values filter_signal(const Call& call) {
  const DType type = floating_type(call.args.first(given(call, 3) ? 4 : 3));
  const Along x = along(call, convert(call[2].array(), type), 4);
  if (x.axis >= call[2].shape().size()) raise("", "filter: DIM must be a valid dimension");
  const Extent n = larger(call[0].count(), call[1].count());
  demand(call, compare(Op::lt, fixed(0), call[1].count()), "the first element of A must be nonzero");
  const Array lead =
      with_shape(slice(laid_along(convert(call[1].array(), type), 0), 0, fixed(0), fixed(1)), {});
  demand(call, convert(lead, boolean), "the first element of A must be nonzero");
  const auto normalised = [&](const Value& c) {
    return with_shape(
        join({laid_along(convert(c.array(), type), 0), expand(constant(0, type), {n - c.count()})}, 0) / lead,
        {n});
  };
  // The state has the filter's order, then the other axes of x.
  Extents state_shape = call[2].shape();
  state_shape.erase(state_shape.begin() + static_cast<std::ptrdiff_t>(x.axis));
  state_shape.insert(state_shape.begin(), n - fixed(1));
  Array state = expand(constant(0, type), state_shape);
  if (given(call, 3)) {
    demand(call,
           is_vector(call[3]) && is_vector(call[2]) ? compare(Op::eq, call[3].count(), count_of(state_shape))
                                                    : same_shape(call[3].shape(), state_shape),
           "SI must have max (length (a), length (b)) - 1 rows, and otherwise the size of X");
    state = with_shape(convert(call[3].array(), type), state_shape);
  }
  const Filtered result =
      filter(normalised(call[0]), normalised(call[1]), x.a, state, x.axis, !call[1].is_scalar());
  return {result.y, with_shape(result.state, state_shape)};
}

}  // namespace

void add_signals(std::vector<Builtin>& table) {
  const Family family(table, "Interpolation and filtering");
  family.add("interp1", 2, 6, interpolate_line);
  family.add("interp2", 1, 7, interpolate_surface);
  family.add("polyval", 2, 4, 2, polynomial);
  family.add("conv", 2, 3, [](const Call& call) { return convolve_arrays(call, Rank::one); });
  family.add("conv2", 2, 4, [](const Call& call) { return convolve_arrays(call, Rank::two); });
  family.add("convn", 2, 3, [](const Call& call) { return convolve_arrays(call, Rank::any); });
  family.add("filter", 3, 5, 2, filter_signal);
}

}  // namespace weft::matlab::library
