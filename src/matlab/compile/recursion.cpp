#include "matlab/compile/recursion.h"

#include <fmt/core.h>

#include <algorithm>

#include "matlab/compile/building.h"
#include "matlab/compile/names.h"
#include "matlab/syntax/liveness.h"

namespace weft::matlab {
namespace {

using namespace building;
using ExprKind = Expr::Kind;
using Kind = Statement::Kind;

struct Unsuitable {};

Expr logic(ExprKind kind, Expr a, Expr b) { return {.kind = kind, .operands = {std::move(a), std::move(b)}}; }

/// A call that no function of the user's can shadow.
Expr builtin(const char* function, std::vector<Expr> args) {
  const Expr handle{.value = std::make_shared<const Value>(Value::handle({.name = function}))};
  return {.kind = ExprKind::index, .operands = {handle}, .steps = {{.arguments = std::move(args)}}};
}

Expr text(const char* characters) {
  return {.value = std::make_shared<const Value>(Value::text(characters))};
}

Statement require(Expr condition, const char* otherwise) {
  return {.expressions = {builtin("assert", {std::move(condition), text(otherwise)})}};
}

Statement require_double(Expr variable, std::uint32_t line) {
  return {.kind = Kind::require_double,
          .line = line,
          .expressions = {std::move(variable)},
          .text = "keeping anything but a real double scalar across a recursive call"};
}

Statement store(Expr target, Expr value) {
  return {.expressions = {{.kind = ExprKind::assign, .operands = {std::move(target), std::move(value)}}}};
}

Statement step_by(const char* variable, double amount) {
  return assignment(variable, operation(BinaryOp::plus, name(variable), number(amount)));
}

void append(Block& block, Block more) { std::ranges::move(more, std::back_inserter(block)); }

std::vector<std::string> parameters_of(const Function& function) {
  std::vector<std::string> parameters(function.parameters.size());
  std::ranges::transform(function.parameters, parameters.begin(), &Parameter::name);
  return parameters;
}

/// Gives each call a statement of its own, `[a, b] = f(...)`, and makes `while` loops of the `for` loops
/// around calls, so that a turn can resume in them.
class Hoister {
 public:
  explicit Hoister(const Function& function) : own_name_(function.name) {}

  Block block(Block statements) {
    Block result;
    for (Statement& statement : statements) {
      if (!names_in(Block{statement}).contains(own_name_)) {
        result.push_back(std::move(statement));
        continue;
      }
      for (Clause& clause : statement.clauses) clause.body = block(std::move(clause.body));
      statement.body = block(std::move(statement.body));
      if (statement.kind == Kind::expression) {
        Expr& expr = statement.expressions[0];
        if (expr.kind != ExprKind::assign && expr.kind != ExprKind::update) throw Unsuitable{};
        Expr& value = expr.operands.back();
        const bool is_alone = is_call(value) && !statement.prints && expr.kind == ExprKind::assign;
        if (is_alone)
          hoist_parts(value, result);
        else
          hoist(value, result);
      } else if (statement.kind == Kind::if_) {
        if (statement.clauses[0].test) hoist(*statement.clauses[0].test, result);
      } else if (statement.kind == Kind::for_) {
        as_while(statement, result);
      } else if (statement.kind != Kind::while_) {
        throw Unsuitable{};
      }
      result.push_back(std::move(statement));
    }
    return result;
  }

 private:
  [[nodiscard]] bool is_call(const Expr& expr) const {
    return head_of(expr) == own_name_ && expr.steps.size() == 1;
  }
  [[nodiscard]] bool has_call(const Expr& expr) const { return mentions_in(expr).contains(own_name_); }

  Expr temporary(Expr value, Block& before) {
    const std::string variable = fmt::format("#{}", ++temporaries_);
    before.push_back(assignment(variable, std::move(value)));
    return name(variable);
  }

