#include "matlab/layout.h"

#include <algorithm>

#include "array/trace.h"
#include "matlab/arguments.h"
#include "matlab/classes.h"
#include "matlab/containers.h"
#include "matlab/numeric.h"

namespace weft::matlab {
namespace {

using Form = Layout::Form;

/// Captured numbers never count as equal, or a coincidence would need another kernel.
bool is_same_constant(const Value& a, const Value& b) {
  if (a.is(b)) return true;
  if (!a.is_array() || !b.is_array() || a.type() != b.type() || a.is_char() != b.is_char()) return false;
  if (a.numeric().logical_when != b.numeric().logical_when) return false;
  if (a.is_scalar() && b.is_scalar() && a.numeric().node == b.numeric().node) return true;
  if (!is_fixed(a) || !is_fixed(b) || !same(a.shape(), b.shape())) return false;
  if (a.is_char() || a.is_empty()) return known_text(a) == known_text(b);
  return is_listed(a) &&
         std::ranges::equal(elements_of(a), elements_of(b), [](const NodePtr& x, const NodePtr& y) {
           return x->literal.re == y->literal.re && x->literal.im == y->literal.im;
         });
}

std::string described(const Value& a) {
  if (a.is_array() || a.is_handle()) return a.class_name();
  return fmt::format("a {} {}", size_text(a.shape()), a.is_cell() ? "cell array" : "struct");
}

std::string type_text(DType type, bool is_char) {
  if (is_char) return "char";
  return fmt::format("{}{}", is_complex(type) ? "complex " : "", class_name(type));
}

bool conflict(Layout& layout, const std::string& one, const std::string& other) {
  layout = {
      .form = Form::conflict,
      .model = Value::foreign(fmt::format("variable that is {} on one path and {} on another", one, other))};
  return true;
}

/// As in arithmetic, an integer wins and then single. Nothing holds two integer types.
std::optional<DType> merged_type(DType a, DType b) {
  if (a == b || b == boolean) return a;
  if (a == boolean) return b;
  if (is_integer(a) || is_integer(b)) {
    return is_float(a) || is_float(b) ? std::optional(std::min(a, b)) : std::nullopt;
  }
  const DType part = std::min(part_type(a), part_type(b));
  return is_complex(a) || is_complex(b) ? complex_type(part) : part;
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
  bool changed = (is_blank(value) || numeric.blank) && !std::exchange(layout.maybe_blank, true);
  if (is_blank(value) ? numeric.type == f64 : numeric.blank && numeric.blank->is_double)
    changed = !std::exchange(layout.maybe_double_blank, true) || changed;
  if (is_blank(value) && layout.shape.empty()) {
    layout.type = layout.maybe_double_blank ? f64 : numeric.type;
    layout.is_char = !layout.maybe_double_blank && value.is_char();
  }
  if (is_blank(value)) return changed;
  if (numeric.type == boolean || numeric.logical_when)
    changed = !std::exchange(layout.maybe_logical, true) || changed;
  if (layout.shape.empty()) {
    layout.type = numeric.type;
    layout.is_char = value.is_char();
  } else if (layout.type != numeric.type || layout.is_char != value.is_char()) {
    const auto type =
        layout.is_char == value.is_char() ? merged_type(layout.type, numeric.type) : std::nullopt;
    if (!type)
      return conflict(layout, type_text(layout.type, layout.is_char),
                      type_text(numeric.type, value.is_char()));
    changed = std::exchange(layout.type, *type) != *type || changed;
  }
  if (numeric.residence && !layout.written_in_place) changed = layout.written_in_place = true;
  return absorb_shape(layout, numeric.blank ? numeric.blank->otherwise : numeric.shape, outer) || changed;
}

bool absorb_container(Layout& layout, const Value& value, std::uint64_t outer) {
  const Container& next = value.container();
  bool changed = false;
  if (!same(next.shape, layout.model.shape()))
    return conflict(layout, described(layout.model), described(value));
  for (const std::string& field : next.fields) {
    if (field_number(layout.model.container(), field)) continue;
    if (!value.is_scalar()) return conflict(layout, "a struct array with the field " + field, "one without");
    layout.model = with_field(layout.model.container(), field, {});
    layout.parts.push_back({.maybe_unset = true});
    changed = true;
  }
  for (std::size_t k = 0; k < layout.parts.size(); ++k) {
    changed = layout.parts[k].absorb(item_for(layout.model.container(), next, k), outer) || changed;
  }
  return changed;
}

bool absorb_handle(Layout& layout, const Value& value, std::uint64_t outer) {
  bool changed = false;
  for (const Value& choice : choices_of(value)) {
    const std::size_t number = layout.function_number(choice.function());
    if (number == layout.functions.size()) {
      layout.functions.push_back(choice);
      layout.parts.emplace_back();
      changed = true;
    }
    changed = layout.parts[number].absorb(captures_of(choice.function()), outer) || changed;
  }
  return changed;
}

Form form_for(const Value& value) {
  if (value.is_array()) return Form::array;
  if (value.is_handle()) return Form::handle;
  return value.is_cell() || value.is_struct() ? Form::container : Form::conflict;
}

/// Starts to carry a variable, whose first value this is.
void take_form(Layout& layout, const Value& value, std::uint64_t outer) {
  layout.form = form_for(value);
  layout.model = value;
  if (layout.form == Form::container) layout.parts.resize(value.container().items.size());
  layout.absorb(value, outer);
}

}  // namespace

bool Layout::absorb(const Value& value, std::uint64_t outer) {
  if (form == Form::conflict) return false;
  if (!value.is_defined()) {
    const bool changed = !std::exchange(maybe_unset, true) && form != Form::unseen;
    return (value.uncertain() != nullptr && absorb(value.uncertain()->value, outer)) || changed;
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
  if (form == Form::constant) {
    if (is_same_constant(model, value) ||
        (model.is_array() && value.is_array() && is_blank(model) && is_blank(value)))
      return false;
    take_form(*this, Value(model), outer);
    absorb(value, outer);
    return true;
  }
  if (value.kind() == Value::Kind::foreign) {
    *this = {.form = Form::conflict, .model = value};
    return true;
  }
  if (form_for(value) != form || (form == Form::container && value.kind() != model.kind())) {
    return conflict(*this, form == Form::array ? "an array" : described(model), described(value));
  }
  if (form == Form::array) return absorb_array(*this, value, outer);
  return form == Form::handle ? absorb_handle(*this, value, outer) : absorb_container(*this, value, outer);
}

void Layout::renew(const Value& entry) {
  if (form == Form::constant) *this = {.maybe_unset = maybe_unset};
  const detail::Trace& trace = *detail::Trace::current();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis].is_known() || trace.is_open(shape[axis].region())) continue;
    shape[axis] = entry.is_array() ? extent_of(entry.shape(), axis) : Extent::fixed(0);
    if (!entry.is_array()) resizable |= 1U << axis;
  }
  const bool parallel =
      form == Form::container && entry.kind() == model.kind() && same(entry.shape(), model.shape());
  for (std::size_t k = 0; k < parts.size(); ++k) {
    parts[k].renew(parallel ? item_for(model.container(), entry.container(), k) : Value());
  }
}

