// accumarray.
#include "array/fusion.h"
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

/// The columns of the subscripts, and the shape that they lead into.
class Subscripts {
 public:
  explicit Subscripts(const Call& call) : call_(&call) {
    // Labels that took a search to find mostly serve several calls.
    const Array all = real_array(call[0], call.name);
    const auto expression = all.node()->state().expression;
    const bool is_dear = !in_kernel() && expression && expression->work >= detail::loop_work;
    const Array subscripts = convert(is_dear ? Array(detail::for_reuse(all.node())) : all, f64);
    const std::int64_t rank = subscripts.extent(1);
    if (given(call, 2)) {
      shape = size_arguments(call.args.subspan(2, 1), call.name);
      if (call[2].is_scalar() || (rank > 1 && !call[2].count().is(rank)))
        raise("", "accumarray: dimensions mismatch");
    }
    for (std::int64_t k = 0; k < rank; ++k) {
      columns_.push_back(rank == 1 ? subscripts : slice(subscripts, 1, k, fixed(1)));
      if (!given(call, 2))
        shape.emplace_back(convert(maximum(fold_all(Op::max, columns_.back()), constant(0, f64)), i64));
    }
  }

  /// Whether the check of the subscripts can wait for the scatter. A huge result would first be made in vain.
  [[nodiscard]] bool can_be_checked_late() const {
    if (in_kernel()) return false;
    double bins = 1;
    for (const Extent& extent : shape) bins *= static_cast<double>(std::max<std::int64_t>(extent.known(), 1));
    return bins <= std::max(0x1p20, static_cast<double>(columns_[0].numel()));
  }

  /// The linear position of each row, after raising the error for the first invalid subscript.
  [[nodiscard]] Array checked_slots() const {
    std::vector<Array> positions;
    positions.reserve(columns_.size());
    for (std::size_t k = 0; k < columns_.size(); ++k)
      positions.push_back(zero_based(*call_, columns_[k], extent(k)));
    check_sizes(shape);
    return ravel_index(positions, shape);
  }

  /// The linear position of each row, or -1 if it has an invalid subscript.
  [[nodiscard]] Array unchecked_slots() const {
    const auto step = [](const Term& later, const Term& x, const Term& n) {
      const Term position = x.to(i64) - 1;
      return select(later >= 0 && x == floor(x) && in_range(position, n), later * n + position, -1);
    };
    Array slots = constant(0, i64);
    for (std::size_t k = columns_.size(); k-- > 0;)
      slots = each(i64, step, slots, columns_[k], extent(k).array());
    return slots;
  }

  Extents shape;

 private:
  [[nodiscard]] Extent extent(std::size_t k) const {
    return columns_.size() == 1 ? count_of(shape) : shape[k];
  }

  const Call* call_;
  std::vector<Array> columns_;
};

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
  const Subscripts subscripts(call);
  const Extents& shape = subscripts.shape;
  const bool checks_late = subscripts.can_be_checked_late();
  const Array slots = checks_late ? subscripts.unchecked_slots() : subscripts.checked_slots();
  const Array values = real_or_unsupported(call, floating(call[1]));
  const Array listed = call[1].is_scalar() ? values : fit_to(laid_along(values, 0), {count_of(slots)});
  const Array initial = constant(combine == Op::add ? 0 : not_a_number, values.dtype());
  const std::optional<Array> totals =
      checks_late ? accumulate_in_bounds(combine, slots, listed, count_of(shape), initial) : std::nullopt;
  // If the scatter met an invalid subscript, the full check names it.
  const Array result = totals ? *totals
                              : accumulate(combine, checks_late ? subscripts.checked_slots() : slots, listed,
                                           count_of(shape), initial);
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
