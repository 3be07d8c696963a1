#include "matlab/compile/outline.h"

#include <algorithm>

#include "matlab/compile/building.h"
#include "matlab/compile/names.h"
#include "matlab/syntax/liveness.h"

namespace weft::matlab {
namespace {

using namespace building;
using StatementKind = Statement::Kind;

bool is_declaration(const Statement& statement) {
  return statement.kind == StatementKind::unsupported && !statement.expressions.empty();
}

/// Whether the function's variables may be read in ways that liveness analysis does not follow.
bool hides_reads(const Function& function, const Names& names) {
  bool hides = function.encloses || function.depth > 0;
  const auto inspect = [&](const Statement& statement, int /*loops*/) {
    hides = hides || (statement.kind == StatementKind::unsupported && !is_declaration(statement)) ||
            names.may_run_script(statement);
    for_each_own_expr(statement, [&](const Expr& expr) {
      hides |= expr.kind == Expr::Kind::unsupported || names.may_read_by_name(expr);
    });
  };
  for_each_statement(function.body, inspect);
  return hides;
}

/// The variables that a loop assigns and that are read later.
struct LiveOutputs {
  NameSet between_turns;
  NameSet after;
};

LiveOutputs live_outputs(const Function& home, const Statement& loop, const Block& copy, const Names& names) {
  const NameSet assigned = assigned_in(copy);
  if (hides_reads(home, names)) return {assigned, assigned};
  NameSet lasting;
  for_each_statement(home.body, [&](const Statement& statement, int /*loops*/) {
    if (!is_declaration(statement)) return;
    for (const Expr& declared : statement.expressions) lasting.insert(declared.text);
  });
  bool returns = false;
  for_each_statement(copy, [&](const Statement& one, int) { returns |= one.kind == StatementKind::return_; });

  const Liveness& liveness = Liveness::of(home);
  LiveOutputs live;
  for (const std::string& variable : assigned) {
    const std::size_t number = liveness.find(variable).value();
    const bool is_kept = lasting.contains(variable) || (returns && liveness.results().has(number));
    if (is_kept || liveness.at(loop).carried.has(number)) live.between_turns.insert(variable);
    if (is_kept || liveness.at(loop).after.has(number)) live.after.insert(variable);
  }
  return live;
}

Block noting(Ending ending, StatementKind jump) {
  return {assignment("#ending", number(static_cast<int>(ending))), {.kind = jump}};
}

Statement as_counted(Statement loop) {
  for_each_statement(loop.body, [](Statement& statement, int loops) {
    const bool returns = statement.kind == StatementKind::return_;
    if (!returns && (statement.kind != StatementKind::break_ || loops > 0)) return;
    Block jump = noting(returns ? Ending::returned : Ending::left, statement.kind);
    statement = {.kind = StatementKind::if_, .clauses = {{std::nullopt, std::move(jump)}}};
  });
  if (loop.kind == StatementKind::for_) {
    loop.expressions.back() = name("#turns");
    return loop;
  }
  const Block leave = noting(Ending::left, StatementKind::break_);
  const Expr& test = loop.expressions.front();
  loop.body.insert(loop.body.begin(),
                   loop.kind == StatementKind::while_ ? branch(test, {}, leave) : branch(test, leave));
  loop.kind = StatementKind::for_;
  loop.expressions = {name("#turn"), name("#turns")};
  return loop;
}

bool is_slice(const Expr& subscript) {
  return subscript.kind == Expr::Kind::range ||
         (subscript.value && subscript.value->kind() == Value::Kind::colon);
}

std::map<std::string, Outline::Uses> count_uses(const Block& block, const Names& names) {
  std::map<std::string, Outline::Uses> uses;
  for_each_expr(block, [&](const Expr& expr) {
    if (expr.kind == Expr::Kind::name) ++uses[expr.text].whole;
    if (const Expr* measured = names.measured_by(expr)) --uses[measured->text].whole;
    if (expr.steps.empty() || expr.steps.back().kind != Step::Kind::paren) return;
    const std::vector<Expr>& subscripts = expr.steps.back().arguments;
    if (std::ranges::all_of(subscripts, is_slice)) return;
    Outline::Uses& own = uses[head_of(expr)];
    --own.whole;
    ++(std::ranges::any_of(subscripts, is_slice) ? own.slices : own.elements);
  });
  std::erase_if(uses, [&](const auto& use) { return !names.is_variable(use.first); });
  return uses;
}

}  // namespace

Outline outline_loop(const Function& home, const Statement& loop) {
  const Names names(home);
  const LiveOutputs live = live_outputs(home, loop, {loop}, names);
  const Block counted{as_counted(loop)};

  Outline outline{.function = nullptr,
                  .inputs = {},
                  .outputs = {live.between_turns.begin(), live.between_turns.end()},
                  .read_after = live.after,
                  .weight = weight_of(counted[0].body, home),
                  .uses = count_uses(counted[0].body, names)};
  std::ranges::copy_if(names_in(counted), std::back_inserter(outline.inputs),
                       [](const std::string& text) { return !text.starts_with('#'); });
  for_each_assignment(counted[0].body, [&](const Expr& target) {
    const bool is_whole = target.steps.empty() || target.steps.back().kind != Step::Kind::paren;
    outline.replaces_outputs |= is_whole && live.between_turns.contains(head_of(target));
  });

  std::vector<std::string> parameters = outline.inputs;
  std::vector<std::string> results = outline.outputs;
  parameters.emplace_back("#turns");
  results.emplace_back("#ending");
  outline.function = function_in(home, parameters, results, {assignment("#ending", number(0)), counted[0]});
  return outline;
}

}  // namespace weft::matlab
