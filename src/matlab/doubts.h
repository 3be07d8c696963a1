// Values that are `[]`, or logical, on some paths through a kernel only.
#pragma once
#include <source_location>
#include <span>

#include "matlab/numeric.h"

namespace weft::matlab {

/// Null unless it is `[]` on some paths only.
[[nodiscard]] const Blank* blank_of(const Value& a);
/// `a`, except that it is `[]` where a logical scalar holds. There it must have no elements.
[[nodiscard]] Value blank_where(const Array& condition, const Value& a);
/// What it is on the paths where it is `[]`, and on the others.
[[nodiscard]] Value as_blank(const Value& a);
[[nodiscard]] Value as_solid(const Value& a);
/// The same array with a shape that is right on every path: its usual one, unless an element has `[]` here.
/// `variant` tells apart the operands of one operation.
[[nodiscard]] Value with_exact_shape(const Value& a, std::uint64_t variant = 0,
                                     std::source_location where = std::source_location::current());
/// Refuses the elements for which `a` is the double `[]`, although its class on other paths is `type`.
void require_own_class(const Value& a, DType type);

/// Null unless it is logical on some paths and numeric on others. Then, a logical scalar that says which.
[[nodiscard]] NodePtr logical_when(const Value& a);
/// `a`, which is logical where a condition holds, if there is one.
[[nodiscard]] Value logical_where(const NodePtr& condition, const Value& a);
/// `result`, which is made of the elements of `parts`, and so is logical where they all are.
[[nodiscard]] Value logical_like(std::span<const Value> parts, const Value& result);

}  // namespace weft::matlab
