#include "matlab/values/merge_rules.h"

#include <algorithm>

#include "matlab/values/containers.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "matlab/values/variants.h"

namespace weft::matlab {
namespace {

using Kind = frontend::Value::Kind;

constexpr frontend::Traits complex_trait = 1;
/// The array's tag then says where it stays complex. See narrowing.h.
constexpr frontend::Traits stays_complex_trait = 2;

/// A container that grows in a loop would otherwise gain a case in every trace.
constexpr int max_container_cases = 8;

Kind kind_for_merging(const Value& a) {
  switch (a.kind()) {
    case Value::Kind::undefined: return Kind::unset;
    case Value::Kind::array: return Kind::array;
    case Value::Kind::colon: return Kind::opaque;
    case Value::Kind::cell:
    case Value::Kind::structure:
    case Value::Kind::handle: return Kind::record;
    case Value::Kind::variant: return Kind::variant;
    case Value::Kind::foreign: break;
  }
  return Kind::conflict;
}

frontend::Value wrap(const Value& a) {
  const MaybeUnset* maybe_unset = a.maybe_unset();
  const Value& content = maybe_unset != nullptr ? maybe_unset->value : a;
  if (!content.is_defined()) return {};
  return {kind_for_merging(content), std::make_shared<Value>(content),
          maybe_unset != nullptr ? maybe_unset->is_set : nullptr};
}

const Value& content_of(const frontend::Value& value) { return value.as<Value>(); }

Value unwrap(const frontend::Value& value) {
  if (value.kind == Kind::unset) return {};
  return value.is_set ? Value(MaybeUnset{content_of(value), value.is_set}) : content_of(value);
}

bool is_container(const Value& a) { return a.is_cell() || a.is_struct(); }

bool is_same_function(const Handle& a, const Handle& b) {
  return a.name == b.name && a.code == b.code && a.parent_call == b.parent_call &&
         std::ranges::equal(a.captures, b.captures, {}, &Capture::name, &Capture::name);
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

/// `a`, which is `[]` where the merge says so.
Value with_empty_paths(const Value& a, const frontend::MergedArray& merged) {
  Numeric numeric{.type = merged.type,
                  .shape = a.shape(),
                  .node = a.array().node(),
                  .maybe_empty = MaybeEmpty{merged.is_placeholder, a.shape()},
                  .backing = a.numeric().backing};
  // A resizable array has no elements on those paths already.
  if (!merged.is_resizable) {
    Extent& extent = numeric.shape[a.is_scalar() ? 1 : vector_axis(numeric.shape).value_or(0)];
    extent = choose(Array(merged.is_placeholder), Extent::fixed(0), extent);
    numeric.backing.reset();
  }
  return Value(std::move(numeric));
}

class MergeRules final : public frontend::Rules {
  using Ref = frontend::Value;

  [[nodiscard]] bool is_copy(const Ref& a, const Ref& b) const override {
    return content_of(a).is(content_of(b));
  }

  [[nodiscard]] bool is_same_constant(const Ref& a, const Ref& b) const override {
    return (a.kind == Kind::opaque && b.kind == Kind::opaque) ||
           matlab::is_same_constant(content_of(a), content_of(b));
  }

  [[nodiscard]] std::uint64_t region_of(const Ref& value) const override {
    return matlab::region_of(content_of(value));
  }

  [[nodiscard]] bool carries_eagerly(const Ref& value, bool /*in_loop*/, bool maybe_unset) const override {
    const Value& a = content_of(value);
    return maybe_unset && a.is_array() && a.is_scalar() && !a.is_char();
  }

  [[nodiscard]] bool accepts(const Ref& model, const Ref& value) const override {
    const Value& a = content_of(model);
    const Value& b = content_of(value);
    if (a.kind() != b.kind()) return false;
    if (a.is_array()) return is_same_class(a, b);
    if (a.is_handle()) return is_same_function(a.function(), b.function());
    return same(a.shape(), b.shape()) && has_fields_of(a.container(), b.container());
  }

  [[nodiscard]] frontend::ArrayInfo inspect(const Ref& /*model*/, const Ref& value) const override {
    const Value& a = content_of(value);
    if (is_0x0(a)) return {};
    const Numeric& numeric = a.numeric();
    const auto& maybe_empty = numeric.maybe_empty;
    return {.shape = maybe_empty ? &maybe_empty->otherwise : &numeric.shape,
            .is_placeholder = maybe_empty ? maybe_empty->when : nullptr,
            .traits = (is_complex(numeric.type) ? complex_trait : 0) |
                      (numeric.stays_complex ? stays_complex_trait : 0),
            .backing = numeric.backing ? &*numeric.backing : nullptr,
            .free_elements = is_listed(a) ? std::optional(numeric.type) : std::nullopt};
  }

  [[nodiscard]] frontend::ArrayFormat format(const Ref& model, frontend::Traits traits) const override {
    const DType part = part_type(content_of(model).type());
    return {(traits & complex_trait) != 0 ? complex_type(part) : part,
            (traits & stays_complex_trait) != 0 ? std::optional(boolean) : std::nullopt};
  }

  [[nodiscard]] std::int64_t max_scalars() const override { return max_listed; }

  [[nodiscard]] Array elements(const Ref& value, DType type) const override {
    return convert(content_of(value).array(), type);
  }

  [[nodiscard]] Array element(const Ref& value, std::int64_t position, DType type) const override {
    return convert(content_of(value).element(position), type);
  }

  [[nodiscard]] Array tag(const Ref& value) const override { return stays_complex(content_of(value)); }

  [[nodiscard]] Ref make_array(const Ref& model, const frontend::MergedArray& merged) const override {
    Value a = merged.shape == nullptr ? Value::host(merged.type, {0, 0}, nullptr, Origin::fixed)
              : merged.local          ? backed_by(*merged.local)
                                      : Value::list(merged.type, *merged.shape, merged.elements);
    if (merged.is_placeholder) a = with_empty_paths(a, merged);
    if (merged.tag) a = complex_where(Array(merged.tag), a);
    return wrap(like(content_of(model), a));
  }

  [[nodiscard]] std::size_t part_count(const Ref& model) const override {
    const Value& a = content_of(model);
    return a.is_handle() ? a.function().captures.size() : a.container().items.size();
  }

  [[nodiscard]] Ref part(const Ref& model, const Ref& record, std::size_t k) const override {
    const Value& a = content_of(model);
    const Value& b = content_of(record);
    if (a.kind() != b.kind()) return {};
    if (a.is_handle())
      return is_same_function(a.function(), b.function()) ? wrap(b.function().captures[k].value) : Ref();
    if (!same(a.shape(), b.shape())) return {};
    const Container& items = b.container();
    if (!items.is_struct) return wrap(items.items[k]);
    const std::vector<std::string>& fields = a.container().fields;
    const auto number = field_number(items, fields[k % fields.size()]);
    return number ? wrap(items.items[k / fields.size() * items.fields.size() + *number]) : Ref();
  }

  [[nodiscard]] Ref extended(const Ref& model, const Ref& record) const override {
    if (!content_of(record).is_struct()) return model;
    Value wider = content_of(model);
    for (const std::string& field : content_of(record).container().fields) {
      if (!field_number(wider.container(), field)) wider = with_field(wider.container(), field, {});
    }
    return wrap(wider);
  }

  [[nodiscard]] Ref make_record(const Ref& model, const frontend::Values& parts) const override {
    if (content_of(model).is_handle()) {
      Handle handle = content_of(model).function();
      for (std::size_t k = 0; k < parts.size(); ++k) handle.captures[k].value = unwrap(parts[k]);
      return wrap(Value::handle(std::move(handle)));
    }
    Container container = content_of(model).container();
    container.items = from_frontend(parts);
    return wrap(Value(std::move(container)));
  }

  [[nodiscard]] frontend::Variant cases_of(const Ref& variant) const override {
    const Variant& own = *content_of(variant).variant();
    frontend::Variant result{own.tag, {}};
    for (const Case& each : own.cases) result.cases.push_back({each.number, wrap(each.value)});
    return result;
  }

  [[nodiscard]] int case_number(const Ref& value, std::size_t position) const override {
    return default_tag(content_of(value), position);
  }

  [[nodiscard]] std::optional<Ref> refuse_case(const frontend::Values& models,
                                               const Ref& value) const override {
    const Value& a = content_of(value);
    if (!is_container(a) || std::ranges::count_if(models, is_container, content_of) < max_container_cases)
      return {};
    return wrap(Value::foreign("variable that is " + disagreement(content_of(models.back()), a)));
  }

  [[nodiscard]] Ref make_variant(const frontend::Variant& variant) const override {
    std::vector<Case> cases;
    cases.reserve(variant.cases.size());
    for (const frontend::Case& each : variant.cases) cases.push_back({each.number, content_of(each.value)});
    std::ranges::sort(cases, {}, &Case::number);
    return wrap(Value(Variant{variant.tag, std::move(cases), variant.is_mirrored}));
  }

  [[nodiscard]] bool can_mirror(DType type) const override { return type == boolean || is_float(type); }

  [[nodiscard]] Ref mirror(const Ref& value) const override { return wrap(as_single(content_of(value))); }
};

}  // namespace

const frontend::Rules& merge_rules() {
  static const MergeRules rules;
  return rules;
}

frontend::Values to_frontend(const Values& values) {
  frontend::Values wrapped(values.size());
  std::ranges::transform(values, wrapped.begin(), wrap);
  return wrapped;
}

Values from_frontend(const frontend::Values& wrapped) {
  Values values(wrapped.size());
  std::ranges::transform(wrapped, values.begin(), unwrap);
  return values;
}

}  // namespace weft::matlab