  void hoist(Expr& expr, Block& before) {
    if (!has_call(expr)) return;
    hoist_parts(expr, before);
    if (is_call(expr)) expr = temporary(expr, before);
  }

  /// What is evaluated before a call is hoisted too, since it may draw random numbers.
  void hoist_parts(Expr& expr, Block& before) {
    std::vector<Expr*> parts;
    if (expr.kind == ExprKind::binary || expr.kind == ExprKind::unary) {
      if (expr.kind == ExprKind::binary && (expr.binary == BinaryOp::and_ || expr.binary == BinaryOp::or_))
        throw Unsuitable{};
      for (Expr& operand : expr.operands) parts.push_back(&operand);
    } else if (expr.kind == ExprKind::index && expr.steps.size() == 1 && !head_of(expr).empty()) {
      for (Expr& argument : expr.steps[0].arguments) parts.push_back(&argument);
    } else {
      throw Unsuitable{};
    }
    for (auto part = parts.begin(); part != parts.end(); ++part) {
      if (may_be_list(**part) && expr.kind == ExprKind::index) throw Unsuitable{};
      hoist(**part, before);
      const bool precedes_call =
          std::any_of(part + 1, parts.end(), [&](Expr* later) { return has_call(*later); });
      if (precedes_call && (*part)->kind != ExprKind::constant) **part = temporary(**part, before);
    }
  }

  void as_while(Statement& loop, Block& before) {
    const Expr counter = loop.expressions[0];
    const Expr range = loop.expressions[1];
    if (range.kind != ExprKind::range || range.operands.size() != 2) throw Unsuitable{};
    const Expr next = temporary(range.operands[0], before);
    const Expr last = temporary(range.operands[1], before);
    for (const Expr& bound : {next, last}) {
      before.push_back(require_double(bound, loop.line));
      before.push_back(
          require(operation(BinaryOp::eq, builtin("round", {bound}), bound), "a bound is not whole"));
    }
    // What an empty range would leave in the counter is not kept, so reading it fails.
    before.push_back({.kind = Kind::unset, .expressions = {counter}});
    loop.body.insert(loop.body.begin(), {store(counter, next), step_by(next.text.c_str(), 1)});
    loop.kind = Kind::while_;
    loop.expressions = {operation(BinaryOp::le, next, last)};
  }

  std::string own_name_;
  int temporaries_ = 0;
};

/// Writes the body of the loop.
class Resumer {
 public:
  /// `function` has been through the Hoister.
  explicit Resumer(const Function& function)
      : function_(function), liveness_(Liveness::of(function)), changing_(assigned_in(function.body)) {
    for_each_statement(function.body, [&](const Statement& statement, int /*loops*/) {
      if (!is_call(statement)) return;
      const std::vector<Expr>& args = statement.expressions[0].operands.back().steps[0].arguments;
      if (args.size() != function.parameters.size()) throw Unsuitable{};
      for (std::size_t k = 0; k < args.size(); ++k) {
        const std::string& parameter = function.parameters[k].name;
        if (args[k].kind != ExprKind::name || args[k].text != parameter) changing_.insert(parameter);
      }
    });
  }

  Block whole() {
    Block turn{assignment("#stopped", number(0))};
    append(turn, block(function_.body, false));
    turn.push_back(leave(true, false));
    if (names_in(turn).contains(function_.name)) throw Unsuitable{};
    const Expr stack = builtin("zeros", {number(static_cast<double>(width_ * max_stack_depth)), number(1)});
    return {
        assignment("#stack", stack),
        assignment("#top", number(0)),
        assignment("#depth", number(0)),
        assignment("#resume", number(0)),
        {.kind = Kind::while_, .line = function_.line, .expressions = {number(1)}, .body = std::move(turn)}};
  }

 private:
  [[nodiscard]] bool is_call(const Statement& statement) const {
    return statement.kind == Kind::expression && statement.expressions[0].kind == ExprKind::assign &&
           head_of(statement.expressions[0].operands.back()) == function_.name;
  }

