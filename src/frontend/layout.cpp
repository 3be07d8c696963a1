#include "frontend/layout.h"

#include <algorithm>

#include "array/trace.h"

namespace weft::detail::frontend {
namespace {

using Form = Layout::Form;
using Kind = Value::Kind;

/// Whether a value that is no variant can be carried with `model`.
bool fits(const Rules& rules, const Value& model, const Value& value) {
  if (value.kind != model.kind || value.kind == Kind::unset || value.kind == Kind::variant) return false;
  const bool has_variables = value.kind == Kind::array || value.kind == Kind::record;
  return has_variables ? rules.accepts(model, value) : rules.is_same_constant(model, value);
}

bool make_conflict(Layout& layout, Value why) {
  layout = {.form = Form::conflict, .model = std::move(why)};
  return true;
}

/// Sets a flag if `seen`, and returns whether that changed it.
bool raise_flag(bool& flag, bool seen) { return seen && !std::exchange(flag, true); }

bool absorb_shape(Layout& layout, const Extents& shape, std::uint64_t outer) {
  const std::uint32_t resizable = layout.resizable;
  const std::size_t rank = layout.shape.size();
  const bool is_first = raise_flag(layout.has_shape, true);
  if (is_first) layout.shape = shape;
  layout.shape.resize(std::max(rank, shape.size()), Extent::fixed(1));
  for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
    const Extent extent = extent_of(shape, axis);
    if ((layout.resizable >> axis & 1U) == 0 && extent.region() <= outer && same(extent, layout.shape[axis]))
      continue;
    layout.resizable |= 1U << axis;
    layout.shape[axis] = Extent::fixed(0);
  }
  return is_first || resizable != layout.resizable || rank != layout.shape.size();
}

bool absorb_array(Layout& layout, const MergeSite& site, const Value& value) {
  const ArrayInfo info = site.rules.inspect(layout.model, value);
  bool changed = raise_flag(layout.maybe_placeholder, info.shape == nullptr || info.is_placeholder);
  if (info.shape == nullptr) return changed;
  changed |= raise_flag(layout.written_in_place, info.backing != nullptr);
  changed |= (info.traits & ~layout.traits) != 0;
  layout.traits |= info.traits;
  return absorb_shape(layout, *info.shape, site.outer) || changed;
}

bool absorb_parts(Layout& layout, const MergeSite& site, const Value& value) {
  layout.model = site.rules.extended(layout.model, value);
  const std::size_t count = site.rules.part_count(layout.model);
  bool changed = count != layout.parts.size();
  layout.parts.resize(count, {.maybe_unset = true});
  for (std::size_t k = 0; k < count; ++k)
    changed |= layout.parts[k].absorb(site, site.rules.part(layout.model, value, k));
  return changed;
}

bool absorb_cases(Layout& layout, const MergeSite& site, const Value& value) {
  bool changed = false;
  for (const Case& each : cases_of(site.rules, value).cases) {
    const std::size_t number = layout.part_number(site.rules, each.value);
    if (number == layout.parts.size()) {
      Values models(layout.parts.size());
      std::ranges::transform(layout.parts, models.begin(), &Layout::model);
      if (std::optional<Value> why = site.rules.refuse_case(models, each.value))
        return make_conflict(layout, std::move(*why));
      layout.parts.emplace_back();
      // A loop's body must be traced with the new case, even if that needs no variables.
      changed |= site.is_loop;
    }
    changed |= layout.parts[number].absorb(site, each.value);
  }
  return changed;
}

/// Starts to carry a variable, whose first value this is.
void start_carrying(Layout& layout, const MergeSite& site, const Value& value) {
  layout.model = value;
  layout.form = value.kind == Kind::variant ? Form::variant
                : value.kind == Kind::array ? Form::array
                                            : Form::record;
  if (layout.form == Form::record) layout.parts.resize(site.rules.part_count(value));
  layout.absorb(site, value);
}

/// Makes what it has carried so far the first case of a variant.
void start_variant(Layout& layout) {
  Layout first = std::move(layout);
  layout = {.form = Form::variant, .maybe_unset = std::exchange(first.maybe_unset, false)};
  layout.parts.push_back(std::move(first));
}

bool absorb_first(Layout& layout, const MergeSite& site, const Value& value) {
  const bool was_guess = std::exchange(layout.is_guess, false);
  if (was_guess && site.rules.is_same_constant(layout.model, value)) return false;
  const std::uint64_t region = site.rules.region_of(value);
  const bool can_carry = value.kind != Kind::opaque && value.kind != Kind::conflict;
  if (can_carry &&
      (region > site.outer || site.rules.carries_eagerly(value, site.is_loop, layout.maybe_unset))) {
    start_carrying(layout, site, value);
    return true;
  }
  layout.form = Form::constant;
  layout.is_traced = region != 0;
  layout.model = value;
  // A guess already has the flag that says whether it is set, but a loop's body has seen its value.
  return was_guess ? site.is_loop : layout.maybe_unset;
}

void renew_layout(Layout& layout, const MergeSite& site, const Value& entry, bool is_case) {
  if (layout.form == Form::constant) {
    // Finding such a constant again would cost a further trace, at each level of nesting.
    const bool is_costly = layout.maybe_unset || (is_case && site.is_loop);
    layout.is_guess = is_costly && !layout.is_guess && !layout.is_traced;
    if (!layout.is_guess) layout = {.maybe_unset = layout.maybe_unset};
  }
  for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
    Extent& extent = layout.shape[axis];
    if (extent.is_known() || Trace::current()->is_open(extent.region())) continue;
    const Value own = layout.own_case(site.rules, entry);
    const Extents* shape = own.kind == Kind::array ? site.rules.inspect(layout.model, own).shape : nullptr;
    extent = shape != nullptr ? extent_of(*shape, axis) : Extent::fixed(0);
    if (shape == nullptr) layout.resizable |= 1U << axis;
  }
  const bool is_variant = layout.form == Form::variant;
  for (std::size_t k = 0; k < layout.parts.size(); ++k)
    renew_layout(layout.parts[k], site, layout.part_of(site.rules, entry, k), is_variant);
  if (is_variant) std::erase_if(layout.parts, [](const Layout& part) { return part.form == Form::unseen; });
}

}  // namespace

