// Assignments to variables and to their parts.
#include <algorithm>

#include "matlab/interpreter/interpreter.h"
#include "matlab/operators/arguments.h"
#include "matlab/operators/indexing.h"
#include "matlab/operators/subscripts.h"
#include "matlab/syntax/stack.h"
#include "matlab/values/checks.h"
#include "matlab/values/containers.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {
namespace {

/// Whether known subscripts lie inside a cell array or struct array.
bool is_inside(const Value& base, const Values& subscripts) {
  const Extents seen = folded(base.shape(), subscripts.size());
  const Values known = on_host(subscripts);
  for (std::size_t axis = 0; axis < known.size(); ++axis) {
    const Place place{{}, base.shape(), axis, known.size(), Place::Use::writing};
    if (select(known[axis], seen[axis], place).reach().known() > seen[axis].known()) return false;
  }
  return true;
}

bool is_vacant(const Value& value) { return !value.is_defined() || (value.is_array() && value.is_empty()); }

Array has_value(const Value& value) {
  return value.uncertain() != nullptr ? Array(value.uncertain()->is_set) : fixed_truth(value.is_defined());
}

Values operands_of(const Value& base, const Values& subscripts) {
  Values operands{base};
  operands.insert(operands.end(), subscripts.begin(), subscripts.end());
  return operands;
}

/// Assigning to part of a variable that only some paths have set starts from `[]` on the others.
Value or_blank(const Value& value) {
  const Uncertain* uncertain = value.uncertain();
  if (uncertain == nullptr) return value;
  const Value& set = uncertain->value;
  const Array is_set(uncertain->is_set);
  if (set.is_struct() && set.is_scalar()) {
    Container fields = set.container();
    for (Value& item : fields.items) {
      const Uncertain* inner = item.uncertain();
      if (inner != nullptr) item = Value(Uncertain{inner->value, both(is_set, Array(inner->is_set)).node()});
      if (item.is_defined()) item = Value(Uncertain{item, is_set.node()});
    }
    return Value(std::move(fields));
  }
  if (!set.is_array()) return merged(is_set, set, Value::empty());
  const auto& blank = set.numeric().blank;
  Numeric numeric = set.numeric();
  numeric.node = set.array().node();
  numeric.elements.clear();
  numeric.blank = Blank{(blank ? either(negation(is_set), Array(blank->when)) : negation(is_set)).node(),
                        blank ? blank->otherwise : set.shape()};
  Extent& extent = numeric.shape[set.is_scalar() ? 1 : vector_axis(set.shape()).value_or(0)];
  extent = choose(is_set, extent, Extent::fixed(0));
  return like(set, Value(std::move(numeric)));
}

}  // namespace

Interpreter::Target Interpreter::target_of(const Expr& expr) {
  const Expr& head = expr.kind == Expr::Kind::index ? expr.operands.front() : expr;
  if (head.kind != Expr::Kind::name) raise("", "invalid target of an assignment");
  Target target{&expr, slot_of(head.text)};
  const std::function<Value()> so_far = [&] {
    Value value = or_blank(slots_[target.slot]);
    for (const Access& access : target.path) value = or_blank(existing_part(value, access));
    return value.is_defined() ? value : Value::empty();
  };
  for (const Step& step : expr.steps) target.path.push_back(evaluate(step, &so_far));
  return target;
}

Value Interpreter::existing_part(const Value& base, const Access& access) {
  if (const Values operands = operands_of(base, access.subscripts); combinations(operands) > 1) {
    const auto part = [&](std::span<const Value> x) {
      return Values{existing_part(x[0], access.with(x.subspan(1)))};
    };
    return by_cases(operands, part).front();
  }
  if (is_vacant(base)) return {};
  if (access.kind == Step::Kind::field && base.is_struct() && base.is_scalar()) {
    const auto number = field_number(base.container(), access.field);
    return number ? base.container().items[*number] : Value();
  }
  if (const auto position = traced_position(base, access, {}, true)) {
    return with_item(access.step, candidates(base, access), *position,
                     [](const Value& item) { return Values{item}; })
        .front();
  }
  if (access.kind != Step::Kind::field && !base.is_array() && !is_inside(base, access.subscripts)) return {};
  const Values parts = apply(base, access, {});
  if (parts.size() != 1) raise("", "invalid number of output arguments for expression X(...).name = VAL");
  return parts.front();
}

