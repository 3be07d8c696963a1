// Calls of builtins whose argument is, for some elements, of a kind that the builtin treats apart.
#include <algorithm>

#include "matlab/interpreter/interpreter.h"
#include "matlab/operators/arguments.h"
#include "matlab/operators/subscripts.h"
#include "matlab/values/checks.h"
#include "matlab/values/difference.h"
#include "matlab/values/doubts.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {
namespace {

bool is_among(const Builtin& builtin, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, builtin.name) != names.end();
}

/// Whether a builtin already does right by an argument that is `[]` on some paths.
bool ignores_blank(const Builtin& builtin, std::span<const Value> args) {
  if (builtin.method != Builtin::Method::device) return true;
  return args.size() == 1 && is_among(builtin, {"all", "any", "nnz", "prod", "sum"}) &&
         args[0].shape().size() == 2 && vector_axis(args[0].shape());
}

/// Whether the classes of what its cell arrays and structs hold can matter to a builtin.
bool reads_contents(const Builtin& builtin) {
  constexpr std::array<std::string_view, 6> shallow{
      "Calling functions", "Cell arrays and structs", "Classes", "Operators", "Rearranging", "Sizes"};
  return std::ranges::find(shallow, builtin.family) == shallow.end() || builtin.name == "cell2mat";
}

/// Whether a builtin hands on the variants among its arguments without looking at them.
bool only_passes_on(const Builtin& builtin, std::span<const Value> args) {
  if (is_among(builtin, {"deal", "feval", "weft.fast"})) return true;
  const auto may_be_cell = [](const Value& a) {
    return a.variant() != nullptr && std::ranges::any_of(a.variant()->cases, &Value::is_cell, &Case::value);
  };
  return builtin.name == "struct" && args.size() > 1 && std::ranges::none_of(args, may_be_cell);
}

/// Whether it is `merge` with one condition, which returns an argument as it is, whatever the other's class.
bool chooses_whole_argument(const Builtin& builtin, std::span<const Value> args) {
  if (!is_among(builtin, {"ifelse", "merge"}) || args.size() != 3 || !args[0].is_array()) return false;
  return args[0].is_scalar() && !args[0].is_char() &&
         !(is_same_class(args[1], args[2]) && same(args[1].shape(), args[2].shape()));
}

/// Whether a builtin's result for one element of its first argument depends on the others.
bool works_along_columns(const Builtin& builtin, std::span<const Value> args) {
  if (is_among(builtin, {"max", "min"})) return args.size() != 2;
  return builtin.family == "Sums and statistics" || builtin.family == "Running sums and differences" ||
         is_among(builtin,
                  {"circshift", "flip", "flipud", "length", "norm", "numel", "rows", "sort", "vecnorm"});
}

/// Whether Octave has rules of its own for data with an extent of 0 or 1.
bool singles_out_short_axes(const Builtin& builtin, const Value& a) {
  return is_among(builtin, {"cumtrapz", "diag", "diff", "histc", "trapz", "unique", "vecnorm"}) ||
         (a.shape().size() > 2 && builtin.name == "find") ||
         (builtin.name == "mean" && (a.shape().size() > 2 || !vector_axis(a.shape())));
}

Values with_argument(std::span<const Value> args, std::size_t k, const Value& value) {
  Values changed(args.begin(), args.end());
  changed[k] = value;
  return changed;
}

}  // namespace

Values Interpreter::select_case(std::uint64_t number, const Array& condition,
                                const std::function<Values()>& then,
                                const std::function<Values()>& otherwise) {
  Session& session = *Session::current();
  const void* const expression = session.expression;
  const Scoped context(context_, deeper(context_, number));
  const auto side = [&](std::uint64_t which, const std::function<Values()>& code) {
    return [&, which] {
      const Scoped inner(context_, deeper(context_, which));
      session.expression = expression;
      return code();
    };
  };
  return select_values(static_cast<const char*>(expression) + 5, condition, side(0, then),
                       side(1, otherwise));
}

void Interpreter::require_elementwise(const Value& a, std::string_view operation) const {
  if (column_elements.empty() || !a.is_array() || !a.is_scalar()) return;
  const NodePtr node = operand(a).node();
  const auto feeds = [&](ir::Value element) {
    return computed_from(detail::Trace::current()->kernel, node->value.re, element, false);
  };
  if (node->form != detail::Node::Form::value || std::ranges::none_of(column_elements, feeds)) return;
  unsupported(fmt::format("bsxfun of a function that applies {} to its arguments", operation),
              "bsxfun is for element-wise functions, so work on the whole arrays, or use arrayfun");
}

