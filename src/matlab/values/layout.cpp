#include "matlab/values/layout.h"

#include <algorithm>

#include "array/trace.h"
#include "matlab/values/containers.h"
#include "matlab/values/numeric.h"
#include "matlab/values/variants.h"

namespace weft::matlab {
namespace {

using Form = Layout::Form;

/// A container that grows in a loop would otherwise gain a case in every trace.
constexpr int max_container_cases = 8;

bool is_container(const Value& a) { return a.is_cell() || a.is_struct(); }

bool conflict(Layout& layout, Value why) {
  layout = {.form = Form::conflict, .model = std::move(why)};
  return true;
}

/// A single struct may lack fields and add others, as long as their order is kept.
bool has_fields_of(const Container& model, const Container& value) {
  if (!detail::is_single(value.shape)) return model.fields == value.fields;
  std::vector<std::size_t> places;
  places.reserve(value.fields.size());
  for (const std::string& field : value.fields)
    places.push_back(field_number(model, field).value_or(model.fields.size()));
  return std::ranges::is_sorted(places);
}

bool absorb_shape(Layout& layout, const Extents& shape, std::uint64_t outer) {
  const std::uint32_t resizable = layout.resizable;
  const std::size_t rank = layout.shape.size();
  if (rank == 0) layout.shape = shape;
  layout.shape.resize(std::max(rank, shape.size()), Extent::fixed(1));
  for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
    const Extent extent = extent_of(shape, axis);
    if ((layout.resizable >> axis & 1U) == 0 && extent.region() <= outer && same(extent, layout.shape[axis]))
      continue;
    layout.resizable |= 1U << axis;
    layout.shape[axis] = Extent::fixed(0);
  }
  return resizable != layout.resizable || rank != layout.shape.size();
}

bool absorb_array(Layout& layout, const Value& value, std::uint64_t outer) {
  const Numeric& numeric = value.numeric();
  bool changed = false;
  const auto note = [&](bool seen, bool& flag) { changed = (seen && !std::exchange(flag, true)) || changed; };
  note(is_0x0(value) || numeric.maybe_empty, layout.maybe_empty);
  if (is_0x0(value)) return changed;
  note(numeric.stays_complex != nullptr, layout.may_stay_complex);
  note(numeric.storage.has_value(), layout.written_in_place);
  if (is_complex(numeric.type)) changed = std::exchange(layout.type, numeric.type) != numeric.type || changed;
  return absorb_shape(layout, numeric.maybe_empty ? numeric.maybe_empty->otherwise : numeric.shape, outer) ||
         changed;
}

bool absorb_parts(Layout& layout, const Value& value, std::uint64_t outer) {
  bool changed = false;
  for (std::size_t k = 0; value.is_struct() && k < value.container().fields.size(); ++k) {
    const std::string& field = value.container().fields[k];
    if (field_number(layout.model.container(), field)) continue;
    layout.model = with_field(layout.model.container(), field, {});
    layout.parts.push_back({.maybe_unset = true});
    changed = true;
  }
  for (std::size_t k = 0; k < layout.parts.size(); ++k)
    changed = layout.parts[k].absorb(layout.part_of(value, k), outer) || changed;
  return changed;
}

bool absorb_cases(Layout& layout, const Value& value, std::uint64_t outer) {
  bool changed = false;
  for (const Case& each : cases_of(value)) {
    const std::size_t number = layout.part_number(each.value);
    if (number == layout.parts.size()) {
      if (is_container(each.value) &&
          std::ranges::count_if(layout.parts, is_container, &Layout::model) == max_container_cases) {
        return conflict(layout, Value::foreign("variable that is " +
                                               disagreement(layout.parts.back().model, each.value)));
      }
      layout.parts.emplace_back();
    }
    changed = layout.parts[number].absorb(each.value, outer) || changed;
  }
  return changed;
}

/// Starts to carry a variable, whose first value this is.
void take_form(Layout& layout, const Value& value, std::uint64_t outer) {
  layout.model = value;
  if (value.variant() != nullptr) {
    layout.form = Form::variant;
  } else if (value.is_array()) {
    layout.form = Form::array;
    layout.type = part_type(value.type());
  } else if (value.is_handle()) {
    layout.form = Form::handle;
    layout.parts.resize(value.function().captures.size());
  } else {
    layout.form = Form::container;
    layout.parts.resize(value.container().items.size());
  }
  layout.absorb(value, outer);
}

/// Makes what it has carried so far the first case of a variant.
void add_cases(Layout& layout) {
  Layout first = std::move(layout);
  layout = {.form = Form::variant, .maybe_unset = std::exchange(first.maybe_unset, false)};
  layout.parts.push_back(std::move(first));
}

}  // namespace

