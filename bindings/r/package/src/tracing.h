// arrayfun, and the branches and loops inside it, which call back into R. R/regions.R is the other side.
#pragma once
#include "operations.h"
#include "weft/frontend/locals.h"

namespace weft::r {

/// Takes the function of one element, then for the outermost arrayfun its assumptions and a function to tell
/// when one fails, or else NULL for both, and then the inputs.
SEXP map_function(const Arguments& x);

// These three take the names that the region mentions, a function that gives the variables before it, and one
// function for each path. They return the variables after it, or NULL if no path gets there. A path receives
// a list: the number of its merge and, in a loop, the variables and the element of the sequence.

/// The condition comes before the paths.
SEXP trace_branch(const Arguments& x);
SEXP trace_block(const Arguments& x);
/// The sequence to loop over comes before the path. If that is NULL, only a jump ends the loop.
SEXP trace_loop(const Arguments& x);

/// Takes the number of a merge, and a function that gives the variables at the end of a path.
SEXP arrive(const Arguments& x);
/// Takes the number of a merge.
SEXP leave(const Arguments& x);

/// Null unless arrayfun is tracing.
[[nodiscard]] frontend::WriteLog* write_log();

}  // namespace weft::r
