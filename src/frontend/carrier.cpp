#include "frontend/carrier.h"

#include <algorithm>

#include "array/map.h"
#include "array/trace.h"

namespace weft::detail::frontend {
namespace {

using Form = Layout::Form;
using Kind = Value::Kind;

std::unique_ptr<Variable> declare(DType type) { return std::make_unique<Variable>(constant(0, type)); }

NodePtr read_if_declared(const std::unique_ptr<Variable>& variable) {
  return variable ? variable->read() : nullptr;
}

Array truth(bool value) { return constant(value ? 1 : 0, boolean); }

ir::Value begin_if(const NodePtr& condition) {
  Trace& trace = Trace::active();
  return trace.begin_if(trace.only_element(condition).re);
}

/// Whether a local array that holds a value of this shape can hold every value of the layout.
bool has_room(const Backing& backing, const Extents& shape, const Layout& layout) {
  if (backing.rank != layout.shape.size()) return false;
  for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
    if ((backing.resizable >> axis & 1U) != 0) continue;
    if ((layout.resizable >> axis & 1U) != 0 || !same(layout.shape[axis], extent_of(shape, axis)))
      return false;
  }
  return true;
}

Array in_rank_of(const Layout& layout, const Array& elements, Extents shape) {
  shape.resize(layout.shape.size(), Extent::fixed(1));
  return with_shape(elements, shape);
}

/// The element type of a value that is certain to be an array of one element.
std::optional<DType> scalar_type(const Rules& rules, const Value& value) {
  if (value.kind != Kind::array) return {};
  const ArrayInfo info = rules.inspect(value, value);
  if (info.shape == nullptr || info.is_placeholder || !is_single(*info.shape)) return {};
  return rules.format(value, info.traits).element;
}

std::optional<DType> scalar_type(const Rules& rules, const Layout& layout) {
  if (layout.form == Form::constant) return scalar_type(rules, layout.model);
  if (layout.form != Form::array || layout.maybe_placeholder || !is_single(layout.shape)) return {};
  return rules.format(layout.model, layout.traits).element;
}

/// The case of a variant that mirrors the others, if any. See Rules::can_mirror.
std::optional<std::size_t> mirror_of(const Rules& rules, const Layout& layout) {
  std::optional<std::size_t> mirror;
  for (std::size_t k = 0; k < layout.parts.size(); ++k) {
    const std::optional<DType> type = scalar_type(rules, layout.parts[k]);
    if (!type || !rules.can_mirror(*type)) return {};
    if (layout.parts[k].form == Form::array && type == f32) mirror = k;
  }
  return mirror;
}

}  // namespace

Carrier::Carrier(const MergeSite& site, const WriteLog& writes, const Layout& layout, const Value& entry,
                 std::vector<const Variable*>& taken)
    : rules_(&site.rules), writes_(&writes) {
  if (layout.maybe_unset && layout.form != Form::unseen) is_set_ = declare(boolean);
  if (layout.form == Form::array) declare_array(layout, layout.own_case(*rules_, entry), site.is_loop, taken);
  if (layout.form == Form::variant) tag_ = declare(variant_tag_type);
  for (std::size_t k = 0; k < layout.parts.size(); ++k)
    parts_.emplace_back(site, writes, layout.parts[k], layout.part_of(*rules_, entry, k), taken);
}

void Carrier::declare_array(const Layout& layout, const Value& entry, bool is_loop,
                            std::vector<const Variable*>& taken) {
  const ArrayFormat format = rules_->format(layout.model, layout.traits);
  type_ = format.element;
  if (!layout.has_shape) return;
  if (layout.maybe_placeholder) is_placeholder_ = declare(boolean);
  if (format.tag) tag_ = declare(*format.tag);

  // The variables start with the entry's value if it arrives anyway, as in a loop, or if that costs nothing.
  const ArrayInfo info = entry.kind == Kind::array ? rules_->inspect(layout.model, entry) : ArrayInfo();
  const bool has_elements = info.shape != nullptr && !info.is_placeholder;
  if (layout.is_in_scalars(*rules_)) {
    const bool starts = has_elements && is_known(*info.shape) && same(*info.shape, layout.shape) &&
                        (is_loop || info.free_elements == type_);
    for (std::int64_t k = 0; k < count_of(layout.shape).known(); ++k)
      scalars_.push_back(starts ? std::make_unique<Variable>(rules_->element(entry, k, type_))
                                : declare(type_));
    if (starts) held_ = entry;
    return;
  }
  const Backing* backing = current_backing(info);
  if (backing != nullptr && backing->variable->type() == type_ && has_room(*backing, *info.shape, layout) &&
      std::ranges::find(taken, backing->variable.get()) == taken.end()) {
    local_ = backing->variable;
    resizable_ = backing->resizable;
  } else {
    const bool starts = has_elements && is_loop;
    resizable_ = layout.resizable;
    local_ =
        std::make_shared<Variable>(starts ? in_rank_of(layout, rules_->elements(entry, type_), *info.shape)
                                          : expand(constant(0, type_), layout.shape),
                                   resizable_);
    if (starts) held_ = entry;
  }
  taken.push_back(local_.get());
}

const Backing* Carrier::current_backing(const ArrayInfo& info) const {
  return info.backing != nullptr && writes_->is_current(*info.backing) ? info.backing : nullptr;
}

void Carrier::store(const Layout& layout, const Value& value, Origins origin) {
  if (layout.form == Form::conflict) return;
  if (is_set_) is_set_->write(value.is_set ? Array(value.is_set) : truth(value.kind != Kind::unset));
  if (value.kind == Kind::unset) return;
  const Value content = where_set(value);
  if (layout.form == Form::variant) return store_cases(layout, content, origin);
  if (layout.form == Form::array) return store_array(layout, content);
  for (std::size_t k = 0; k < parts_.size(); ++k)
    parts_[k].store(layout.parts[k], layout.part_of(*rules_, content, k), origin);
}

