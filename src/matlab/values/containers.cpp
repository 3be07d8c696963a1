#include "matlab/values/containers.h"

#include <algorithm>

#include "matlab/values/error.h"
#include "matlab/values/known.h"
#include "matlab/values/numeric.h"
#include "matlab/values/variants.h"
#include "ops/pick.h"
#include "weft/frontend/rules.h"

namespace weft::matlab {
namespace {

std::size_t element_count(const Container& a) { return static_cast<std::size_t>(count_of(a.shape).known()); }

std::optional<Value> look_up_array(const Values& items, const Extent& position) {
  constexpr std::int64_t max_table = 1 << 20;
  const Value& first = items.front();
  // Strings are of little use unless they are known.
  const bool alike = std::ranges::all_of(items, [&](const Value& item) {
    return item.is_array() && !item.is_char() && item.type() == first.type() && is_known(item.shape()) &&
           same(item.shape(), first.shape());
  });
  if (!alike || first.is_empty()) return {};
  const std::int64_t total = first.count().known() * std::ssize(items);
  const auto every = [&](auto holds) { return std::ranges::all_of(items, holds); };
  const bool known = every([](const Value& item) { return is_known(item); });
  if (known ? total > max_table : total > 4 * max_listed || !every(is_listed)) return {};
  std::vector<NodePtr> elements;
  for (const Value& item : items) std::ranges::move(elements_of(item), std::back_inserter(elements));
  const Extent count =
      every(is_fixed) || !known ? Extent::fixed(std::ssize(items)) : Extent(std::ssize(items));
  const Extents shape{first.count(), count};
  const Value table = known ? collect(first.type(), shape, std::move(elements))
                            : Value::list(first.type(), shape, std::move(elements));
  return reshaped(detail::take(table.array(), {detail::Pick::whole(shape[0]), detail::Pick::one(position)}),
                  first.shape());
}

}  // namespace

std::optional<std::size_t> field_number(const Container& a, const std::string& name) {
  const auto found = std::ranges::find(a.fields, name);
  if (found == a.fields.end()) return {};
  return found - a.fields.begin();
}

Container with_fields(const Container& a, const std::vector<std::string>& fields) {
  if (a.fields == fields) return a;
  Container result{true, a.shape, fields, {}};
  for (std::size_t element = 0; element < element_count(a); ++element) {
    for (const std::string& field : fields) {
      const auto number = field_number(a, field);
      result.items.push_back(number ? a.items[element * a.fields.size() + *number] : Value::empty());
    }
  }
  return result;
}

Value field_values(const Container& a, const std::string& name) {
  const auto number = field_number(a, name);
  if (!number) raise("Octave:invalid-indexing", "structure has no member '{}'", name);
  Container result{false, a.shape, {}, {}};
  for (std::size_t k = *number; k < a.items.size(); k += a.fields.size()) result.items.push_back(a.items[k]);
  return Value(std::move(result));
}

Value with_field(const Container& a, const std::string& name, std::span<const Value> values) {
  std::vector<std::string> fields = a.fields;
  const std::size_t number = field_number(a, name).value_or(fields.size());
  if (number == fields.size()) fields.push_back(name);
  Container result = with_fields(a, fields);
  for (std::size_t k = 0; k < values.size(); ++k) result.items[k * fields.size() + number] = values[k];
  return Value(std::move(result));
}

Value element_at(const Container& a, std::size_t position) {
  const auto first = a.items.begin() + static_cast<std::ptrdiff_t>(position * width_of(a));
  return Value(Container{
      a.is_struct, scalar_shape(), a.fields, {first, first + static_cast<std::ptrdiff_t>(width_of(a))}});
}

std::optional<Value> look_up_fields(const Values& items, const Extent& position, LookUp look_up_field) {
  Container result = items.front().container();
  const bool alike = std::ranges::all_of(items, [&](const Value& item) {
    return item.is_struct() && item.container().fields == result.fields && same(item.shape(), result.shape);
  });
  if (!alike) return {};
  for (std::size_t k = 0; k < result.items.size(); ++k) {
    Values column;
    for (const Value& item : items) column.push_back(item.container().items[k]);
    const std::optional<Value> found = look_up_field(column, position);
    if (!found) return {};
    result.items[k] = *found;
  }
  return Value(std::move(result));
}

std::optional<Value> look_up(const Values& items, const Extent& position) {
  const Value& first = items.front();
  if (std::ranges::all_of(items, [&](const Value& item) { return item.is(first); })) return first;
  if (first.is_struct()) return look_up_fields(items, position, look_up);
  return first.is_array() ? look_up_array(items, position) : std::nullopt;
}

std::optional<Value> look_up_by_class(const Values& items, const Extent& position) {
  if (!std::ranges::all_of(items, &Value::is_array)) return {};
  std::vector<Case> cases;
  Values tags;
  for (const Value& item : items) {
    const auto own =
        std::ranges::find_if(cases, [&](const Case& each) { return is_same_class(each.value, item); });
    const auto number = static_cast<int>(own - cases.begin());
    if (own == cases.end()) cases.push_back({number, item});
    tags.emplace_back(detail::constant(number, frontend::variant_tag_type));
  }
  for (Case& each : cases) {
    // Where the item has another class, the tag never selects this table, so any item of this class can fill
    // the gap.
    Values table = items;
    std::ranges::replace_if(
        table, [&](const Value& item) { return !is_same_class(each.value, item); }, each.value);
    const std::optional<Value> found = look_up(table, position);
    if (!found) return {};
    each.value = *found;
  }
  const std::optional<Value> tag = look_up(tags, position);
  return tag ? std::optional(variant_of(operand(*tag), std::move(cases))) : std::nullopt;
}

}  // namespace weft::matlab
