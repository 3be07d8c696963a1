// Keeps small lazy arrays from holding large ones alive.
//
// A row of a matrix is an expression that reads the matrix, so a loop that keeps a row of each step would
// keep every step. Storing each slice at once would cost the many that are only part of an expression their
// fusion. Instead, one that is still alive when as much memory again is about to be taken is stored then.
#pragma once
#include <cstdint>

#include "array/node.h"

namespace weft::detail {

/// Takes note of a new untraced node, if it is much smaller than what its expression reads.
void watch_for_pinning(const NodePtr& node, const Expression& expression);
/// Stores the noted nodes that are due, given that so many more bytes are about to be taken.
void release_pins(std::int64_t coming_bytes);
void release_all_pins();

}  // namespace weft::detail
