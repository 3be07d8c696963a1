// Making lazy arrays, and deciding when one is better stored than recomputed.
#pragma once
#include <span>

#include "array/node.h"

namespace weft::detail {

/// Makes the lazy array that an expression defines. In a trace, an array of one element is computed on the
/// spot. If the expression has grown too large, or keeps too much memory alive, its inputs are stored.
[[nodiscard]] Array derive(DType type, Extents shape, Expression expression);

/// The one device that the nodes share; if they have none, the trace's or the current one.
[[nodiscard]] runtime::Context& common_device(std::span<const NodePtr> nodes);

/// Refuses to mix two devices.
void check_same_device(const runtime::Context& a, const runtime::Context& b);

/// Whether its elements can be computed from a linear index, with no index for each axis.
[[nodiscard]] bool is_linear(const Node& node);
/// Whether an element costs no more to compute than to load.
[[nodiscard]] bool is_cheap(const Expression& expression);
/// Whether computing it once beats computing it at each use.
[[nodiscard]] bool worth_storing(const Node& node);
/// Whether it could be stored without taking much more memory than it already keeps alive.
[[nodiscard]] bool can_afford_storing(const Node& node, const Expression& expression);
/// Stores a node whose elements will each be read many times, unless recomputing them is cheaper.
[[nodiscard]] NodePtr for_reuse(const NodePtr& node);

/// Whether `input_node` is `node`, or is needed to compute it.
[[nodiscard]] bool depends_on(const Node& node, const Node& input_node);

}  // namespace weft::detail
