#include "matlab/interpreter/updates.h"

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
    const SubscriptContext context{{}, base.shape(), axis, known.size(), SubscriptContext::Use::writing};
    if (select(known[axis], seen[axis], context).reach().known() > seen[axis].known()) return false;
  }
  return true;
}

bool is_vacant(const Value& value) { return !value.is_defined() || (value.is_array() && value.is_empty()); }

Array has_value(const Value& value) {
  return value.maybe_unset() != nullptr ? Array(value.maybe_unset()->is_set)
                                        : fixed_truth(value.is_defined());
}

/// Assigning to part of a variable that only some paths have set starts from `[]` on the others.
Value or_empty(const Value& value) {
  const MaybeUnset* maybe_unset = value.maybe_unset();
  if (maybe_unset == nullptr) return value;
  const Value& set = maybe_unset->value;
  const Array is_set(maybe_unset->is_set);
  if (set.is_struct() && set.is_scalar()) {
    Container fields = set.container();
    for (Value& item : fields.items) {
      const MaybeUnset* inner = item.maybe_unset();
      if (inner != nullptr) item = Value(MaybeUnset{inner->value, both(is_set, Array(inner->is_set)).node()});
      if (item.is_defined()) item = Value(MaybeUnset{item, is_set.node()});
    }
    return Value(std::move(fields));
  }
  if (!set.is_array()) return merged(is_set, set, Value::empty());
  const auto& maybe_empty = set.numeric().maybe_empty;
  Numeric numeric = set.numeric();
  numeric.node = set.array().node();
  numeric.elements.clear();
  numeric.maybe_empty =
      MaybeEmpty{(maybe_empty ? either(negation(is_set), Array(maybe_empty->when)) : negation(is_set)).node(),
                 maybe_empty ? maybe_empty->otherwise : set.shape()};
  Extent& extent = numeric.shape[set.is_scalar() ? 1 : vector_axis(set.shape()).value_or(0)];
  extent = choose(is_set, extent, Extent::fixed(0));
  return like(set, Value(std::move(numeric)));
}

}  // namespace

Value Updates::existing_part(const Value& base, const Access& access) {
  if (const Values operands = access.operands(base); combinations(operands) > 1) {
    const auto part = [&](std::span<const Value> x) {
      return Values{existing_part(x[0], access.with(x.subspan(1)))};
    };
    return dispatcher_.by_cases(operands, part).front();
  }
  if (is_vacant(base)) return {};
  if (access.kind == Step::Kind::field && base.is_struct() && base.is_scalar()) {
    const auto number = field_number(base.container(), access.field);
    return number ? base.container().items[*number] : Value();
  }
  if (const auto position = lookups_.position(base, access, {}, true)) {
    return lookups_
        .with_item(access, candidates(base, access), *position,
                   [](const Value& item) { return Values{item}; })
        .front();
  }
  if (access.kind != Step::Kind::field && !base.is_array() && !is_inside(base, access.subscripts)) return {};
  const Values parts = read_part(base, access);
  if (parts.size() != 1) raise("", "invalid number of output arguments for expression X(...).name = VAL");
  return parts.front();
}

Value Updates::existing_part(const Value& base, std::span<const Access> path) {
  Value part = or_empty(base);
  for (const Access& access : path) part = or_empty(existing_part(part, access));
  return part;
}

Value Updates::updated(const Value& base, std::span<const Access> path, std::span<const Value> values,
                       bool deleting) {
  if (path.empty()) return values.front();
  if (is_stack_low()) return on_new_stack([&] { return updated(base, path, values, deleting); });
  const bool stores_elements = path.size() == 1 && path.front().kind == Step::Kind::paren;
  if (const MaybeUnset* maybe_unset = base.maybe_unset()) {
    const Value& set = maybe_unset->value;
    // On the paths where the variable is unset, it takes the class of the right-hand side.
    if (stores_elements ? deleting || is_same_class(set, values.front()) : set.is_struct() && set.is_scalar())
      return updated(or_empty(base), path, values, deleting);
    return dispatcher_.either_way(
        Array(maybe_unset->is_set), [&] { return updated(set, path, values, deleting); },
        [&] { return updated({}, path, values, deleting); }, set);
  }
  const Values& subscripts = path.front().subscripts;
  Values operands = path.front().operands(base);
  if (stores_elements) operands.push_back(values.front());
  if (combinations(operands) == 1) {
    return updated_case(base, path, values, deleting);
  }
  const auto update_case = [&](std::span<const Value> x) {
    std::vector<Access> known(path.begin(), path.end());
    known.front() = path.front().with(x.subspan(1, subscripts.size()));
    return Values{updated_case(x[0], known, stores_elements ? x.last(1) : values, deleting)};
  };
  return dispatcher_.by_cases(operands, update_case, Depth::top, base).front();
}

Value Updates::with_field_in_order(const Value& base, const std::string& field, const Value& value) {
  const auto in_place = [&] { return with_field(base.container(), field, {&value, 1}); };
  const Values& items = base.container().items;
  const auto number = field_number(base.container(), field);
  if (!number || !base.is_scalar() || items[*number].is_defined()) return in_place();
  // On the paths where the field is new, it must come after the fields that are already set.
  NodePtr is_last = fixed_truth(true).node();
  for (const Value& later : std::span(items).subspan(*number + 1))
    is_last = both(Array(is_last), negation(has_value(later))).node();
  const Array keeps_place = either(has_value(items[*number]), Array(is_last));
  if (assume(keeps_place)) return in_place();
  return dispatcher_.either_way(keeps_place, in_place, [&] {
    std::vector<std::string> others = base.container().fields;
    std::erase(others, field);
    return with_field(with_fields(base.container(), others), field, {&value, 1});
  });
}

Value Updates::updated_case(const Value& base, std::span<const Access> path, std::span<const Value> values,
                            bool deleting) {
  const Access& access = path.front();
  const std::span<const Access> rest = path.subspan(1);
  if (const auto position = lookups_.position(base, access, {}, true)) {
    std::vector<Access> known(path.begin(), path.end());
    return branches_
        .select_among(access.step, Question::item_written, *position,
                      static_cast<std::size_t>(base.count().known()),
                      [&](std::size_t k) {
                        known.front().subscripts = {Value::number(static_cast<double>(k + 1))};
                        return Values{updated(base, known, values, deleting)};
                      })
        .front();
  }
  Value result = base;
  if (access.kind == Step::Kind::field) {
    if (is_vacant(base) || (base.is_struct() && is_0x0(base)))
      result =
          Value::structure({1, 1}, base.is_struct() ? base.container().fields : std::vector<std::string>{},
                           Values(base.is_struct() ? base.container().fields.size() : 0, Value::empty()));
    if (!result.is_struct()) (void)read_part(result, access);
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
    if (!is_vacant(base) && !base.is_cell()) (void)read_part(base, access);
    const Values items = rest.empty() ? Values(values.begin(), values.end())
                                      : Values{updated(existing_part(base, access), rest, values, deleting)};
    part = Value::cell({1, std::ssize(items)}, items);
  }
  return dispatcher_.by_case(part, [&](const Value& elements) {
    Value changed = result;
    assign(changed, access.subscripts, elements);
    return changed;
  });
}

}  // namespace weft::matlab
