// Keeps a long chain of `elseif` or `case` from nesting as deeply as it is long.
#pragma once
#include "matlab/syntax/syntax.h"

namespace weft::binding {

/// Appends a statement. A long `if` or `switch` becomes a run of short ones, each of which tells the next
/// whether none of its clauses applied:
///
///   more = false; if a, A; elseif b, B; else more = true; end
///   if more, more = false; if c, C; elseif d, D; else more = true; end, end
void append_in_groups(matlab::Block& block, matlab::Statement statement);

}  // namespace weft::binding
