// Assignment to most of an array, as an expression.
#pragma once
#include "ops/pick.h"

namespace weft::detail {

/// Whether the picks are a box, with a span or a position along each axis, that covers much of the array.
[[nodiscard]] bool is_large_box(const Picks& picks, const Extents& whole);

/// The lazy array that has `value` inside such a box and `old` around it. It takes one pass, where a copy and
/// then a write would take two.
[[nodiscard]] NodePtr overlay(const NodePtr& old, const Picks& picks, const NodePtr& value);

}  // namespace weft::detail
