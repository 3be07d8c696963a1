#include <algorithm>

#include "matlab/interpreter/interpreter.h"
#include "matlab/operators/arguments.h"
#include "matlab/operators/brackets.h"
#include "matlab/operators/indexing.h"
#include "matlab/syntax/stack.h"
#include "matlab/values/checks.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {
namespace {

/// Whether joining parts two at a time gives what joining them at once does: no element is converted twice.
bool converts_once(const Values& parts) {
  std::set<std::string> narrow;
  for (const Value& part : parts) {
    for (const Case& each : cases_of(part)) {
      if (!each.value.is_array()) return false;
      if (each.value.type() != boolean && part_type(each.value.type()) != f64)
        narrow.insert(each.value.class_name());
    }
  }
  return narrow.size() <= 1;
}

bool has_assignment(const Expr& expr) {
  if (is_stack_low()) return on_new_stack([&] { return has_assignment(expr); });
  const auto in_step = [](const Step& step) { return std::ranges::any_of(step.arguments, has_assignment); };
  return expr.kind == Expr::Kind::assign || expr.kind == Expr::Kind::update ||
         std::ranges::any_of(expr.operands, has_assignment) || std::ranges::any_of(expr.steps, in_step);
}

Value cell_row(const Values& items) {
  return items.empty() ? Value::cell({0, 0}, {}) : Value::cell({1, std::ssize(items)}, items);
}

}  // namespace

void Interpreter::locate(std::uint32_t line) const {
  if (frame_->function->stock) {
    detail::Operation::move_to(frame_->call_site);
  } else if (line != 0) {
    detail::Operation::move_to({frame_->analysis->file(), line});
  }
}

void Interpreter::locate(const Expr& expr) const {
  locate(expr.line);
  if (Session* session = Session::current()) session->expression = &expr;
}

Value Interpreter::value_of(const Expr& expr) {
  if (is_stack_low()) return on_new_stack([&] { return value_of(expr); });
  const std::vector<Expr>& operands = expr.operands;
  switch (expr.kind) {
    case Expr::Kind::constant:
    case Expr::Kind::null: return expr.value;
    case Expr::Kind::name:
      if (const Value& value = slots_[slot_of(expr.text)]; value.is_defined()) return value;
      [[fallthrough]];
    case Expr::Kind::index: {
      const Values values = reference(expr, 1, 0);
      if (!values.empty() && values.front().is_defined()) return values.front();
      locate(expr);
      raise("Octave:undefined-function", "indexing produces no results, or a function gave no value");
    }
    case Expr::Kind::end:
      locate(expr);
      if (end_.array == nullptr) raise("", "'end': nonconformant arguments");
      return by_case(size_model((*end_.array)()),
                     [&](const Value& a) { return Value::number(end_of(a, end_.position, end_.count)); });
    case Expr::Kind::unary: {
      const Value a = value_of(operands.front());
      locate(expr);
      return by_case(a, [&](const Value& x) { return unary(expr.unary, x); });
    }
    case Expr::Kind::binary: {
      const Value a = value_of(operands.front());
      const Value b = value_of(operands.back());
      locate(expr);
      return operated(expr.binary, a, b);
    }
    case Expr::Kind::and_then:
    case Expr::Kind::or_else: {
      const auto test = [&](const Expr& side) {
        const Value value = value_of(side);
        locate(expr);
        return truth_of(value);
      };
      return short_circuit(expr, test(operands.front()), expr.kind == Expr::Kind::and_then,
                           [&] { return test(operands.back()); });
    }
    case Expr::Kind::range: {
      Values bounds;
      for (const Expr& operand : operands) bounds.push_back(value_of(operand));
      locate(expr);
      const auto range = [](std::span<const Value> x) {
        return Values{x.size() == 2 ? colon(x[0], x[1]) : colon(x[0], x[1], x[2])};
      };
      return by_cases(bounds, range).front();
    }
    case Expr::Kind::matrix:
    case Expr::Kind::cell: return brackets(expr);
    case Expr::Kind::handle:
    case Expr::Kind::lambda: return make_handle(expr);
    case Expr::Kind::assign: return assignment(expr);
    case Expr::Kind::update: return update(expr);
    case Expr::Kind::ignored:
    case Expr::Kind::row: raise("", "invalid use of ~ in an expression");
    case Expr::Kind::unsupported: break;
  }
  locate(expr);
  unsupported(expr.text, "move it outside the function that arrayfun calls");
}