  static Expr is_running() { return operation(BinaryOp::eq, name("#resume"), number(0)); }

  /// Whether the turn resumes at one of the calls after number `first`, up to the latest.
  [[nodiscard]] Expr resumes_since(int first) const {
    return logic(ExprKind::and_then, operation(BinaryOp::gt, name("#resume"), number(first)),
                 operation(BinaryOp::le, name("#resume"), number(calls_)));
  }

  /// Ends the turn, from inside a loop of the function's or not.
  static Block stop(bool in_loop) {
    return {assignment("#stopped", number(1)), {.kind = in_loop ? Kind::break_ : Kind::continue_}};
  }

  static Statement leave(bool is_last, bool in_loop) {
    Block outer{assignment("#resume", element("#stack", "#top"))};
    if (!is_last) append(outer, stop(in_loop));
    return branch(operation(BinaryOp::eq, name("#depth"), number(0)), {{.kind = Kind::return_}},
                  std::move(outer));
  }

  Statement call(const Statement& statement, bool in_loop) {
    const Expr& assign = statement.expressions[0];
    const std::span targets = std::span(assign.operands).first(assign.operands.size() - 1);
    if (targets.size() > function_.outputs.size() || std::ranges::any_of(targets, may_be_list))
      throw Unsuitable{};
    const std::vector<Expr>& args = assign.operands.back().steps[0].arguments;
    ++calls_;
    Block enter{require(operation(BinaryOp::lt, name("#depth"), number(max_stack_depth)),
                        "the recursion is too deep")};
    Block resume;
    for (std::size_t k = 0; k < targets.size(); ++k) {
      if (targets[k].kind != ExprKind::ignored)
        resume.push_back(assignment(fmt::format("#result {}", k), name(function_.outputs[k])));
    }

    // A variable that the call assigns as a whole need not be kept.
    NameSet kept;
    for (const std::string& variable : changing_) {
      if (liveness_.at(statement).after.has(liveness_.find(variable).value())) kept.insert(variable);
    }
    for (const Expr& target : targets) {
      if (target.kind == ExprKind::name) kept.erase(target.text);
    }
    for (const Expr& target : targets) {
      for (const std::string& variable : target.kind == ExprKind::name ? Mentions() : mentions_in(target)) {
        if (changing_.contains(variable)) kept.insert(variable);
      }
    }
    width_ = std::max(width_, kept.size() + 1);
    Block pops{step_by("#top", -1), step_by("#depth", -1), assignment("#resume", number(0))};
    for (const std::string& variable : kept) {
      append(enter, {require_double(name(variable), statement.line), step_by("#top", 1),
                     store(element("#stack", "#top"), name(variable))});
      pops.insert(pops.begin() + 3, {assignment(variable, element("#stack", "#top")), step_by("#top", -1)});
    }
    append(enter,
           {step_by("#top", 1), store(element("#stack", "#top"), number(calls_)), step_by("#depth", 1)});

    Block parameters;
    NameSet locals = changing_;
    for (std::size_t k = 0; k < args.size(); ++k) {
      const std::string& parameter = function_.parameters[k].name;
      if (locals.erase(parameter) == 0) continue;
      enter.push_back(assignment(fmt::format("#argument {}", k), args[k]));
      parameters.push_back(assignment(parameter, name(fmt::format("#argument {}", k))));
    }
    append(enter, std::move(parameters));
    for (const std::string& local : locals)
      enter.push_back({.kind = Kind::unset, .expressions = {name(local)}});
    append(enter, stop(in_loop));

    append(resume, std::move(pops));
    for (std::size_t k = 0; k < targets.size(); ++k) {
      if (targets[k].kind != ExprKind::ignored)
        resume.push_back(store(targets[k], name(fmt::format("#result {}", k))));
    }
    return branch(is_running(), std::move(enter), {branch(resumes_since(calls_ - 1), std::move(resume))});
  }

