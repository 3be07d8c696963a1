// Values that are `[]` on some paths through a kernel, and have elements on others.
//
// After `y = []; if c, y = [a b]; end`, neither extent of y is known, so y could not stay in registers or be
// treated as a row. Such a value therefore keeps the shape that it has when it is not empty, here 1x2,
// together with the condition under which it is `[]`.
#pragma once
#include <source_location>

#include "matlab/values/numeric.h"

namespace weft::matlab {

/// If `a` is `[]` on some paths but not on others, returns the condition under which it is, and its shape
/// otherwise. If not, returns null.
[[nodiscard]] const MaybeEmpty* maybe_empty_of(const Value& a);
/// Marks `a` as being `[]` where a logical scalar holds. It must already have no elements there.
[[nodiscard]] Value empty_where(const Array& condition, const Value& a);
/// The value of `a` on the paths where it is `[]`, and on the others.
[[nodiscard]] Value when_empty(const Value& a);
[[nodiscard]] Value when_not_empty(const Value& a);
/// Returns `a` as an ordinary array, whose shape is right on every path. It assumes that `a` is not `[]`
/// here, and if that is refuted, gives it traced extents. `instance` tells apart the operands of one
/// operation.
[[nodiscard]] Value with_exact_shape(const Value& a, std::uint64_t instance = 0,
                                     std::source_location where = std::source_location::current());

}  // namespace weft::matlab