Values Interpreter::values_of(const Expr& expr, int nargout, std::uint64_t ignored) {
  const bool is_reference = expr.kind == Expr::Kind::name || expr.kind == Expr::Kind::index;
  return is_reference ? reference(expr, nargout, ignored) : Values{value_of(expr)};
}

Values Interpreter::arguments(std::span<const Expr> exprs, const std::function<Value()>* indexed) {
  if (is_stack_low()) return on_new_stack([&] { return arguments(exprs, indexed); });
  Values values;
  values.reserve(exprs.size());
  for (std::size_t k = 0; k < exprs.size(); ++k) {
    const Scoped end(end_, indexed != nullptr ? End{indexed, k, exprs.size()} : end_);
    if (exprs[k].kind == Expr::Kind::index) {
      std::ranges::copy_if(reference(exprs[k], 1, 0), std::back_inserter(values), &Value::is_defined);
    } else {
      values.push_back(value_of(exprs[k]));
    }
  }
  return values;
}

Value Interpreter::operated(BinaryOp op, const Value& a, const Value& b) {
  if (a.variant() == nullptr && b.variant() == nullptr) return binary(op, a, b);
  const Values operands{presumed_filled(beside(a, b), 0), presumed_filled(beside(b, a), 1)};
  return by_cases(operands, [op](std::span<const Value> x) { return Values{binary(op, x[0], x[1])}; })
      .front();
}

Array Interpreter::truth_of(const Value& a) {
  if (a.variant() == nullptr) return truth(a);
  return operand(by_case(a, [](const Value& x) { return truth(x); }));
}

Value Interpreter::concatenated(const Values& parts, std::size_t axis) {
  constexpr double few = 8;
  if (parts.size() > 2 && combinations(parts) > few && converts_once(parts)) {
    Value result = parts.front();
    for (const Value& next : std::span(parts).subspan(1)) result = concatenated({result, next}, axis);
    return result;
  }
  return by_cases(parts, [axis](std::span<const Value> x) { return Values{concatenate(x, axis)}; }).front();
}

Value Interpreter::brackets(const Expr& expr) {
  std::vector<Values> rows;
  Values parts;
  for (const Expr& row : expr.operands) {
    const Values items = arguments(row.operands);
    rows.push_back(expr.kind == Expr::Kind::cell ? Values{cell_row(items)} : items);
    parts.insert(parts.end(), rows.back().begin(), rows.back().end());
  }
  locate(expr);
  if (expr.kind == Expr::Kind::cell && rows.empty()) return cell_row({});
  if (rows.size() > 1 && parts.size() > rows.size() && needs_common_class(parts)) {
    return by_cases(parts, [&](std::span<const Value> x) { return Values{concatenate_rows(x, rows)}; })
        .front();
  }
  Values joined;
  for (const Values& row : rows) joined.push_back(concatenated(row, 1));
  return concatenated(joined, 0);
}

Array Interpreter::condition(const Expr& expr) {
  const auto truth_here = [&](const Value& value) {
    locate(expr);
    return truth_of(value);
  };
  const auto is_logic = [](const Expr& e) {
    return e.kind == Expr::Kind::binary && (e.binary == BinaryOp::and_ || e.binary == BinaryOp::or_);
  };
  // In a condition, | and & short-circuit too if their left side is a scalar.
  const std::function<Value(const Expr&)> lazily = [&](const Expr& e) -> Value {
    if (!is_logic(e)) return value_of(e);
    if (is_stack_low()) return on_new_stack([&] { return lazily(e); });
    const Value left = lazily(e.operands.front());
    if (is_scalar_throughout(left)) {
      return short_circuit(e, truth_here(left), e.binary == BinaryOp::and_,
                           [&] { return truth_here(lazily(e.operands.back())); });
    }
    const Value right = lazily(e.operands.back());
    locate(e);
    return operated(e.binary, left, right);
  };
  return truth_here(lazily(expr));
}

Array Interpreter::short_circuit(const Expr& expr, const Array& left, bool is_and,
                                 const std::function<Array()>& right) {
  if (const auto known = known_truth(left)) return *known == is_and ? right() : left;
  // Evaluating both sides beats a branch, where that is safe.
  if (!layouts_.contains({&expr, context_}) && !has_assignment(expr.operands.back()) &&
      is_speculable([&] { (void)right(); })) {
    return is_and ? both(left, right()) : either(left, right());
  }
  const auto evaluated = [&] { return Values{right()}; };
  const auto skipped = [&] { return Values{Value::logical(!is_and)}; };
  return operand(select_values(&expr, is_and ? left : negation(left), evaluated, skipped).front());
}

}  // namespace weft::matlab
