#include "matlab/builtins/operators.h"

#include <algorithm>
#include <array>

#include "matlab/builtins/family.h"
#include "matlab/operators/arguments.h"
#include "matlab/operators/plain.h"

namespace weft::matlab {
namespace {

struct NamedOperator {
  std::string_view name;
  BinaryOp op;
  /// It takes any number of operands, from the left.
  bool chains = false;
};

constexpr std::array<NamedOperator, 14> binary_operators{{
    {"plus", BinaryOp::plus, true},
    {"minus", BinaryOp::minus},
    {"times", BinaryOp::times, true},
    {"rdivide", BinaryOp::rdivide},
    {"ldivide", BinaryOp::ldivide},
    {"power", BinaryOp::power},
    {"eq", BinaryOp::eq},
    {"ne", BinaryOp::ne},
    {"lt", BinaryOp::lt},
    {"le", BinaryOp::le},
    {"gt", BinaryOp::gt},
    {"ge", BinaryOp::ge},
    {"and", BinaryOp::and_, true},
    {"or", BinaryOp::or_, true},
}};

constexpr std::array<std::pair<std::string_view, UnaryOp>, 5> unary_operators{{
    {"uplus", UnaryOp::uplus},
    {"uminus", UnaryOp::uminus},
    {"not", UnaryOp::not_},
    {"transpose", UnaryOp::transpose},
    {"ctranspose", UnaryOp::ctranspose},
}};

}  // namespace

Value apply_operator(BinaryOp op, const Value& left, const Value& right) {
  if (Value result = plain_binary(op, left, right); result.is_defined()) return result;
  if (!is_matrix_operator(op)) return binary(op, left, right);
  const auto [a, b] = prepared_operands(op, left, right);
  if (std::optional<Value> result = with_scalar_operand(op, a, b)) return std::move(*result);
  const std::string_view name = op == BinaryOp::mtimes     ? "mtimes"
                                : op == BinaryOp::mrdivide ? "mrdivide"
                                : op == BinaryOp::mldivide ? "mldivide"
                                                           : "mpower";
  return call_builtin(name, {a, b});
}

std::optional<BinaryOp> operator_named(std::string_view name) {
  const auto* found = std::ranges::find(binary_operators, name, &NamedOperator::name);
  return found != binary_operators.end() ? std::optional(found->op) : std::nullopt;
}

void library::add_operators(std::vector<Builtin>& table) {
  const Family family(table, "Operators", Method::device, {.inspects = Inspects::classes});
  for (const auto& [name, op, chains] : binary_operators) {
    family.add(name, 2, chains ? unlimited : 2, [op = op](const Call& call) {
      Value result = call[0];
      for (const Value& next : call.args.subspan(1)) result = binary(op, result, next);
      return result;
    });
  }
  for (const auto& [name, op] : unary_operators) {
    family.add(name, 1, 1, [op = op](const Call& call) { return unary(op, call[0]); });
  }
  family.add("colon", 2, 3, [](const Call& call) {
    return call.size() == 2 ? colon(call[0], call[1]) : colon(call[0], call[1], call[2]);
  });
  family.add("vertcat", 0, unlimited, [](const Call& call) { return concatenate(call.args, 0); });
  family.add("horzcat", 0, unlimited, [](const Call& call) { return concatenate(call.args, 1); });
  family.add("cat", 1, unlimited, [](const Call& call) {
    return concatenate(call.args.subspan(1), axis_argument(call[0], "cat"), true);
  });
}

}  // namespace weft::matlab
