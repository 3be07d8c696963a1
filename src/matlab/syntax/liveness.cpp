#include "matlab/syntax/liveness.h"

#include <algorithm>
#include <mutex>
#include <ranges>
#include <set>
#include <span>
#include <utility>

#include "matlab/syntax/stack.h"

namespace weft::matlab {
namespace {

const char* lasting(const std::string& text) {
  static std::mutex mutex;
  static auto* const texts = new std::set<std::string>;
  const std::scoped_lock lock(mutex);
  return texts->insert(text).first->c_str();
}

}  // namespace

const Liveness& Liveness::of(const Function& function) {
  if (!function.liveness) function.liveness = std::make_shared<const Liveness>(function);
  return *function.liveness;
}

Liveness::Liveness(const Function& function)
    : file_(lasting(!function.file.empty()  ? function.file
                    : function.name.empty() ? "@<anonymous>"
                                            : function.name)) {
  for (const Parameter& parameter : function.parameters) {
    numbers_.emplace(parameter.name, names_.size());
    names_.push_back(parameter.name);
  }
  reads_.resize(names_.size());
  if (function.varargin) number_of("varargin");
  for (const std::string& output : function.outputs) results_.add(number_of(output));
  if (function.varargout) results_.add(number_of("varargout"));
  entry_ = before(function.body, results_, {});
  for (const Parameter& parameter : function.parameters) {
    if (parameter.fallback) read(*parameter.fallback, entry_);
  }
}

std::optional<std::size_t> Liveness::find(std::string_view name) const {
  const auto found = numbers_.find(name);
  if (found == numbers_.end()) return {};
  return found->second;
}

std::size_t Liveness::number_of(const std::string& name) {
  if (const auto number = find(name)) return *number;
  numbers_.emplace(name, names_.size());
  names_.push_back(name);
  reads_.push_back(0);
  return names_.size() - 1;
}

void Liveness::read(const Expr& expr, Names& live) {
  if (is_stack_low()) return run_on_new_stack([&] { read(expr, live); });
  if (expr.kind == Expr::Kind::name) {
    const std::size_t number = number_of(expr.text);
    live.add(number);
    reads_[number] += counting_ ? 1 : 0;
    // `exist` may read any variable, since a string names it.
    if (expr.text == "exist") live = Names::all();
  }
  if (expr.function) {
    const std::vector<std::string>& inner = of(*expr.function).names();
    for (const std::string& name : inner | std::views::drop(expr.function->parameters.size())) {
      read({.kind = Expr::Kind::name, .text = name}, live);
    }
  }
  for (const Expr& operand : expr.operands) read(operand, live);
  for (const Step& step : expr.steps) {
    for (const Expr& argument : step.arguments) read(argument, live);
  }
}

void Liveness::write(const Expr& target, Names& live) {
  target.kind == Expr::Kind::name ? live.remove(number_of(target.text)) : read(target, live);
}

Liveness::Names Liveness::before(const Block& block, Names live, const Targets& targets) {
  if (is_stack_low()) return on_new_stack([&] { return before(block, live, targets); });
  for (const Statement& statement : block | std::views::reverse) live = before(statement, live, targets);
  return live;
}

Liveness::Names Liveness::before(const Statement& statement, const Names& after, const Targets& targets) {
  Names live = after;
  switch (statement.kind) {
    case Statement::Kind::expression: {
      const Expr& expr = statement.expressions.front();
      if (expr.kind != Expr::Kind::assign) break;
      statements_[&statement].after = after;
      for (const Expr& target : std::span(expr.operands).first(expr.operands.size() - 1)) write(target, live);
      read(expr.operands.back(), live);
      return live;
    }
    case Statement::Kind::if_:
    case Statement::Kind::switch_:
      statements_[&statement].after = after;
      for (const Clause& clause : statement.clauses | std::views::reverse) {
        if (!clause.test) live = {};
        live |= before(clause.body, after, targets);
        if (clause.test) read(*clause.test, live);
      }
      break;
    case Statement::Kind::for_:
    case Statement::Kind::while_:
    case Statement::Kind::do_until: return before_loop(statement, after);
    case Statement::Kind::break_: return targets.broken;
    case Statement::Kind::continue_: return targets.continued;
    case Statement::Kind::return_: return results_;
    case Statement::Kind::unset: write(statement.expressions.front(), live); return live;
    case Statement::Kind::require_double: break;
    case Statement::Kind::unsupported:
      // A kernel follows only the path on which nothing fails.
      if (statement.text == "try") return before(statement.clauses.front().body, after, targets);
      break;
  }
  for (const Expr& expr : statement.expressions) read(expr, live);
  return live;
}

Liveness::Names Liveness::before_loop(const Statement& loop, const Names& after) {
  const bool is_for = loop.kind == Statement::Kind::for_;
  Names continued;
  const auto iterate = [&](Names head, const Names& broken) {
    if (!is_for) read(loop.expressions.front(), head);
    continued = head;
    Names entering = before(loop.body, continued, {broken, continued});
    if (is_for) write(loop.expressions.front(), entering);
    return head |= entering;
  };
  // A first pass finds what an iteration reads. It is kept, or nested loops would take exponential time.
  if (!loop_inputs_.contains(&loop)) {
    const Names inputs = iterate({}, {});
    loop_inputs_.emplace(&loop, inputs);
  }
  // A second pass gives the statements inside their live sets.
  Names head = after;
  head |= loop_inputs_.at(&loop);
  const bool was_counting = std::exchange(counting_, false);
  head = iterate(head, after);
  counting_ = was_counting;
  statements_[&loop] = {after, head, continued};
  if (!is_for) return head;
  write(loop.expressions.front(), head);
  read(loop.expressions.back(), head);
  return head;
}

}  // namespace weft::matlab
