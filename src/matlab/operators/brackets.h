// Brackets of several rows.
#pragma once
#include <span>
#include <vector>

#include "matlab/values/value.h"

namespace weft::matlab {

/// Whether concatenating each row by itself could differ, on some path, from converting every part straight
/// to the class of the whole, as in [single(1), 16777217; int32([1 2])].
[[nodiscard]] bool needs_common_class(std::span<const Value> parts);

/// [a, b; c, d]. The parts are in reading order, and each row takes as many as that of `layout` has.
[[nodiscard]] Value concatenate_rows(std::span<const Value> parts, const std::vector<Values>& layout);

}  // namespace weft::matlab