Values Interpreter::call_table(const Builtin& builtin, std::span<const Value> args, int nargout) {
  const Scoped callbacks(calls_, std::uint64_t{0});
  if (Session::current() == nullptr || args.empty()) return call_builtin(builtin, args, nargout);
  if (chooses_whole_argument(builtin, args)) return {merged(truth(args[0]), args[1], args[2])};
  const Depth depth = reads_contents(builtin) ? Depth::contents : Depth::top;
  if (combinations(args, depth) > 1 && !only_passes_on(builtin, args)) {
    Values operands(args.begin(), args.end());
    if (builtin.family == "Sizes") operands[0] = size_model(operands[0]);
    return by_cases(
        operands, [&](std::span<const Value> x) { return call_table(builtin, x, nargout); }, depth);
  }
  for (std::size_t k = 0; k < args.size() && builtin.family != "Sizes"; ++k) {
    const Value& a = args[k];
    const auto with = [&](const Value& value) {
      return call_table(builtin, with_argument(args, k, value), nargout);
    };
    if (blank_of(a) == nullptr || ignores_blank(builtin, args)) continue;
    const Array blank(blank_of(a)->when);
    const auto solid = [&] { return with(as_solid(a)); };
    if (assume_variant(negation(blank), k)) return solid();
    return select_case(k, blank, [&] { return with(as_blank(a)); }, solid);
  }
  if (works_along_columns(builtin, args)) require_elementwise(args[0], builtin.name);
  if (!args[0].is_array()) return call_builtin(builtin, args, nargout);
  return singles_out_short_axes(builtin, args[0]) ? call_by_lengths(builtin, args, nargout, 0)
                                                  : call_by_direction(builtin, args, nargout);
}

Values Interpreter::call_by_lengths(const Builtin& builtin, std::span<const Value> args, int nargout,
                                    std::size_t first) {
  const bool spaced = is_among(builtin, {"cumtrapz", "trapz"}) && args.size() > 1 && !args[1].is_scalar();
  const std::size_t k = spaced ? 1 : 0;
  Extents shape = args[k].shape();
  for (std::size_t number = first; number < 2 * shape.size(); ++number) {
    Extent& extent = shape[number / 2];
    if (extent.is_known()) continue;
    const Extent length = Extent::fixed(static_cast<std::int64_t>(number % 2));
    const Array is_short = equals(extent, length);
    if (assume_variant(negation(is_short), number)) continue;
    extent = length;
    const auto with = [&](const Value& a) {
      return call_by_lengths(builtin, with_argument(args, k, a), nargout, number + 1);
    };
    return select_case(
        number, is_short, [&] { return with(reshaped(args[k], shape)); }, [&] { return with(args[k]); });
  }
  return call_builtin(builtin, args, nargout);
}

Values Interpreter::call_by_direction(const Builtin& builtin, std::span<const Value> args, int nargout) {
  Session* session = Session::current();
  const bool ambiguous =
      args[0].shape().size() == 2 && !is_known(args[0].shape()) && !vector_axis(args[0].shape());
  if (!ambiguous || !session->has_doubts(session->expression)) return call_builtin(builtin, args, nargout);
  // Many functions treat vectors and `[]` apart, and a clipped window is a vector for some elements only.
  const Value& a = args[0];
  const Extents shape = a.exact_shape();
  const Extent one = Extent::fixed(1);
  const char* const keys = static_cast<const char*>(session->expression);
  const auto with = [&](int form, const std::function<Value()>& first) {
    return [&, form, first] {
      const Scoped expression(session->expression, static_cast<const void*>(keys + form));
      return call_builtin(builtin, with_argument(args, 0, first()), nargout);
    };
  };
  const auto blank = with(1, [&] { return like(a, Value::host(a.type(), {0, 0}, nullptr, Origin::fixed)); });
  const auto row = with(2, [&] { return reshaped(a, {one, shape[1]}); });
  const auto column = with(3, [&] { return reshaped(a, {shape[0], one}); });
  const auto matrix = with(4, [&] { return reshaped(a, a.shape()); });
  return select_values(keys + 1, both(equals(shape[0], 0), equals(shape[1], 0)), blank, [&] {
    return select_values(keys + 2, equals(shape[0], 1), row,
                         [&] { return select_values(keys + 3, equals(shape[1], 1), column, matrix); });
  });
}

}  // namespace weft::matlab
