#include <algorithm>

#include "array/limits.h"
#include "matlab/interpreter/interpreter.h"
#include "matlab/operators/arguments.h"
#include "matlab/syntax/stack.h"
#include "matlab/values/checks.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {
namespace {

Array matches(const Value& subject, const Value& label) {
  if (label.is_cell()) {
    NodePtr any = fixed_truth(false).node();
    for (const Value& item : label.container().items) any = either(Array(any), matches(subject, item)).node();
    return Array(any);
  }
  const Extents a = subject.exact_shape();
  const Extents b = label.exact_shape();
  NodePtr sized = fixed_truth(true).node();
  for (std::size_t axis = 0; axis < std::max(a.size(), b.size()); ++axis) {
    sized = both(Array(sized), equals(extent_of(a, axis), extent_of(b, axis))).node();
  }
  if (literal_truth(Array(sized)) == false || subject.is_empty() || label.is_empty()) return Array(sized);
  if (subject.is_char() && label.is_char() && is_known(subject) && is_known(label)) {
    return fixed_truth(known_text(subject) == known_text(label));
  }
  const Extents shared{choose(Array(sized), label.count(), Extent::fixed(0)), Extent::fixed(1)};
  const Value equal = binary(BinaryOp::eq, reshaped(subject, shared), reshaped(label, shared));
  return both(Array(sized), either(equals(shared[0], 0), truth(equal)));
}

std::string_view remedy_for(std::string_view construct) {
  if (construct.starts_with("global") || construct.starts_with("persistent")) {
    return "pass the value as an argument, or capture it in an anonymous function";
  }
  if (construct.starts_with("try")) return "test for the failure with if, or put the try around arrayfun";
  return "move it outside the function that arrayfun calls";
}

}  // namespace

Flow Interpreter::execute(const Block& block) {
  if (is_stack_low()) return on_new_stack([&] { return execute(block); });
  for (const Statement& statement : block) {
    if (const Flow flow = execute(statement); flow != Flow::next) return flow;
  }
  return Flow::next;
}

Flow Interpreter::execute(const Statement& statement) {
  locate(statement.line);
  detail::check_progress();
  switch (statement.kind) {
    case Statement::Kind::expression: {
      const Values values = values_of(statement.expressions.front(), 0);
      if (statement.prints && std::ranges::any_of(values, &Value::is_defined)) {
        locate(statement.line);
        unsupported("printing a value", "end the statement with a semicolon");
      }
      return Flow::next;
    }
    case Statement::Kind::if_:
      return clauses(statement, 0, [&](const Expr& test) { return condition(test); });
    case Statement::Kind::switch_: {
      const Value subject = value_of(statement.expressions.front());
      const auto compare = [](std::span<const Value> x) { return Values{matches(x[0], x[1])}; };
      return clauses(statement, 0, [&](const Expr& label) {
        return operand(by_cases(Values{subject, value_of(label)}, compare, Depth::contents).front());
      });
    }
    case Statement::Kind::for_: return for_loop(statement);
    case Statement::Kind::while_:
    case Statement::Kind::do_until: return conditional_loop(statement);
    case Statement::Kind::break_: return jump(exits_.breaking, Flow::broke);
    case Statement::Kind::continue_: return jump(exits_.continuing, Flow::continued);
    case Statement::Kind::return_: return jump(exits_.returning, Flow::returned);
    case Statement::Kind::unsupported: break;
  }
  unsupported(fmt::format("'{}'", statement.text), remedy_for(statement.text));
}

Flow Interpreter::clauses(const Statement& statement, std::size_t first,
                          const std::function<Array(const Expr&)>& test) {
  for (std::size_t k = first; k < statement.clauses.size(); ++k) {
    const Clause& clause = statement.clauses[k];
    if (!clause.test) return execute(clause.body);
    const Array holds = test(*clause.test);
    const std::optional<bool> known = known_truth(holds);
    if (known == true) return execute(clause.body);
    if (known == false) continue;
    return branch(
        &clause.body, holds, live_slots(&frame_->analysis->at(statement).after),
        [&] { return execute(clause.body); }, [&] { return clauses(statement, k + 1, test); });
  }
  return Flow::next;
}

}  // namespace weft::matlab
