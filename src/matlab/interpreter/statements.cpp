#include "matlab/interpreter/statements.h"

#include <algorithm>

#include "array/limits.h"
#include "matlab/interpreter/assignments.h"
#include "matlab/interpreter/expressions.h"
#include "matlab/operators/colon.h"
#include "matlab/operators/indexing.h"
#include "matlab/operators/operators.h"
#include "matlab/syntax/stack.h"
#include "matlab/values/checks.h"
#include "matlab/values/known.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {
namespace {

/// Whether a case of a switch applies.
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

/// A for loop's variable in the iteration at a position.
Value column_of(const Value& source, const Extent& position) {
  if (source.is_array()) {
    if (const auto& range = source.numeric().range) return element_of(*range, position.array());
  }
  const Value number =
      position.is_known() ? Value::number(position + Extent::fixed(1)) : exact(Op::add, position.array(), 1);
  return index(source, Values{Value::colon(), number});
}

}  // namespace

Flow Statements::execute(const Block& block) {
  if (is_stack_low()) return on_new_stack([&] { return execute(block); });
  for (const Statement& statement : block) {
    if (const Flow flow = execute(statement); flow != Flow::next) return flow;
  }
  return Flow::next;
}

Flow Statements::execute(const Statement& statement) {
  context_.locate(statement.line);
  detail::check_progress();
  if (Supervisor* supervisor = context_.supervisor()) supervisor->before_statement();
  switch (statement.kind) {
    case Statement::Kind::expression: {
      const Values values = expressions_.values_of(statement.expressions.front(), 0);
      if (statement.prints && std::ranges::any_of(values, &Value::is_defined)) {
        context_.locate(statement.line);
        unsupported("printing a value", "end the statement with a semicolon");
      }
      return Flow::next;
    }
    case Statement::Kind::if_:
      return clauses(statement, 0, [&](const Expr& test) { return expressions_.condition(test); });
    case Statement::Kind::switch_: {
      const Value subject = expressions_.value_of(statement.expressions.front());
      const auto compare = [](std::span<const Value> x) { return Values{matches(x[0], x[1])}; };
      return clauses(statement, 0, [&](const Expr& label) {
        return operand(
            dispatcher_.by_cases(Values{subject, expressions_.value_of(label)}, compare, Depth::contents)
                .front());
      });
    }
    case Statement::Kind::for_: return for_loop(statement);
    case Statement::Kind::while_:
    case Statement::Kind::do_until: return conditional_loop(statement);
    case Statement::Kind::break_: return jumps_.jump(Flow::broke);
    case Statement::Kind::continue_: return jumps_.jump(Flow::continued);
    case Statement::Kind::return_: return jumps_.jump(Flow::returned);
    case Statement::Kind::unset:
      frames_.assign(frames_.slot_of(statement.expressions.front().text), {});
      return Flow::next;
    case Statement::Kind::require_double: {
      const Value value = expressions_.value_of(statement.expressions.front());
      if (value.is_array() && value.is_scalar() && value.type() == f64) return Flow::next;
      break;
    }
    case Statement::Kind::unsupported: break;
  }
  if (statement.kind == Statement::Kind::require_double) unsupported(statement.text, "");
  if (context_.supervisor() != nullptr) {
    // Any error ends the supervised run, so the host is the one to catch it.
    if (statement.text == "try") return execute(statement.clauses.front().body);
    if (statement.text == "global" && declare_globals(statement)) return Flow::next;
  }
  unsupported(fmt::format("'{}'", statement.text), remedy_for(statement.text));
}

bool Statements::declare_globals(const Statement& statement) {
  const auto is_this = [&](const Statement& other) { return &other == &statement; };
  if (std::ranges::none_of(frames_.current().function->body, is_this)) return false;
  for (const Expr& declared : statement.expressions) {
    const std::optional<Slot> slot = frames_.global_slot(declared.text);
    if (!slot) context_.supervisor()->lacks_global(declared.text);
    const Value& local = frames_[frames_.slot_of(declared.text)];
    if (local.is_defined() || local.maybe_unset() != nullptr) return false;
    frames_.redirect(declared.text, *slot);
  }
  return true;
}