bool Layout::absorb(const Value& value, std::uint64_t outer) {
  if (form == Form::conflict) return false;
  if (!value.is_defined()) {
    const bool changed = !std::exchange(maybe_unset, true) && form != Form::unseen;
    return (value.maybe_unset() != nullptr && absorb(value.maybe_unset()->value, outer)) || changed;
  }
  if (form == Form::unseen) {
    // A scalar is cheap to carry, and carrying it spares a further trace whenever this one is renewed.
    if (region_of(value) > outer ||
        (maybe_unset && value.is_array() && value.is_scalar() && !value.is_char())) {
      take_form(*this, value, outer);
      return true;
    }
    form = Form::constant;
    model = value;
    return maybe_unset;
  }
  if (form == Form::constant &&
      (is_same_constant(model, value) || (value.kind() == Value::Kind::colon && accepts(value))))
    return false;
  if (value.kind() == Value::Kind::foreign) return conflict(*this, value);
  if (model.kind() == Value::Kind::foreign) return conflict(*this, model);
  if (form == Form::variant) return absorb_cases(*this, value, outer);
  if (form == Form::constant && (model.variant() != nullptr || accepts(value))) {
    take_form(*this, Value(model), outer);
  } else if (!accepts(value)) {
    add_cases(*this);
  } else {
    return form == Form::array ? absorb_array(*this, value, outer) : absorb_parts(*this, value, outer);
  }
  absorb(value, outer);
  return true;
}

void Layout::renew(const Value& entry) {
  if (form == Form::constant) *this = {.maybe_unset = maybe_unset};
  const detail::Trace& trace = *detail::Trace::current();
  const Value own = form == Form::array ? own_case(entry) : Value();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis].is_known() || trace.is_open(shape[axis].region())) continue;
    shape[axis] = own.is_array() ? extent_of(own.shape(), axis) : Extent::fixed(0);
    if (!own.is_array()) resizable |= 1U << axis;
  }
  for (std::size_t k = 0; k < parts.size(); ++k) parts[k].renew(part_of(entry, k));
  if (form == Form::variant)
    std::erase_if(parts, [](const Layout& part) { return part.form == Form::unseen; });
}

bool Layout::accepts(const Value& value) const {
  if (value.kind() != model.kind()) return false;
  if (value.is_array()) return is_same_class(model, value);
  if (value.is_handle()) {
    const Handle& known = model.function();
    const Handle& handle = value.function();
    return known.name == handle.name && known.code == handle.code &&
           known.parent_call == handle.parent_call &&
           std::ranges::equal(known.captures, handle.captures, {}, &Capture::name, &Capture::name);
  }
  if (!is_container(value)) return value.kind() == Value::Kind::colon;
  return same(value.shape(), model.shape()) && has_fields_of(model.container(), value.container());
}

std::size_t Layout::part_number(const Value& value) const {
  const auto found = std::ranges::find_if(parts, [&](const Layout& part) { return part.accepts(value); });
  return static_cast<std::size_t>(found - parts.begin());
}

Value Layout::own_case(const Value& value) const {
  if (value.variant() == nullptr) return accepts(value) ? value : Value();
  for (const Case& each : value.variant()->cases) {
    if (accepts(each.value)) return each.value;
  }
  return {};
}

Value Layout::part_of(const Value& value, std::size_t part) const {
  if (form == Form::variant) return parts[part].own_case(value);
  const Value own = value.variant() != nullptr ? own_case(value) : value;
  if (own.kind() != model.kind()) return {};
  if (form == Form::handle) return accepts(own) ? own.function().captures[part].value : Value();
  if (!same(own.shape(), model.shape())) return {};
  const Container& items = own.container();
  if (!items.is_struct) return items.items[part];
  const std::vector<std::string>& fields = model.container().fields;
  const auto number = field_number(items, fields[part % fields.size()]);
  return number ? items.items[part / fields.size() * items.fields.size() + *number] : Value();
}

bool Layout::has_conflict() const {
  return form == Form::conflict || std::ranges::any_of(parts, &Layout::has_conflict);
}

int Layout::nesting() const {
  int depth = 0;
  for (const Layout& part : parts) depth = std::max(depth, part.nesting());
  return depth + (form == Form::container || form == Form::handle ? 1 : 0);
}

std::size_t Layout::case_count() const {
  std::size_t count = form == Form::variant ? parts.size() : 0;
  for (const Layout& part : parts) count += part.case_count();
  return count;
}

bool Layout::is_in_registers() const {
  return resizable == 0 && (detail::is_single(shape) || (!written_in_place && is_listable(shape)));
}

}  // namespace weft::matlab
