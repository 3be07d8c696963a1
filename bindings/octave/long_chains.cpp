#include "long_chains.h"

#include <algorithm>
#include <utility>

#include "matlab/values/value.h"

namespace weft::binding {
namespace {

using matlab::Block;
using matlab::Expr;
using matlab::Statement;

/// Chains stay whole as long as every device can nest them.
constexpr std::size_t max_whole = 200;
constexpr std::size_t group_size = 50;

Statement assignment(const Expr& variable, Expr value) {
  Statement statement{.line = variable.line};
  statement.expressions.push_back(
      {.kind = Expr::Kind::assign, .line = variable.line, .operands = {variable}});
  statement.expressions.back().operands.push_back(std::move(value));
  return statement;
}

}  // namespace

void append_in_groups(Block& block, Statement statement) {
  std::vector<matlab::Clause>& clauses = statement.clauses;
  if (clauses.size() <= max_whole) return block.push_back(std::move(statement));

  // No name of the user's has a space. A chain inside a clause can share these: it ends with `more` false.
  const std::uint32_t line = statement.line;
  const Expr more{.kind = Expr::Kind::name, .line = line, .text = "more clauses"};
  const Expr subject{.kind = Expr::Kind::name, .line = line, .text = "switch subject"};
  const auto set_more = [&](bool value) {
    return assignment(
        more, {.line = line, .value = std::make_shared<const matlab::Value>(matlab::Value::logical(value))});
  };
  const bool is_switch = statement.kind == Statement::Kind::switch_;
  if (is_switch) block.push_back(assignment(subject, std::move(statement.expressions.front())));

  // A switch may have its `otherwise` anywhere.
  std::ranges::stable_partition(clauses,
                                [](const matlab::Clause& clause) { return clause.test.has_value(); });
  for (std::size_t first = 0; first < clauses.size(); first += group_size) {
    const std::size_t last = std::min(first + group_size, clauses.size());
    Statement group{.kind = statement.kind, .line = line};
    if (is_switch) group.expressions = {subject};
    for (std::size_t k = first; k < last; ++k) group.clauses.push_back(std::move(clauses[k]));
    if (last < clauses.size()) group.clauses.push_back({.body = {set_more(true)}});
    if (first > 0) block.push_back({.kind = Statement::Kind::if_, .line = line, .clauses = {{more, {}}}});
    Block& home = first > 0 ? block.back().clauses.front().body : block;
    home.push_back(set_more(false));
    home.push_back(std::move(group));
  }
}

}  // namespace weft::binding
