// Keeps lazy expressions bounded, in a loop that never reads its arrays.
//
// Each turn of `x = x + dt * f(x)` makes x's expression longer. Several turns in one kernel save memory
// traffic, so it may grow until it has too many nodes, or keeps too many dead arrays alive. It is then cut:
// its largest input is stored, with all the variables that were computed on the way. The operation at which
// that happened is remembered, and later cuts are made there too. So they fall at one point of the loop's
// body, and run one kernel.
//
// Waiting gains nothing in `peak = max(peak, u)` if each turn stores a new u: the dead ones crowd the caches,
// and every count of turns is a kernel of its own. A cut that finds such an accumulator remembers it, and
// from then on it is stored in each turn, soon as a companion of u (see plan.h).
#pragma once
#include "array/node.h"

namespace weft::detail {

/// Fills in the estimates of a new node's expression, and returns whether they may pass the limits. The
/// caller holds platform::lock_state.
[[nodiscard]] bool estimate_size(const Node& node, Expression& expression);

/// Measures such an expression, and if it is too large stores inputs until it is not. A traced expression is
/// left to the caller, and then the result says whether it is too large.
bool cut_to_size(const Node& node, Expression& expression);

}  // namespace weft::detail
