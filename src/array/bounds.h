// Follows what is known of whole-number arrays, from where they are made to where they are subscripts.
//
//   fired = find(v > 30);  u(fired + n) = u(fired + n) + 2;
//
// `find` gives distinct positions within v, and adding n keeps them distinct. So the assignment needs no
// kernel to check them, none to find which of two equal ones wins, and no temporary.
#pragma once
#include <optional>

#include "array/node.h"

namespace weft::detail {

/// The bounds of an operation's result, if it is exact and they follow from its operands'.
[[nodiscard]] std::optional<Bounds> bounds_after(ir::Op op, DType result, std::span<const NodePtr> operands);

/// Gives a node that has just been made these bounds, if it is an untraced array.
inline void set_bounds(Node& node, const std::optional<Bounds>& bounds) {
  if (bounds && node.form == Node::Form::array && node.region == 0) node.bounds = bounds;
}

/// Whether a node's bounds may stand in for a check. They may not in a kernel, which is replayed with other
/// arrays, nor in an audit, which changes the arithmetic.
[[nodiscard]] bool can_rely_on_bounds(const Node& node);

}  // namespace weft::detail