bool Layout::absorb(const MergeSite& site, const Value& value) {
  if (form == Form::conflict) return false;
  if (value.kind == Kind::unset || value.is_set) {
    const bool changed = raise_flag(maybe_unset, true) && form != Form::unseen;
    return (value.kind != Kind::unset && absorb(site, where_set(value))) || changed;
  }
  if (form == Form::unseen || is_guess) return absorb_first(*this, site, value);
  if (form == Form::constant && site.rules.is_same_constant(model, value)) return false;
  if (value.kind == Kind::conflict) return make_conflict(*this, value);
  if (model.kind == Kind::conflict) return make_conflict(*this, model);
  if (form == Form::variant) return absorb_cases(*this, site, value);
  const bool is_accepted = fits(site.rules, model, value);
  if (form == Form::constant && (model.kind == Kind::variant || is_accepted)) {
    start_carrying(*this, site, Value(model));
  } else if (!is_accepted) {
    start_variant(*this);
  } else {
    return form == Form::array ? absorb_array(*this, site, value) : absorb_parts(*this, site, value);
  }
  absorb(site, value);
  return true;
}

void Layout::renew(const MergeSite& site, const Value& entry) { renew_layout(*this, site, entry, false); }

std::size_t Layout::part_number(const Rules& rules, const Value& value) const {
  const auto found =
      std::ranges::find_if(parts, [&](const Layout& part) { return fits(rules, part.model, value); });
  return static_cast<std::size_t>(found - parts.begin());
}

Value Layout::own_case(const Rules& rules, const Value& value) const {
  if (value.is_set) return {};
  for (const Case& each : cases_of(rules, value).cases) {
    if (fits(rules, model, each.value)) return each.value;
  }
  return {};
}

Value Layout::part_of(const Rules& rules, const Value& value, std::size_t part) const {
  if (form == Form::variant) return parts[part].own_case(rules, value);
  const Value own = value.kind == Kind::variant ? own_case(rules, value) : value;
  return own.kind == Kind::record && !own.is_set ? rules.part(model, own, part) : Value();
}

bool Layout::has_conflict() const {
  return form == Form::conflict || std::ranges::any_of(parts, &Layout::has_conflict);
}

int Layout::nesting() const {
  int depth = 0;
  for (const Layout& part : parts) depth = std::max(depth, part.nesting());
  return depth + (form == Form::record ? 1 : 0);
}

bool Layout::is_in_scalars(const Rules& rules) const {
  if (resizable != 0) return false;
  if (is_single(shape)) return true;
  if (written_in_place || !std::ranges::all_of(shape, &Extent::is_fixed)) return false;
  const std::int64_t count = count_of(shape).known();
  return count >= 1 && count <= rules.max_scalars();
}

Variant cases_of(const Rules& rules, const Value& value) {
  return value.kind == Kind::variant ? rules.cases_of(value) : Variant{nullptr, {{0, value}}};
}

}  // namespace weft::detail::frontend