Value Interpreter::updated(const Value& base, std::span<const Access> path, std::span<const Value> values,
                           bool deleting) {
  if (path.empty()) return values.front();
  if (is_stack_low()) return on_new_stack([&] { return updated(base, path, values, deleting); });
  const bool stores_elements = path.size() == 1 && path.front().kind == Step::Kind::paren;
  if (const Uncertain* uncertain = base.uncertain()) {
    const Value& set = uncertain->value;
    // Where it is unset, it takes the class of the right-hand side.
    if (stores_elements ? deleting || is_same_class(set, values.front()) : set.is_struct() && set.is_scalar())
      return updated(or_blank(base), path, values, deleting);
    return either_way(
        Array(uncertain->is_set), [&] { return updated(set, path, values, deleting); },
        [&] { return updated({}, path, values, deleting); }, set);
  }
  const Values& subscripts = path.front().subscripts;
  Values operands = operands_of(base, subscripts);
  if (stores_elements) operands.push_back(values.front());
  if (combinations(operands) == 1) {
    return updated_case(base, path, values, deleting);
  }
  const auto update_case = [&](std::span<const Value> x) {
    std::vector<Access> known(path.begin(), path.end());
    known.front() = path.front().with(x.subspan(1, subscripts.size()));
    return Values{updated_case(x[0], known, stores_elements ? x.last(1) : values, deleting)};
  };
  return by_cases(operands, update_case, Depth::top, base).front();
}

Value Interpreter::with_field_in_order(const Value& base, const std::string& field, const Value& value) {
  const auto in_place = [&] { return with_field(base.container(), field, {&value, 1}); };
  const Values& items = base.container().items;
  const auto number = field_number(base.container(), field);
  if (!number || !base.is_scalar() || items[*number].is_defined()) return in_place();
  // Where the field is new, it follows those that are already set.
  NodePtr is_last = fixed_truth(true).node();
  for (const Value& later : std::span(items).subspan(*number + 1))
    is_last = both(Array(is_last), negation(has_value(later))).node();
  const Array keeps_place = either(has_value(items[*number]), Array(is_last));
  if (assume(keeps_place)) return in_place();
  return either_way(keeps_place, in_place, [&] {
    std::vector<std::string> others = base.container().fields;
    std::erase(others, field);
    return with_field(with_fields(base.container(), others), field, {&value, 1});
  });
}

Value Interpreter::updated_case(const Value& base, std::span<const Access> path,
                                std::span<const Value> values, bool deleting) {
  const Access& access = path.front();
  const std::span<const Access> rest = path.subspan(1);
  if (const auto position = traced_position(base, access, {}, true)) {
    std::vector<Access> known(path.begin(), path.end());
    return select_among(&access.step->field, *position, 0, static_cast<std::size_t>(base.count().known()),
                        [&](std::size_t k) {
                          known.front().subscripts = {Value::number(static_cast<double>(k + 1))};
                          return Values{updated(base, known, values, deleting)};
                        })
        .front();
  }
  Value result = base;
  if (access.kind == Step::Kind::field) {
    if (is_vacant(base) || (base.is_struct() && is_blank(base)))
      result =
          Value::structure({1, 1}, base.is_struct() ? base.container().fields : std::vector<std::string>{},
                           Values(base.is_struct() ? base.container().fields.size() : 0, Value::empty()));
    if (!result.is_struct()) (void)apply(result, access, {});
    if (rest.empty() && result.count().known() != std::ssize(values)) {
      raise("", "invalid number of output arguments for expression X.name = VAL");
    }
    if (rest.empty() && !result.is_scalar()) return with_field(result.container(), access.field, values);
    return with_field_in_order(
        result, access.field,
        rest.empty() ? values.front() : updated(existing_part(result, access), rest, values, deleting));
  }
  if (access.kind == Step::Kind::paren && rest.empty()) {
    if (deleting && !base.is_defined())
      raise("", "invalid use of a null assignment on an undefined variable");
    deleting ? erase(result, access.subscripts) : assign(result, access.subscripts, values.front());
    return result;
  }
  // The subscripts pick elements of a container, whose contents change.
  Value part;
  if (access.kind == Step::Kind::paren) {
    part = updated(existing_part(base, access), rest, values, deleting);
  } else {
    if (!is_vacant(base) && !base.is_cell()) (void)apply(base, access, {});
    const Values items = rest.empty() ? Values(values.begin(), values.end())
                                      : Values{updated(existing_part(base, access), rest, values, deleting)};
    part = Value::cell({1, std::ssize(items)}, items);
  }
  return by_case(part, [&](const Value& elements) {
    Value changed = result;
    assign(changed, access.subscripts, elements);
    return changed;
  });
}

void Interpreter::set(std::size_t slot, Value value) {
  if (std::ranges::find(borrowed_, slot) != borrowed_.end()) {
    unsupported("assigning to a variable that a nested function shares with its parent",
                "elements run in parallel, so return the value, or give the variable a name of its own");
  }
  slots_[slot] = std::move(value);
}

