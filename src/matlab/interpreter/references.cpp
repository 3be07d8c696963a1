// Names, with their chains of subscripts, fields and calls.
#include <algorithm>

#include "array/trace.h"
#include "matlab/interpreter/interpreter.h"
#include "matlab/operators/arguments.h"
#include "matlab/operators/indexing.h"
#include "matlab/operators/subscripts.h"
#include "matlab/values/checks.h"
#include "matlab/values/containers.h"
#include "matlab/values/difference.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {
namespace {

[[noreturn]] void cannot_index(const Value& base, char how) {
  const std::string what = base.is_array()                        ? (base.is_scalar() ? "scalar" : "matrix")
                           : base.is_handle()                     ? "function handle"
                           : base.is_struct() && base.is_scalar() ? "scalar struct"
                                                                  : base.class_name();
  raise("", "{} cannot be indexed with {}", what, how);
}

}  // namespace

std::size_t Interpreter::slot_of(const std::string& name) const {
  const auto number = frame_->analysis->find(name);
  if (!number) internal_error("a name escaped the analysis");
  return frame_->slots[*number];
}

Value Interpreter::variable(std::string_view name) const {
  const auto number = frame_ != nullptr ? frame_->analysis->find(name) : std::nullopt;
  return number ? slots_[frame_->slots[*number]] : Value();
}

Interpreter::Access Interpreter::evaluate(const Step& step, const std::function<Value()>* indexed) {
  if (step.kind != Step::Kind::field) return {step.kind, arguments(step.arguments, indexed), {}, &step};
  if (step.arguments.empty()) return {step.kind, {}, step.field};
  return Access{.kind = step.kind, .step = &step}.with(Values{value_of(step.arguments.front())});
}

Interpreter::Access Interpreter::Access::with(std::span<const Value> others) const {
  if (kind != Step::Kind::field || others.empty() || others.front().variant() != nullptr)
    return {kind, {others.begin(), others.end()}, field, step};
  return {kind, {}, required_text(others.front(), "the name of a field"), step};
}

Values Interpreter::apply(const Value& base, const Access& access, std::string_view name) {
  if (access.kind == Step::Kind::paren) return {index(base, access.subscripts, name)};
  if (access.kind == Step::Kind::brace) {
    if (!base.is_cell()) cannot_index(base, '{');
    return index(base, access.subscripts, name).container().items;
  }
  if (!base.is_struct()) cannot_index(base, '.');
  Values values = field_values(base.container(), access.field).container().items;
  for (Value& value : values) {
    value = definite(value, [&] {
      return Error("Octave:invalid-indexing", fmt::format("structure has no member '{}'", access.field));
    });
  }
  return values;
}

std::optional<Extent> Interpreter::traced_position(const Value& container, const Access& access,
                                                   std::string_view name, bool writing) const {
  const Values& subscripts = access.subscripts;
  const auto is_single = [&](const Value& x) {
    return x.is_array() && x.is_scalar() && x.type() != boolean && !is_colon(x);
  };
  if (!in_kernel() || access.kind == Step::Kind::field ||
      (access.kind == Step::Kind::brace && !container.is_cell()) ||
      !(container.is_cell() || container.is_struct()) ||
      std::ranges::all_of(subscripts, [](const Value& x) { return is_colon(x) || is_known(x); })) {
    return {};
  }
  const Extents seen = folded(container.shape(), subscripts.size());
  for (std::size_t axis = 0; axis < subscripts.size(); ++axis) {
    if (!is_single(subscripts[axis]) && !(is_colon(subscripts[axis]) && seen[axis].is(1))) return {};
  }
  Extent position = Extent::fixed(0);
  NodePtr inside = fixed_truth(true).node();
  for (std::size_t axis = subscripts.size(); axis-- > 0;) {
    const Selection selection = select(subscripts[axis], seen[axis],
                                       {name, container.shape(), axis, subscripts.size(),
                                        writing ? Place::Use::writing : Place::Use::reading});
    if (writing) inside = both(Array(inside), exact(Op::lt, selection.pick.first, seen[axis])).node();
    position = position.is(0) ? selection.pick.first : position * seen[axis] + selection.pick.first;
  }
  // Only a loop that is written out can make a container grow.
  if (writing) unroll_for(position);
  check(container.is_empty() && writing ? fixed_truth(false) : Array(inside), unsupported_id,
        "a cell array or struct array whose size depends on the data cannot run in a kernel; give it its "
        "full size first");
  if (container.is_empty()) throw Unreachable{};
  return position;
}

Values Interpreter::candidates(const Value& container, const Access& access) {
  if (access.kind == Step::Kind::brace) return container.container().items;
  Values elements(static_cast<std::size_t>(container.count().known()));
  for (std::size_t k = 0; k < elements.size(); ++k) elements[k] = element_at(container.container(), k);
  return elements;
}

Values Interpreter::with_item(const void* key, const Values& items, const Extent& position,
                              const std::function<Values(const Value&)>& use) {
  if (position.is_known()) return use(items[static_cast<std::size_t>(position.known())]);
  if (const std::optional<Value> item = look_up(items, position)) return use(*item);
  unroll_for(position);
  if (const std::optional<Value> item = look_up_by_class(items, position)) return use(*item);
  return select_among(key, position, 0, items.size(), [&](std::size_t k) { return use(items[k]); });
}

void Interpreter::unroll_for(const Extent& position) const {
  if (position.is_known()) return;
  for (const ir::Value counter : counters_) {
    if (computed_from(detail::Trace::current()->kernel, position.value(), counter)) throw Unroll{counter};
  }
}

