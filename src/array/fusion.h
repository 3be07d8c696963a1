// Making lazy arrays, and deciding when one is better stored than recomputed.
#pragma once
#include <span>

#include "array/node.h"

namespace weft::detail {

/// An expression is cut when it passes this many nodes. That bounds compile time, stack depth, and the
/// buffers that one kernel takes.
inline constexpr int max_fused_nodes = 192;

/// Makes the lazy array that an expression defines. In a trace, an array of one element is computed on the
/// spot. If the expression has grown too large, or keeps too much memory alive, its inputs are stored.
[[nodiscard]] NodePtr derive_node(DType type, Extents shape, Expression&& given);
[[nodiscard]] inline Array derive(DType type, Extents shape, Expression&& expression) {
  return Array(derive_node(type, std::move(shape), std::move(expression)));
}

/// Gives an untraced lazy node another expression, with the same values. Its inputs are small or stored.
void redefine(const NodePtr& node, Expression&& given);

/// The one device that the nodes share; if they have none, the trace's or the current one.
[[nodiscard]] runtime::Context& common_device(std::span<const NodePtr> nodes);

/// Refuses to mix two devices.
void check_same_device(const runtime::Context& a, const runtime::Context& b);

/// Whether its elements can be computed from a linear index, with no index for each axis.
[[nodiscard]] bool is_linear(const Node& node);
/// Whether an element costs no more to compute than to load.
[[nodiscard]] bool is_cheap(const Expression& expression);
/// Whether computing it once beats computing it at each use.
[[nodiscard]] bool worth_storing(const Node& node, const Expression& expression);
[[nodiscard]] bool worth_storing(const Node& node);
/// Whether it is so few operations on stored arrays that computing it twice beats a store and a load. The
/// caller holds platform::lock_state.
[[nodiscard]] bool is_shallow(const Node& node, const Expression& expression);
/// Whether it is so few steps from one stored array that a stored copy would never be faster. The caller
/// holds the same lock.
[[nodiscard]] bool is_trivial(const Node& node, const Expression& expression);
/// Whether it could be stored without taking much more memory than it already keeps alive.
[[nodiscard]] bool can_afford_storing(const Node& node, const Expression& expression);
/// Stores a node whose elements will each be read many times, unless recomputing them is cheaper.
[[nodiscard]] NodePtr for_reuse(const NodePtr& node);

/// Whether `input_node` is `node`, or is needed to compute it.
[[nodiscard]] bool depends_on(const Node& node, const Node& input_node);

}  // namespace weft::detail