bool Layout::has_conflict() const {
  return form == Form::conflict || std::ranges::any_of(parts, &Layout::has_conflict);
}

int Layout::handle_depth() const {
  int depth = 0;
  for (const Layout& part : parts) depth = std::max(depth, part.handle_depth());
  return depth + (form == Form::handle ? 1 : 0);
}

bool Layout::is_in_registers() const {
  return resizable == 0 && (detail::is_single(shape) || (!written_in_place && is_listable(shape)));
}

std::size_t Layout::function_number(const Handle& handle) const {
  const auto found = std::ranges::find_if(functions, [&](const Value& value) {
    const Handle& known = value.function();
    return known.name == handle.name && known.code == handle.code &&
           known.parent_call == handle.parent_call &&
           std::ranges::equal(known.captures, handle.captures, {}, &Capture::name, &Capture::name);
  });
  return static_cast<std::size_t>(found - functions.begin());
}

Value item_for(const Container& model, const Container& value, std::size_t part) {
  if (!model.is_struct) return value.items[part];
  const auto number = field_number(value, model.fields[part % model.fields.size()]);
  return number ? value.items[part / model.fields.size() * value.fields.size() + *number] : Value();
}

Value captures_of(const Handle& handle) {
  Values values;
  for (const Capture& capture : handle.captures) values.push_back(capture.value);
  const std::int64_t count = std::ssize(values);
  return Value::cell({1, count}, std::move(values));
}

Values choices_of(const Value& handle) {
  return handle.function().chosen ? handle.function().choices : Values{handle};
}

}  // namespace weft::matlab
