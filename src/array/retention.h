// Keeps small lazy arrays from holding large ones alive.
//
// A row of a matrix is an expression that reads the matrix, so it retains the whole matrix. A loop that saves
// one row from each step would keep every step's matrix. Storing every slice at once would prevent that, but
// most slices are used at once in a larger expression, and should be fused into it. So such a "retainer" gets
// a grace period, measured in allocated bytes. If it is still alive once the program has allocated half as
// much again as it retains, it is stored, which frees its inputs.
#pragma once
#include <cstdint>
#include <span>

#include "array/node.h"

namespace weft::detail {

/// What a new untraced node keeps alive, if it is much smaller than that. Otherwise 0.
[[nodiscard]] double retained_bytes(const Node& node, const Expression& expression);
/// Starts the grace period of such a node.
void track_retention(const NodePtr& node, double held);
/// Stores the retainers whose grace period will be over once this many more bytes are allocated. Those that
/// read one of `coming`, which are about to be computed, wait for another time.
void store_due_retainers(std::int64_t coming_bytes, std::span<const NodePtr> coming = {});
void store_all_retainers();

}  // namespace weft::detail
