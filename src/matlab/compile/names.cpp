#include "matlab/compile/names.h"
#include "matlab/values/known.h"

#include <algorithm>

namespace weft::matlab {

Names::Names(const Function& function) : function_(&function), variables_(assigned_in(function.body)) {
  for (const Parameter& parameter : function.parameters) variables_.insert(parameter.name);
  if (function.varargin) variables_.insert("varargin");
  for_each_statement(function.body, [&](const Statement& statement, int /*loops*/) {
    if (statement.kind != Statement::Kind::unsupported) return;
    for (const Expr& declared : statement.expressions) variables_.insert(declared.text);
  });
}

FunctionPtr Names::code_of(const std::string& name) const {
  return name.empty() || is_variable(name) || !function_->scope ? nullptr
                                                                : function_->scope->resolve(name).code;
}

bool Names::may_run_script(const Statement& statement) const {
  if (statement.kind != Statement::Kind::expression) return false;
  const Expr& expr = statement.expressions[0];
  const std::string name = head_of(expr);
  if (name.empty() || is_variable(name) || (!expr.steps.empty() && !expr.steps[0].arguments.empty()))
    return false;
  const Callee callee = function_->scope->resolve(name);
  return callee.is_script || !callee.exists;
}

bool Names::may_read_by_name(const Expr& expr) const {
  static const NameSet readers{"eval",       "evalc",    "evalin", "exist",    "input",  "inputname",
                               "isvariable", "keyboard", "run",    "str2func", "source", "save",
                               "type",       "which",    "who",    "whos"};
  // A string may name one for feval or cellfun.
  if (expr.kind == Expr::Kind::constant)
    return expr.value->is_char() && readers.contains(known_text(*expr.value).value_or(""));
  return (expr.kind == Expr::Kind::name || expr.kind == Expr::Kind::handle) && readers.contains(expr.text) &&
         !is_variable(expr.text);
}

bool Names::calls(const Expr& expr, std::initializer_list<std::string_view> builtins) const {
  if (expr.kind != Expr::Kind::index || expr.steps.size() != 1 || expr.steps[0].kind != Step::Kind::paren)
    return false;
  const std::string name = head_of(expr);
  return std::ranges::count(builtins, name) > 0 && !is_variable(name) && !code_of(name);
}

const Expr* Names::measured_by(const Expr& expr) const {
  if (!calls(expr, {"size", "numel", "length", "ndims", "rows", "columns", "isempty"})) return nullptr;
  const std::vector<Expr>& arguments = expr.steps[0].arguments;
  return !arguments.empty() && arguments[0].kind == Expr::Kind::name ? arguments.data() : nullptr;
}

const Expr* find_mention(const Block& block, std::initializer_list<std::string_view> names) {
  const Expr* found = nullptr;
  for_each_expr(block, [&](const Expr& expr) {
    if (found == nullptr && expr.kind == Expr::Kind::name && std::ranges::count(names, expr.text) > 0)
      found = &expr;
  });
  return found;
}

}  // namespace weft::matlab
