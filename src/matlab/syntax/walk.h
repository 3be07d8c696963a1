// Visiting the nodes of a syntax tree, which may be const or not.
#pragma once
#include <functional>
#include <set>
#include <string>

#include "matlab/syntax/stack.h"
#include "matlab/syntax/syntax.h"

namespace weft::matlab {

/// Visits an expression and then its parts, but not the body of an anonymous function.
template <class AnyExpr, class Visit>
void for_each_part(AnyExpr& expr, const Visit& visit) {
  if (is_stack_low()) return run_on_new_stack([&] { for_each_part(expr, visit); });
  visit(expr);
  for (auto& operand : expr.operands) for_each_part(operand, visit);
  for (auto& step : expr.steps) {
    for (auto& argument : step.arguments) for_each_part(argument, visit);
  }
}

/// Visits each statement after those inside it, with the number of the block's loops that enclose it.
template <class AnyBlock, class Visit>
void for_each_statement(AnyBlock& block, const Visit& visit, int loops = 0) {
  if (is_stack_low()) return run_on_new_stack([&] { for_each_statement(block, visit, loops); });
  for (auto& statement : block) {
    for (auto& clause : statement.clauses) for_each_statement(clause.body, visit, loops);
    for_each_statement(statement.body, visit, loops + 1);
    visit(statement, loops);
  }
}

/// Visits the parts of a statement's own expressions and tests.
template <class AnyStatement, class Visit>
void for_each_own_expr(AnyStatement& statement, const Visit& visit) {
  for (auto& expr : statement.expressions) for_each_part(expr, visit);
  for (auto& clause : statement.clauses) {
    if (clause.test) for_each_part(*clause.test, visit);
  }
}

template <class AnyBlock, class Visit>
void for_each_expr(AnyBlock& block, const Visit& visit) {
  for_each_statement(block, [&](auto& statement, int /*loops*/) { for_each_own_expr(statement, visit); });
}

/// Has a name once for each time that it occurs.
using Mentions = std::multiset<std::string>;
using NameSet = std::set<std::string>;

/// The names of variables and functions, in anonymous functions and handles too.
[[nodiscard]] Mentions mentions_in(const Block& block);
[[nodiscard]] Mentions mentions_in(const Expr& expr);
[[nodiscard]] NameSet names_in(const Block& block);

/// The name that an expression starts with: `a` for `a` and for `a(k).x`. Otherwise it is empty.
[[nodiscard]] std::string head_of(const Expr& expr);
/// Whether it may stand for several values or none, as `c{:}` and `s.field` may.
[[nodiscard]] bool may_be_list(const Expr& expr);
/// Visits what is assigned to.
void for_each_assignment(const Block& block, const std::function<void(const Expr& target)>& visit);
/// The variables that are assigned, in whole or in part.
[[nodiscard]] NameSet assigned_in(const Block& block);

}  // namespace weft::matlab
