// Polynomials, convolution and filters.
#include "matlab/builtins/shared_rules.h"
#include "ops/filter.h"
#include "weft/elementwise.h"

namespace weft::matlab::library {
namespace {

Values polynomial(const Call& call) {
  if (call.nargout > 1) unsupported_form(call, "with error estimates");
  const auto is_floating = [&](std::size_t k) { return kind_of(call[k].type()) >= Kind::real; };
  if (!is_floating(0) || (!call[0].is_empty() && !acts_as_vector(call, call[0])))
    raise("", "polyval: P must be a numeric floating point vector");
  if (!is_floating(1)) raise("", "polyval: X must be numeric floating point");
  Values operands{call[0], call[1]};
  // The third argument serves error estimates alone.
  if (call.size() > 3) {
    demand(call, both(fixed_truth(is_floating(3)), compare(Op::le, fixed(2), call[3].count())),
           "MU must be numeric floating point with 2 values");
    if (!call[0].is_empty() && !call[1].is_empty()) {
      operands[1] =
          binary(BinaryOp::rdivide, binary(BinaryOp::minus, call[1], call[3].element(0)), call[3].element(1));
    }
  }
  const DType type = floating_type(operands);
  return {polyval(in_precision(operands[0], type), in_precision(operands[1], type))};
}

enum class Rank : std::uint8_t { one, two, any };

Value convolve_arrays(Call call, Rank rank) {
  const auto options = take_options(call, 2, {"full", "same", "valid"});
  demand_one_of(call, options, {"full", "same", "valid"});
  demand_numbers(call);
  demand_at_most(call, rank == Rank::two ? 3 : 2);
  const Convolution part = has(options, "same")    ? Convolution::same
                           : has(options, "valid") ? Convolution::valid
                                                   : Convolution::full;
  const DType type = floating_type(call.args);
  const auto operand = [&](std::size_t k) { return in_precision(call[k], type); };
  const auto convolved = [&](const Array& a, const Array& kernel) {
    return convolution(a, kernel, part, ZeroTaps::skipped);
  };
  for (const Value& a : call.args) {
    supported_if(call, compare(Op::lt, fixed(0), a.count()), "of an empty array");
    if (rank != Rank::any) demand_matrix(call, a);
    if ((rank == Rank::one || (call.size() == 3 && &a != &call[2])) && !acts_as_vector(call, a)) {
      raise("", "{}: both arguments must be vectors", call.name);
    }
  }
  if (call.size() == 3) {
    return convolved(convolved(operand(2), laid_along(operand(0), 0)), laid_along(operand(1), 1));
  }
  if (rank != Rank::one) return convolved(operand(0), operand(1));
  // The full result lies as the longer operand does, and a part of it as the first.
  const auto lies_flat = [](const Value& a) { return equals(a.shape()[0], 1); };
  const Array first_decides =
      either(fixed_truth(part != Convolution::full), compare(Op::lt, call[1].count(), call[0].count()));
  const Array row = is_row(call[0]) && is_row(call[1])
                        ? fixed_truth(true)
                        : choose(first_decides, lies_flat(call[0]), lies_flat(call[1]));
  return row_where(row, convolved(laid_along(operand(0), 0), laid_along(operand(1), 0)));
}

Values filter_signal(const Call& call) {
  demand_numbers(call);
  const DType type = floating_type(call.args.first(std::min<std::size_t>(call.size(), 4)));
  const Along x = along(call, convert(call[2].array(), type), 4);
  if (x.axis >= call[2].shape().size()) raise("", "filter: DIM must be a valid dimension");
  const Extent n = larger(call[0].count(), call[1].count());
  demand(call, compare(Op::lt, fixed(0), call[1].count()), "the first element of A must be nonzero");
  const Array lead =
      with_shape(slice(laid_along(convert(call[1].array(), type), 0), 0, fixed(0), fixed(1)), {});
  demand(call, convert(lead, boolean), "the first element of A must be nonzero");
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
      filter(convert(call[0].array(), type), convert(call[1].array(), type), x.a, state, x.axis);
  return {result.y, with_shape(result.state, state_shape)};
}

}  // namespace

void add_filters(std::vector<Builtin>& table) {
  const Family family(table, "Interpolation and filtering");
  family.add("polyval", 2, 4, 2, polynomial);
  family.add("conv", 2, 3, [](const Call& call) { return convolve_arrays(call, Rank::one); });
  family.add("conv2", 2, 4, [](const Call& call) { return convolve_arrays(call, Rank::two); });
  family.add("convn", 2, 3, [](const Call& call) { return convolve_arrays(call, Rank::any); });
  family.add("filter", 3, 5, 2, filter_signal);
}

}  // namespace weft::matlab::library
