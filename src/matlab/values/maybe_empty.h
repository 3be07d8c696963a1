// Values that are `[]` on some paths through a kernel only.
#pragma once
#include <source_location>

#include "matlab/values/numeric.h"

namespace weft::matlab {

/// Null unless it is `[]` on some paths only.
[[nodiscard]] const MaybeEmpty* maybe_empty_of(const Value& a);
/// `a`, except that it is `[]` where a logical scalar holds. There it must have no elements.
[[nodiscard]] Value empty_where(const Array& condition, const Value& a);
/// What it is on the paths where it is `[]`, and on the others.
[[nodiscard]] Value when_empty(const Value& a);
[[nodiscard]] Value when_not_empty(const Value& a);
/// The same array with a shape that is right on every path: its usual one, unless an element has `[]` here.
/// `instance` tells apart the operands of one operation.
[[nodiscard]] Value with_exact_shape(const Value& a, std::uint64_t instance = 0,
                                     std::source_location where = std::source_location::current());

}  // namespace weft::matlab