Values Interpreter::follow(const Expr& expr, Values values, std::span<const Step> steps,
                           std::string_view name, int nargout, std::uint64_t ignored) {
  if (steps.empty()) return values;
  if (values.size() != 1) {
    locate(expr);
    raise("", "{}", values.empty() ? "indexing produces no results" : "a cs-list cannot be further indexed");
  }
  Value base = values.front();
  const std::function<Value()> indexed = [&] { return base; };
  const bool is_call = std::ranges::all_of(cases_of(base), &Value::is_handle, &Case::value);
  const Access access = evaluate(steps.front(), is_call ? nullptr : &indexed);
  locate(expr);
  return follow_from(expr, base, access, steps.subspan(1), name, nargout, ignored);
}

Values Interpreter::follow_from(const Expr& expr, const Value& base, const Access& access,
                                std::span<const Step> rest, std::string_view name, int nargout,
                                std::uint64_t ignored) {
  base.require_usable();
  if (base.variant() != nullptr) {
    return by_cases({&base, 1}, [&](std::span<const Value> x) {
      return follow_from(expr, x[0], access, rest, name, nargout, ignored);
    });
  }
  const auto then = [&](Values values) {
    return follow(expr, std::move(values), rest, {}, nargout, ignored);
  };
  if (base.is_handle() && access.kind == Step::Kind::paren)
    return rest.empty() ? call(base, access.subscripts, nargout, ignored)
                        : then(call(base, access.subscripts, 1));
  if (combinations(access.subscripts) > 1) {
    return by_cases(access.subscripts, [&](std::span<const Value> x) {
      return follow_from(expr, base, access.with(x), rest, name, nargout, ignored);
    });
  }
  if (!access.subscripts.empty()) require_elementwise(base, "a subscript");
  const std::optional<Extent> position = traced_position(base, access, name);
  if (!position) return then(apply(base, access, name));
  // For s(k).x only that field matters.
  const bool one_field = base.is_struct() && !rest.empty() && !rest.front().field.empty();
  const Values items =
      one_field ? apply(base, evaluate(rest.front(), nullptr), {}) : candidates(base, access);
  if (one_field) rest = rest.subspan(1);
  return with_item(access.step, items, *position, [&](const Value& item) { return then({item}); });
}

Values Interpreter::error_arguments(const std::vector<Expr>& exprs) {
  try {
    return arguments(exprs);
  } catch (const Error& error) {
    if (error.identifier() != unsupported_id) throw;
  }
  // A guard is no reason to refuse a function, so its message is the literal text that it would contain.
  std::string text;
  const std::function<void(const Expr&)> collect_text = [&](const Expr& expr) {
    if (expr.kind == Expr::Kind::constant) text += known_text(expr.value).value_or("");
    std::ranges::for_each(expr.operands, collect_text);
    for (const Step& step : expr.steps) std::ranges::for_each(step.arguments, collect_text);
  };
  const std::string first = known_text(exprs.front().value).value_or("");
  const bool identified =
      exprs.size() > 1 && first.find(':') != std::string::npos && first.find(' ') == std::string::npos;
  std::ranges::for_each(std::span(exprs).subspan(identified ? 1 : 0), collect_text);
  raise(identified ? first : "", "{}...", text);
}

Values Interpreter::reference(const Expr& expr, int nargout, std::uint64_t ignored) {
  const Expr& head = expr.kind == Expr::Kind::index ? expr.operands.front() : expr;
  std::span<const Step> steps = expr.steps;
  if (head.kind != Expr::Kind::name) return follow(expr, {value_of(head)}, steps, {}, nargout, ignored);

  const std::size_t slot = slot_of(head.text);
  if (slots_[slot].uncertain() != nullptr) {
    locate(expr);
    // Where it is not set, a name such as e or pi is still the function.
    const Value variable = slots_[slot];
    const Array is_set(variable.uncertain()->is_set);
    if ((find_builtin(head.text) != nullptr || resolve(head.text).code) && !assume(is_set)) {
      const auto as = [&](const Value& content) {
        return [&, content] {
          slots_[slot] = content;
          Values values = reference(expr, nargout, ignored);
          slots_[slot] = variable;
          return values;
        };
      };
      return select_values(&head.text, is_set, as(variable.uncertain()->value), as({}));
    }
    slots_[slot] = definite(slots_[slot], [&] {
      return Error("Octave:undefined-function", fmt::format("'{}' undefined", head.text));
    });
  }
  if (slots_[slot].is_defined()) return follow(expr, {slots_[slot]}, steps, head.text, nargout, ignored);

  // Fields of what is no function may name one in a package.
  std::string name = head.text;
  for (;
       !steps.empty() && !steps.front().field.empty() && !resolve(name).code && find_builtin(name) == nullptr;
       steps = steps.subspan(1)) {
    name += "." + steps.front().field;
  }
  Values args;
  if (!steps.empty() && steps.front().kind == Step::Kind::paren) {
    const std::vector<Expr>& given = steps.front().arguments;
    args = name == "error" && in_kernel() && !resolve(name).code ? error_arguments(given) : arguments(given);
    steps = steps.subspan(1);
  }
  locate(expr);
  if (steps.empty()) return call_named(name, args, nargout, ignored);
  return follow(expr, call_named(name, args, 1, 0), steps, {}, nargout, ignored);
}

}  // namespace weft::matlab
