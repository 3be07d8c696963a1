// `[` and `[<-` on whole arrays, for numeric subscripts that lie in bounds. R/subscripts.R has the rest of
// R's rules, and every error. Each function takes a list with one subscript, or one for each axis, in which
// TRUE stands for the whole axis. It returns R's NULL if it does not serve these arguments.
#pragma once
#include "session.h"

namespace weft::r {

/// `x` has no names or dimnames.
[[nodiscard]] SEXP subset(SEXP x, SEXP subscripts, bool drop);
/// `replaces_variable` says that R is evaluating `x[...] <- value`, and so will drop `x` for the result.
[[nodiscard]] SEXP with_subset(SEXP x, SEXP subscripts, SEXP value, bool replaces_variable);

}  // namespace weft::r
