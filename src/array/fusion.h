// Making lazy arrays, and deciding when one is better stored than recomputed.
#pragma once
#include <span>

#include "array/node.h"

namespace weft::detail {

/// The array that an expression computes. In a trace, a single element is computed on the spot. An expression
/// that has grown too large, or keeps too much memory alive, is stored.
[[nodiscard]] Array derive(DType type, Extents shape, Expression expression);

/// The one device that the nodes share; if they have none, the trace's or the current one.
[[nodiscard]] runtime::Context& common_device(std::span<const NodePtr> nodes);

/// Refuses to mix two devices.
void check_same_device(const runtime::Context& a, const runtime::Context& b);

/// Whether a linear index serves it as well as one for each axis.
[[nodiscard]] bool is_linear(const Node& node);
/// Whether an element costs no more to compute than to load.
[[nodiscard]] bool is_cheap(const Expression& expression);
/// Whether computing it once beats computing it at each use.
[[nodiscard]] bool worth_storing(const Node& node);
/// Whether it could be stored without taking much more memory than it already keeps alive.
[[nodiscard]] bool can_afford_storing(const Node& node, const Expression& expression);
/// The same values, ready for elements to be read many times each.
[[nodiscard]] NodePtr for_reuse(const NodePtr& node);

/// Whether `part` is `node`, or is needed to compute it.
[[nodiscard]] bool depends_on(const Node& node, const Node& part);

}  // namespace weft::detail
