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

void add_accumulation(std::vector<Builtin>& table) {
  const Family family(table, "Sorting and searching");
  family.add("accumarray", 2, 6, accumulate_values);
}

}  // namespace weft::matlab::library
