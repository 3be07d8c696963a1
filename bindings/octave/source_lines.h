#pragma once
#include "support/request.h"

namespace weft::binding {

/// The line of the user's code that is running: the innermost call that is neither in this package nor in
/// Octave's own function files. It is slow, so it is the thread's `find_line` only while lines are wanted.
[[nodiscard]] detail::SourceLocation current_line();

}  // namespace weft::binding