void Carrier::store_array(const Layout& layout, const Value& value) {
  const ArrayInfo info = rules_->inspect(layout.model, value);
  if (is_placeholder_)
    is_placeholder_->write(info.is_placeholder ? Array(info.is_placeholder) : truth(info.shape == nullptr));
  if (tag_) tag_->write(rules_->tag(value));
  const Backing* backing = current_backing(info);
  if (held_.kind == Kind::array && rules_->is_copy(value, held_)) return;
  if (backing != nullptr && backing->variable == local_) return;

  const auto clear = [&] {
    if (local_ && layout.resizable != 0) local_->resize(layout.shape);
  };
  if (info.shape == nullptr) return clear();
  if (!info.is_placeholder) return store_elements(layout, value, *info.shape);
  Region test(Trace::active(), Region::Kind::branch, begin_if(info.is_placeholder));
  clear();
  test.otherwise();
  store_elements(layout, value, *info.shape);
  test.close();
}

void Carrier::store_elements(const Layout& layout, const Value& value, const Extents& shape) {
  if (local_) return local_->write(in_rank_of(layout, rules_->elements(value, type_), shape));
  for (std::int64_t k = 0; const Register& scalar : scalars_)
    scalar->write(rules_->element(value, k++, type_));
}

void Carrier::store_cases(const Layout& layout, const Value& value, Origins origin) {
  const Variant variant = cases_of(*rules_, value);
  std::vector<std::size_t> parts;
  std::vector<int> old_numbers;
  std::vector<int> numbers;
  for (const Case& each : variant.cases) {
    parts.push_back(layout.part_number(*rules_, each.value));
    old_numbers.push_back(each.number);
    numbers.push_back(rules_->case_number(each.value, parts.back()));
  }
  tag_->write(renumbered(variant.tag, old_numbers, numbers));
  case_origins_.resize(layout.parts.size());
  const std::optional<std::size_t> mirror = mirror_of(*rules_, layout);
  if (mirror) parts_[*mirror].store(layout.parts[*mirror], rules_->mirror(value), origin);

  for (std::size_t k = 0; k < parts.size(); ++k) {
    const Case& each = variant.cases[k];
    const Layout& part = layout.parts[parts[k]];
    case_origins_[parts[k]] |= origin;
    if (part.form == Form::constant || parts[k] == mirror) continue;
    // Writing a scalar that is not wanted is quicker than testing for it.
    const bool is_harmless = scalar_type(*rules_, each.value) && part.is_in_scalars(*rules_) &&
                             std::ranges::count(parts, parts[k]) == 1;
    std::optional<Region> test;
    if (variant.tag && !is_harmless) {
      const Array holds = map(ir::Op::eq, {Array(variant.tag), constant(each.number, variant_tag_type)});
      test.emplace(Trace::active(), Region::Kind::branch, begin_if(holds.node()));
    }
    parts_[parts[k]].store(part, each.value, origin);
    if (test) test->close();
  }
}

Value Carrier::read(const Layout& layout, Origins origins) {
  Value value = read_content(layout, origins);
  if (layout.maybe_unset && value.kind != Kind::unset) value.is_set = is_set_->read();
  return value;
}

Value Carrier::read_content(const Layout& layout, Origins origins) {
  if (layout.is_guess && (origins & from_earlier_trace) == 0) return {};
  if (layout.form == Form::array) return read_array(layout);
  if (layout.form == Form::variant) return read_cases(layout, origins);
  if (layout.form != Form::record) return layout.model;
  Values parts;
  parts.reserve(parts_.size());
  for (std::size_t k = 0; k < parts_.size(); ++k) parts.push_back(parts_[k].read(layout.parts[k], origins));
  return rules_->make_record(layout.model, parts);
}

Value Carrier::read_array(const Layout& layout) {
  MergedArray merged{.traits = layout.traits,
                     .type = type_,
                     .shape = layout.has_shape ? &layout.shape : nullptr,
                     .is_resizable = layout.resizable != 0};
  for (const Register& scalar : scalars_) merged.elements.push_back(scalar->read());
  if (local_) merged.local = writes_->read(local_, resizable_);
  merged.is_placeholder = read_if_declared(is_placeholder_);
  merged.tag = read_if_declared(tag_);
  Value value = rules_->make_array(layout.model, merged);
  held_ = local_ ? Value() : value;
  return value;
}

Value Carrier::read_cases(const Layout& layout, Origins origins) {
  case_origins_.resize(layout.parts.size());
  const auto is_read = [&](std::size_t k) {
    return ((case_origins_[k] | from_earlier_trace) & origins) != 0;
  };
  std::vector<Case> cases;
  for (std::size_t k = 0; k < layout.parts.size(); ++k) {
    if (!is_read(k)) continue;
    const Layout& part = layout.parts[k];
    cases.push_back({rules_->case_number(part.model, k),
                     part.form == Form::constant ? part.model : parts_[k].read(part, origins)});
  }
  if (cases.size() < 2) return cases.empty() ? Value() : cases.front().value;
  const std::optional<std::size_t> mirror = mirror_of(*rules_, layout);
  return rules_->make_variant({tag_->read(), std::move(cases), mirror && is_read(*mirror)});
}

bool Carrier::outgrows_entry() const {
  return std::ranges::find(case_origins_, from_entry) != case_origins_.end() ||
         std::ranges::any_of(parts_, &Carrier::outgrows_entry);
}

}  // namespace weft::detail::frontend
