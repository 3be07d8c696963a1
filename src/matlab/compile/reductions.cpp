#include "matlab/compile/reductions.h"

#include <algorithm>
#include <limits>

#include "matlab/compile/building.h"

namespace weft::matlab {
namespace {

using namespace building;

/// A statement that combines the variable with one term.
struct Update {
  Statement* statement;
  Expr* term;
  /// The places that name the variable.
  std::vector<Expr*> mentions;
  /// "+", "*", "min" or "max" if several terms can be combined first, and otherwise empty.
  std::string family;
};

std::string family_of(BinaryOp op, bool variable_is_first) {
  if (op == BinaryOp::plus || (op == BinaryOp::minus && variable_is_first)) return "+";
  return op == BinaryOp::times ? "*" : "";
}

/// The two operands of an operator, of min or max, or of brackets.
std::vector<Expr*> operands_of(Expr& expr, const Names& names) {
  using enum Expr::Kind;
  std::vector<Expr*> operands;
  const auto add = [&](std::vector<Expr>& items) {
    for (Expr& item : items) operands.push_back(&item);
  };
  if (expr.kind == binary || expr.kind == and_then || expr.kind == or_else) add(expr.operands);
  if (names.calls(expr, {"min", "max"})) add(expr.steps[0].arguments);
  if (expr.kind == matrix) {
    for (Expr& items : expr.operands) add(items.operands);
  }
  return operands;
}

std::optional<Update> as_update(Statement& statement, const std::string& variable, const Names& names) {
  if (statement.kind != Statement::Kind::expression || statement.prints) return {};
  const auto is_variable = [&](const Expr& x) { return x.kind == Expr::Kind::name && x.text == variable; };
  Expr& expr = statement.expressions[0];
  const bool is_update = expr.kind == Expr::Kind::update;
  if ((!is_update && (expr.kind != Expr::Kind::assign || expr.bracketed)) || !is_variable(expr.operands[0]))
    return {};
  Expr* const target = expr.operands.data();
  Expr& value = expr.operands[1];
  if (is_update) return Update{&statement, &value, {target}, family_of(expr.binary, true)};
  const std::vector<Expr*> operands = operands_of(value, names);
  if (operands.size() != 2 || is_variable(*operands[0]) == is_variable(*operands[1])) return {};
  const bool is_first = is_variable(*operands[0]);
  return Update{&statement,
                operands[is_first ? 1 : 0],
                {target, operands[is_first ? 0 : 1]},
                value.kind == Expr::Kind::binary ? family_of(value.binary, is_first) : head_of(value)};
}

/// `variable = variable + term`, or the like for another family.
Statement combination(const std::string& variable, const std::string& family, const Expr& term) {
  if (family == "min" || family == "max") {
    return assignment(variable, {.kind = Expr::Kind::index,
                                 .operands = {name(family)},
                                 .steps = {{.arguments = {name(variable), term}}}});
  }
  return assignment(variable,
                    operation(family == "+" ? BinaryOp::plus : BinaryOp::times, name(variable), term));
}

}  // namespace

std::optional<Reduction> split_reduction(Block& body, const std::string& variable, bool is_parfor,
                                         const Names& names) {
  std::vector<Update> updates;
  std::size_t mentions = 0;
  bool repeats = false;
  for_each_statement(body, [&](Statement& statement, int loops) {
    std::optional<Update> update = as_update(statement, variable, names);
    // The terms of `found = found || f(k)` would all be computed, though one of them might never end.
    const Expr::Kind kind = update ? statement.expressions[0].operands[1].kind : Expr::Kind::constant;
    if (!update || (!is_parfor && (kind == Expr::Kind::and_then || kind == Expr::Kind::or_else))) return;
    repeats = repeats || loops > 0 || !updates.empty();
    mentions += update->mentions.size();
    updates.push_back(std::move(*update));
  });
  if (updates.empty() || mentions != mentions_in(body).count(variable)) return {};
  const auto if_flagged = [&](Statement combine) {
    return branch(element(flag_of(variable), "#turn"), {std::move(combine)});
  };
  const Expr term = element(term_of(variable), "#turn");

  if (!repeats) {
    const Update& update = updates[0];
    // The brackets join the values of a list such as `c{:}`, which is then refused for not being a scalar.
    Expr joined{.kind = Expr::Kind::matrix,
                .line = update.statement->line,
                .operands = {{.kind = Expr::Kind::row, .operands = {std::exchange(*update.term, term)}}}};
    return Reduction{
        if_flagged(std::exchange(*update.statement, assignment(term_of(variable), std::move(joined)))),
        false};
  }

  const std::string family = updates[0].family;
  const bool rounds = family == "+" || family == "*";
  if (family.empty() || (rounds && !is_parfor) ||
      std::ranges::count(updates, family, &Update::family) != std::ssize(updates))
    return {};
  for (const Update& update : updates) {
    for (Expr* mention : update.mentions) mention->text = term_of(variable);
  }
  const double identity = family == "+" ? -0.0 : family == "*" ? 1 : std::numeric_limits<double>::quiet_NaN();
  body.insert(body.begin(), assignment(term_of(variable), number(identity)));
  return Reduction{if_flagged(combination(variable, family, term)), true};
}

}  // namespace weft::matlab
