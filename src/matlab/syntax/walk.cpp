#include "matlab/syntax/walk.h"

#include <algorithm>
#include <span>

namespace weft::matlab {
namespace {

void note_mention(const Expr& expr, Mentions& mentions) {
  if (expr.kind == Expr::Kind::name || expr.kind == Expr::Kind::handle) mentions.insert(expr.text);
  if (expr.function) mentions.merge(mentions_in(expr.function->body));
}

}  // namespace

Mentions mentions_in(const Block& block) {
  Mentions mentions;
  for_each_expr(block, [&](const Expr& expr) { note_mention(expr, mentions); });
  return mentions;
}

Mentions mentions_in(const Expr& expr) {
  Mentions mentions;
  for_each_part(expr, [&](const Expr& part) { note_mention(part, mentions); });
  return mentions;
}

NameSet names_in(const Block& block) {
  const Mentions mentions = mentions_in(block);
  return {mentions.begin(), mentions.end()};
}

std::string head_of(const Expr& expr) {
  const Expr& head = expr.kind == Expr::Kind::index ? expr.operands.front() : expr;
  return head.kind == Expr::Kind::name ? head.text : "";
}

bool may_be_list(const Expr& expr) {
  return std::ranges::any_of(expr.steps, [](const Step& step) { return step.kind != Step::Kind::paren; });
}

void for_each_assignment(const Block& block, const std::function<void(const Expr& target)>& visit) {
  for_each_statement(block, [&](const Statement& statement, int /*loops*/) {
    if (statement.kind == Statement::Kind::for_) visit(statement.expressions.front());
    for_each_own_expr(statement, [&](const Expr& expr) {
      if (expr.kind != Expr::Kind::assign && expr.kind != Expr::Kind::update) return;
      for (const Expr& target : std::span(expr.operands).first(expr.operands.size() - 1)) visit(target);
    });
  });
}

NameSet assigned_in(const Block& block) {
  NameSet names;
  for_each_assignment(block, [&](const Expr& target) { names.insert(head_of(target)); });
  names.erase("");
  return names;
}

}  // namespace weft::matlab
