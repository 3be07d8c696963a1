// accumarray.
#include "matlab/builtins/sorting.h"
#include "ops/accumulate.h"
#include "ops/sizes.h"
#include "weft/elementwise.h"

namespace weft::matlab::library {
namespace {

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
  std::vector<Array> columns;
  for (std::int64_t k = 0; k < rank; ++k) {
    const Array column = slice(subscripts, 1, k, fixed(1));
    if (!given(call, 2)) {
      const Array largest = maximum(fold_all(Op::max, column), constant(0, f64));
      shape.emplace_back(convert(largest, i64));
    }
    const Extent extent = rank == 1 ? count_of(shape) : shape[static_cast<std::size_t>(k)];
    columns.push_back(zero_based(call, column, extent));
  }
  check_sizes(shape);
  return {shape, ravel_index(columns, shape)};
}

Value accumulate_values(const Call& call) {
  demand_numbers(call);
  const Op combine = accumulation(call);
  if (call.size() > 5) unsupported_form(call, "with six arguments");
  if (!call[0].is_array() || call[0].is_empty() || call[0].shape().size() > 2 ||
      !call[0].shape()[1].is_known())
    unsupported_form(call, "of subscripts that are not a matrix with a known number of columns");
  supported_if(call, compare(Op::lt, fixed(0), call[0].count()), "of an empty array");
  if (call[0].type() == boolean) raise("", "accumarray: the subscripts must be numeric");
  const DType given_type = part_type(call[1].type());
  if (combine != Op::add && (given_type == i64 || given_type == u64))
    unsupported_form(call, "of 64-bit integers with max or min");
  demand(call,
         either(compare(Op::eq, call[1].count(), fixed(1)),
                compare(Op::eq, call[1].count(), call[0].shape()[0])),
         "dimension mismatch");
  const auto [shape, slots] = accumulation_slots(call);
  const Array values = real_or_unsupported(call, floating(call[1]));
  const Array listed = call[1].is_scalar() ? values : fit_to(laid_along(values, 0), {count_of(slots)});
  Array result = accumulate(combine, slots, listed, count_of(shape),
                            constant(combine == Op::add ? 0 : not_a_number, values.dtype()));
  if (combine == Op::add && !given(call, 4)) return with_shape(result, shape);
  const DType type = combine == Op::add || given_type == boolean ? values.dtype() : given_type;
  const Array used = accumulate(Op::max, slots, constant(1, i32), count_of(shape), constant(0, i32));
  const Array fill = given(call, 4) ? real_or_unsupported(call, scalar_argument(call[4], "the fill value"))
                                    : constant(0, type);
  return with_shape(select(used, convert(result, type), to_type(fill, type)), shape);
}

}  // namespace

void add_accumulation(std::vector<Builtin>& table) {
  const Family family(table, "Sorting and searching");
  family.add("accumarray", 2, 6, accumulate_values);
}

}  // namespace weft::matlab::library