Flow Statements::clauses(const Statement& statement, std::size_t first,
                         const std::function<Array(const Expr&)>& test) {
  for (std::size_t k = first; k < statement.clauses.size(); ++k) {
    const Clause& clause = statement.clauses[k];
    if (!clause.test) return execute(clause.body);
    const Array holds = test(*clause.test);
    const std::optional<bool> known = branches_.known_truth(holds);
    if (known == true) return execute(clause.body);
    if (known == false) continue;
    return branches_.branch(
        context_.key(&clause, Question::clause), holds,
        frames_.live_slots(frames_.current().liveness->at(statement).after),
        [&] { return execute(clause.body); }, [&] { return clauses(statement, k + 1, test); });
  }
  return Flow::next;
}

Flow Statements::loop_body(const Statement& statement) {
  return jumps_.catch_continue(statement, [&] { return execute(statement.body); });
}

Flow Statements::for_loop(const Statement& statement) {
  const Expr& over = statement.expressions.back();
  Values parts;
  for (const Expr& part : over.kind == Expr::Kind::range ? std::span(over.operands) : std::span(&over, 1))
    parts.push_back(expressions_.value_of(part));
  return for_loop(statement, parts);
}

Flow Statements::for_loop(const Statement& statement, const Values& parts) {
  const Expr& variable = statement.expressions.front();
  context_.locate(statement.expressions.back());
  if (const std::optional<CaseSplit> split = split_cases(parts)) {
    const auto side = [&](std::uint64_t which, const Values& half) {
      return [&, which] {
        const Context::Guard inner = context_.enter(~which);
        return for_loop(statement, half);
      };
    };
    return branches_.branch(context_.key(&statement, Question::loop_range_case), split->condition,
                            frames_.live_slots(frames_.current().liveness->at(statement).after),
                            side(0, split->first), side(1, split->second));
  }
  Value source = parts.size() == 1
                     ? parts[0]
                     : endless_colon(parts[0], parts.size() == 3 ? parts[1] : Value::number(1), parts.back());

  const Extent columns = end_of(source, 1, 2);
  const Extent count = choose(equals(source.shape()[0], 0), Extent::fixed(0), columns);
  const auto set_variable = [&](const Value& value) { assignments_.assign(variable, value); };

  // A loop with no iterations sets its variable to the empty array that it ran over. That only matters if the
  // variable is read after the loop.
  const auto number =
      variable.kind == Expr::Kind::name ? frames_.current().liveness->find(variable.text) : std::nullopt;
  const bool outlives = !number || frames_.current().liveness->at(statement).after.has(*number) ||
                        frames_.current().function->encloses;
  if (count.is(0) || (outlives && !assume(exact(Op::lt, Extent::fixed(0), count)))) {
    set_variable(count.is(0) ? source
                             : Value(reshaped(index(source, Values{Value::empty()}),
                                              {source.exact_shape()[0], Extent::fixed(0)})));
    if (count.is(0)) return Flow::next;
  } else if (outlives) {
    set_variable(column_of(source, Extent::fixed(0)));
  }
  source = ready_for_reuse(source);
  return loops_.run({&statement, count, [&](const Extent& position) {
                       context_.locate(statement.expressions.back());
                       if (Supervisor* supervisor = context_.supervisor())
                         supervisor->before_turn(statement, position, count);
                       set_variable(column_of(source, position));
                       return loop_body(statement);
                     }});
}

Flow Statements::conditional_loop(const Statement& statement) {
  const bool is_while = statement.kind == Statement::Kind::while_;
  const auto leave_unless = [&](bool wanted) {
    const Array holds = expressions_.condition(statement.expressions.front());
    return loops_.break_if(wanted ? negation(holds) : holds);
  };
  return loops_.run({&statement, std::nullopt, [&](const Extent&) {
                       Flow flow = is_while ? leave_unless(true) : Flow::next;
                       if (flow == Flow::next) flow = loop_body(statement);
                       return flow == Flow::next && !is_while ? leave_unless(false) : flow;
                     }});
}

}  // namespace weft::matlab
