// Subscripts in parentheses, on arrays, cell arrays and struct arrays. They count from 1.
#pragma once
#include <span>
#include <string_view>

#include "matlab/values/value.h"

namespace weft::matlab {

/// a(subscripts). `name` is the variable's, for errors.
[[nodiscard]] Value index(const Value& a, std::span<const Value> subscripts, std::string_view name = {});

/// target(subscripts) = value, which may grow it or change its class. It happens in place if nothing else
/// refers to the target. After an error the target is unchanged.
void assign(Value& target, std::span<const Value> subscripts, const Value& value);

/// target(subscripts) = []
void erase(Value& target, std::span<const Value> subscripts);

/// What `end` means as subscript number `position`, counted from 0, of `count`.
[[nodiscard]] Extent end_of(const Value& a, std::size_t position, std::size_t count);

}  // namespace weft::matlab
