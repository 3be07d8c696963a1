#pragma once
#include <octave/ovl.h>

#include "matlab/values/value.h"

namespace weft::binding {

/// As `to_values`. A long list or mask of the host's gives the same Value as it did last time, if it has not
/// changed. That remembers its positions, so a loop's `u(next)` checks and uploads `next` once.
[[nodiscard]] matlab::Values to_subscripts(const octave_value_list& subscripts);
/// Frees those that the program no longer has. Every method and command does so first.
void forget_cleared_subscripts();

}  // namespace weft::binding