void Interpreter::store(const Target& target, std::span<const Value> values, bool deleting) {
  locate(*target.expr);
  // A copy, since calls and branches move the slots.
  const Value old = slots_[target.slot];
  Value value = updated(old, target.path, values, deleting);
  const bool own = target.slot >= frame_->base;
  if (target.path.empty() && own && frame_->analysis->is_reused(target.slot - frame_->base))
    value = ready_for_reuse(value);
  set(target.slot, std::move(value));
}

std::size_t Interpreter::capacity_of(const Target& target) {
  if (target.path.empty() || target.path.back().kind == Step::Kind::paren) return 1;
  Value base = or_blank(slots_[target.slot]);
  for (const Access& access : std::span(target.path).first(target.path.size() - 1))
    base = or_blank(existing_part(base, access));
  base = size_model(base);
  const Access& last = target.path.back();
  const auto is_position = [](const Value& x) {
    return std::ranges::all_of(cases_of(x), [](const Case& each) {
      return !is_colon(each.value) && each.value.is_scalar() && each.value.type() != boolean;
    });
  };
  if (last.kind == Step::Kind::brace && std::ranges::all_of(last.subscripts, is_position)) return 1;
  if (last.kind == Step::Kind::field)
    return base.is_struct() && !is_blank(base) ? static_cast<std::size_t>(base.count().known()) : 1;
  const Extents seen =
      folded(base.is_defined() ? base.shape() : Value::empty().shape(), last.subscripts.size());
  std::int64_t count = 1;
  for (std::size_t axis = 0; axis < seen.size(); ++axis) {
    const Value& subscript = last.subscripts[axis];
    if (is_position(subscript)) continue;
    count *= select(on_host({&subscript, 1}).front(), seen[axis],
                    {{}, seen, axis, seen.size(), Place::Use::writing})
                 .count()
                 .known();
  }
  return static_cast<std::size_t>(count);
}

Value Interpreter::assignment(const Expr& expr) {
  const Expr& source = expr.operands.back();
  const std::span<const Expr> exprs = std::span(expr.operands).first(expr.operands.size() - 1);
  if (!expr.bracketed) {
    const Value value = value_of(source);
    store(target_of(exprs.front()), {&value, 1}, source.kind == Expr::Kind::null);
    return value;
  }
  std::vector<std::pair<Target, std::size_t>> targets;
  std::size_t wanted = 0;
  std::uint64_t ignored = 0;
  for (const Expr& target : exprs) {
    const bool skips = target.kind == Expr::Kind::ignored;
    if (skips && wanted < 64) ignored |= std::uint64_t{1} << wanted;
    targets.emplace_back(skips ? Target{} : target_of(target), 1);
    wanted += targets.back().second = capacity_of(targets.back().first);
  }
  const Values values = values_of(source, static_cast<int>(wanted), ignored);
  locate(expr);
  std::size_t next = 0;
  for (const auto& [target, count] : targets) {
    for (std::size_t k = next; k < next + count && target.expr != nullptr; ++k) {
      if (k >= values.size() || !values[k].is_defined())
        raise("", "element number {} undefined in return list", k + 1);
    }
    if (target.expr != nullptr && count > 0) store(target, std::span(values).subspan(next, count));
    next += count;
  }
  return values.empty() ? Value() : values.front();
}

Value Interpreter::update(const Expr& expr) {
  const Value change = value_of(expr.operands.back());
  const Expr& left = expr.operands.front();
  const Expr& head = left.kind == Expr::Kind::index ? left.operands.front() : left;
  if (head.kind != Expr::Kind::name) raise("", "invalid target of an assignment");
  const std::string& name = head.text;
  const auto undefined = [&] {
    return Error("Octave:undefined-function",
                 fmt::format("in computed assignment {0} OP= X, {0} must be defined first", name));
  };
  locate(expr);
  slots_[slot_of(name)] = definite(slots_[slot_of(name)], undefined);
  const Target target = target_of(left);
  locate(expr);
  Value old = slots_[target.slot];
  for (const Access& access : target.path) {
    const auto part = [&](std::span<const Value> x) {
      const Access own = access.with(x.subspan(1));
      return x[0].is_array() ? apply(x[0], own, name) : Values{definite(existing_part(x[0], own), undefined)};
    };
    old = by_cases(operands_of(old, access.subscripts), part).front();
  }
  const Value value = operated(expr.binary, old, change);
  store(target, {&value, 1});
  return expr.postfix ? old : value;
}

}  // namespace weft::matlab
