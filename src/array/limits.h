// Limits that keep traced sizes from overflowing, and traced functions from growing without end.
#pragma once
#include <cstddef>
#include <span>

#include "array/node.h"

namespace weft::detail {

/// This counts instructions before the passes, which remove most of them. runtime/compile.cpp limits the
/// rest.
inline constexpr std::size_t max_traced_instructions = std::size_t{1} << 20;
/// The deepest nesting of loops and branches. Tracing, the passes and the drivers' compilers all recurse on
/// it.
inline constexpr std::size_t max_nesting = 1000;

/// Refuses to go on with a trace that has passed those limits, or has been cancelled.
void check_progress();

/// As check_limits, but it also emits a check for traced extents. Call it for any shape that may be larger
/// than its operands'. Then no sum or product of an existing array's extents can overflow.
void check_count(const Extents& shape);
/// As check_count, but it emits nothing if the extents are among those of one of these arrays.
void check_growth(const Extents& shape, std::span<const NodePtr> sources);

/// last - first, for any two numbers of the user's. Where that would wrap it is 2^63 - 1, or its negative.
[[nodiscard]] Extent saturated_distance(const Extent& first, const Extent& last);

}  // namespace weft::detail
