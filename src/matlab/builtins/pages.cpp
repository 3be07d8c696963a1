// MATLAB's functions on each page of an array. A page is the matrix on the first two axes.
#include <algorithm>

#include "linalg/dense.h"
#include "linalg/pages.h"
#include "linalg/product.h"
#include "matlab/builtins/evaluator.h"
#include "matlab/builtins/matrices.h"
#include "weft/shape.h"

namespace weft::matlab::library {
namespace {

/// The shape that the arguments' pages broadcast to, with 1 x 1 for the page itself.
Extents page_grid(const Call& call) {
  Value grid = Value::number(0);
  for (const Value& a : call.args) {
    const Value own = linalg::filled(0, f64, linalg::with_page(a.shape(), fixed(1), fixed(1)));
    grid = linalg::filled(0, f64, common_shape(grid, own, call.name));
  }
  return grid.shape();
}

Value transposed_pages(const Call& call, const Value& a, std::string_view how) {
  if (how == "none") return a;
  if (how == "transpose") return like(a, transpose(a.array()));
  if (how != "ctranspose") raise("", "{}: the option must be 'none', 'transpose' or 'ctranspose'", call.name);
  return like(a, linalg::adjoint(a.array()));
}

Value page_product(const Call& call) {
  if (call.size() == 3) raise("Octave:invalid-fun-call", "Invalid call to {}", call.name);
  const auto operand = [&](std::size_t k) {
    return call.size() == 2
               ? call[k]
               : transposed_pages(call, call[2 * k], required_text(call[2 * k + 1], "an option"));
  };
  const Values pair{operand(0), operand(1)};
  const Call operands{call.name, pair};
  const auto has_scalar_pages = [](const Value& a) { return a.shape()[0].is(1) && a.shape()[1].is(1); };
  if (std::ranges::any_of(pair, has_scalar_pages)) return binary(BinaryOp::times, pair[0], pair[1]);
  if (std::ranges::any_of(pair, [](const Value& a) { return is_integer(a.type()) && !a.is_char(); })) {
    raise("", "{}: the arrays must be single or double", call.name);
  }
  demand_conformant(operands, "*", pair[0].shape()[1], pair[1].shape()[0]);
  const DType type = floating_type(pair);
  return linalg::multiply(in_precision(pair[0], type), in_precision(pair[1], type));
}

std::optional<Value> at_once(const std::string& name, const Call& call, const Extents& grid) {
  constexpr std::array elementwise{"plus", "minus", "times", "rdivide", "ldivide", "power"};
  if (std::ranges::count(elementwise, name) > 0)
    return call_builtin(name, {call.args.begin(), call.args.end()});
  if (call.size() == 1 && (name == "transpose" || name == "ctranspose"))
    return transposed_pages(call, call[0], name);
  if (call.size() == 2 && name == "mtimes") return page_product(call);
  if (std::ranges::any_of(call.args, [](const Value& a) { return is_integer(a.type()); })) return {};
  const auto operand = [&](std::size_t k) { return convert(call[k].array(), floating_type(call.args)); };
  if (call.size() == 1 && name == "inv") {
    const Array a = operand(0);
    return linalg::solve_small_pages(a, linalg::identity(a.dtype(), length_of(a, 0), length_of(a, 0)), grid);
  }
  if (call.size() == 2 && name == "mldivide") return linalg::solve_small_pages(operand(0), operand(1), grid);
  if (call.size() == 2 && name == "mrdivide") {
    if (const auto x = linalg::solve_small_pages(transpose(operand(1)), transpose(operand(0)), grid))
      return transpose(*x);
  }
  return {};
}

Values each_page(const Call& whole_call) {
  const Value& function = whole_call[0];
  const Call call{whole_call.name, whole_call.args.subspan(1), std::max(whole_call.nargout, 1)};
  if (in_kernel()) unsupported(call.name, "index the pages in a loop");
  const linalg::WholeArrayScope whole({call[0].array()});
  const Extents grid = page_grid(call);
  if (call.nargout == 1 && !function.function().code) {
    if (const auto result = at_once(function.function().name, call, grid)) return {*result};
  }

  const std::int64_t count = count_of(grid).known();
  if (count == 0) raise("", "pagefun: there are no pages, so the size of the result is unknown");
  std::vector<Array> stacks;
  for (const Value& a : call.args) stacks.push_back(linalg::stacked(a.array(), grid));
  std::vector<Values> pages(call.nargout);
  for (std::int64_t k = 0; k < count; ++k) {
    Values arguments;
    for (const Array& stack : stacks) arguments.emplace_back(linalg::page_of(stack, k));
    const Values results = whole_call.evaluator().call_back(function, arguments, call.nargout);
    if (std::ssize(results) < call.nargout || !std::ranges::all_of(results, &Value::is_defined))
      raise(call_id, "function returned fewer than nargout values");
    for (std::size_t output = 0; output < pages.size(); ++output) {
      demand_matrix(call, results.at(output));
      pages[output].push_back(results[output]);
    }
  }
  Values results;
  for (const Values& parts : pages) {
    const Extents& page = parts[0].shape();
    results.push_back(reshaped(concatenate(parts, 2, true), linalg::with_page(grid, page[0], page[1])));
  }
  return results;
}

}  // namespace

void add_pages(std::vector<Builtin>& table) {
  const Family family(table, "Matrices");
  family.add("pagemtimes", 2, 4, page_product);
  family.add("pagefun", 2, unlimited, unlimited, each_page);
}

}  // namespace weft::matlab::library