  /// `test` applies when the turn is running, and is skipped when it resumes.
  [[nodiscard]] Expr guarded(const std::optional<Expr>& test, int first) const {
    const Expr running = test ? logic(ExprKind::and_then, is_running(), *test) : is_running();
    return logic(ExprKind::or_else, resumes_since(first), running);
  }

  Block block(const Block& statements, bool in_loop) {
    Block result;
    Block plain;
    const auto flush = [&] {
      if (!plain.empty()) result.push_back(branch(is_running(), std::exchange(plain, {})));
    };
    for (const Statement& statement : statements) {
      const int first = calls_;
      if (is_call(statement)) {
        flush();
        result.push_back(call(statement, in_loop));
        continue;
      }
      const bool has_call = names_in(Block{statement}).contains(function_.name);
      Statement changed = statement.kind == Kind::return_ ? leave(false, in_loop) : statement;
      for (std::size_t k = 0; k < statement.clauses.size(); ++k) {
        const int before = calls_;
        changed.clauses[k].body = block(statement.clauses[k].body, in_loop);
        if (has_call) changed.clauses[k].test = guarded(statement.clauses[k].test, before);
      }
      changed.body = block(statement.body, true);
      if (has_call && statement.kind == Kind::while_)
        changed.expressions = {guarded(statement.expressions[0], first)};
      if (has_call) flush();
      Block& into = has_call ? result : plain;
      into.push_back(std::move(changed));
      if (!statement.body.empty()) into.push_back(branch(name("#stopped"), stop(in_loop)));
    }
    flush();
    return result;
  }

  const Function& function_;
  const Liveness& liveness_;
  /// The variables that may differ from one call to the next.
  NameSet changing_;
  int calls_ = 0;
  /// The most numbers that one call pushes.
  std::size_t width_ = 1;
};

}  // namespace

bool calls_itself(const Function& function) {
  return !function.stock && names_in(function.body).contains(function.name) &&
         Names(function).code_of(function.name).get() == &function;
}

FunctionPtr as_single_turn(const Function& function) {
  const std::vector<std::string> parameters = parameters_of(function);
  Expr call{.kind = ExprKind::index, .line = function.line, .operands = {name(function.name)}, .steps = {{}}};
  for (const std::string& parameter : parameters) call.steps[0].arguments.push_back(name(parameter));
  Expr assign{.kind = ExprKind::assign, .line = function.line, .bracketed = true};
  for (const std::string& output : function.outputs) assign.operands.push_back(name(output));
  assign.operands.push_back(std::move(call));
  return function_in(function, parameters, function.outputs,
                     {{.kind = Kind::for_,
                       .line = function.line,
                       .expressions = {name("#turn"), number(1)},
                       .body = {{.expressions = {std::move(assign)}}, {.kind = Kind::return_}}}});
}

FunctionPtr without_recursion(const Function& function) {
  const auto has_fallback = [](const Parameter& parameter) { return parameter.fallback.has_value(); };
  if (function.outputs.empty() || function.varargin || function.varargout || function.depth > 0 ||
      function.encloses || std::ranges::any_of(function.parameters, has_fallback) ||
      find_mention(function.body, {"nargin", "nargout", "isargout", "exist"}) != nullptr)
    return nullptr;
  const std::vector<std::string> parameters = parameters_of(function);
  try {
    for_each_statement(function.body, [](const Statement& statement, int /*loops*/) {
      if (statement.kind == Kind::unsupported) throw Unsuitable{};
    });
    const FunctionPtr hoisted =
        function_in(function, parameters, function.outputs, Hoister(function).block(function.body));
    return function_in(function, parameters, function.outputs, Resumer(*hoisted).whole());
  } catch (const Unsuitable&) {
    return nullptr;
  }
}

}  // namespace weft::matlab
