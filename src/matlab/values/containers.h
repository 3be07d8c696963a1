// Cell arrays and struct arrays.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "matlab/values/value.h"

namespace weft::matlab {

/// How many items each element has: one for a cell array, and one for each field of a struct array.
[[nodiscard]] inline std::size_t width_of(const Container& a) { return a.is_struct ? a.fields.size() : 1; }
[[nodiscard]] std::optional<std::size_t> field_number(const Container& a, const std::string& name);
/// The same elements with exactly these fields. New ones are `[]`.
[[nodiscard]] Container with_fields(const Container& a, const std::vector<std::string>& fields);
/// One field of every element, as a cell array of the same shape.
[[nodiscard]] Value field_values(const Container& a, const std::string& name);
/// Sets a field in every element.
[[nodiscard]] Value with_field(const Container& a, const std::string& name, std::span<const Value> values);
/// One element, as a 1x1 container.
[[nodiscard]] Value element_at(const Container& a, std::size_t position);

using LookUp = std::optional<Value> (*)(const Values& items, const Extent& position);
/// The struct at a traced position, if all have the same fields and size, and each field can be looked up.
[[nodiscard]] std::optional<Value> look_up_fields(const Values& items, const Extent& position,
                                                  LookUp look_up_field);
/// The item at a traced position, without branching. That works for small arrays of one class and size,
/// and for structs of those.
[[nodiscard]] std::optional<Value> look_up(const Values& items, const Extent& position);
/// Likewise for arrays of several classes, if those of each class have one size. The result is a variant.
[[nodiscard]] std::optional<Value> look_up_by_class(const Values& items, const Extent& position);

}  // namespace weft::matlab
