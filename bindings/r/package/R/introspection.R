# What a traced function may ask of R itself: the classes of values, its variables, and handlers. R would answer
# these about the trace, and not about the element.

# An ordinary value that dispatches as the elements of `x` would.
ordinary_model <- function(x) {
  if (!is_weft(x)) return(x)
  rank <- length(extents_of(x))
  if (rank > 1L) array(vector(typeof(x), 1L), rep(1L, rank)) else vector(typeof(x), 1L)
}

asked_of_model <- function(f) {
  force(f)
  function(x, ...) f(ordinary_model(x), ...)
}

# Traced control flow runs under eval, whose arguments R would count.
traced_nargs <- function() {
  k <- sys.parent()
  length(match.call(function(...) NULL, sys.call(k), envir = sys.frame(sys.parents()[k]))) - 1L
}

# What UseMethod dispatches on, in a call of `generic`.
traced_receiver <- function(generic, frame) {
  name <- names(formals(generic))[1L]
  first <- as.name(if (name == "...") "..1" else name)
  if (!eval(call("missing", first), frame)) ordinary_model(eval(first, frame))
}

traced_exists <- function(x, where = parent.frame(), envir = as.environment(where), mode = "any", inherits = TRUE) {
  held <- held_by(x, envir)
  if (!is_doubtful(held)) return(exists(x, envir = envir, mode = mode, inherits = inherits))
  if (is_loop_variable(x, envir)) refuse("whether '", x, "' exists cannot be told after its loop; test the length")
  if (is.null(held$present) || mode != "any") refuse("whether '", x, "' exists cannot be told; assign it first")
  held$present | (inherits && exists(x, parent.env(envir)))
}

traced_eval <- function(expr, envir = parent.frame(), enclos = parent.frame()) {
  if (is.numeric(envir)) refuse("inside arrayfun, give eval an environment rather than the number of a frame")
  if (any(c("<-", "=", "for") %in% all.names(expr))) check_unconditional(envir)
  eval(expr, envir, enclos)
}

# A handler would give its value to every element, whichever of them failed, and would hide what cannot be traced.
traced_try_catch <- function(expr, ..., finally = NULL) {
  on.exit(finally)
  caught <- NULL
  handlers <- lapply(list(...), function(handler) function(condition) caught <<- condition)
  value <- do.call(tryCatch, c(list(quote(expr)), handlers))
  if (is.null(caught)) return(value)
  refuse(conditionMessage(caught), "\nInside arrayfun, try and tryCatch cannot handle this; test for it with 'if'",
         class = intersect(class(caught), "weft_too_deep"))
}

traced_rm <- function(..., list = character(), pos = parent.frame(), envir = as.environment(pos), inherits = FALSE) {
  if (state$joins > 0L) refuse("rm cannot be used in a traced loop or branch; remove the variable after it, or keep it")
  do.call(rm, c(code_of(...), base::list(list = list, envir = envir, inherits = inherits)))
}

traced_attributes <- function(x) {
  if (!is_weft(x)) return(attributes(x))
  found <- attributes(x)
  found$class <- NULL
  if (is_varying(x)) found$dim <- dim(x)
  if (length(found) > 0L) found
}

traced_attr <- function(x, which, exact = FALSE) {
  if (is_weft(x)) traced_attributes(x)[[which, exact = exact]] else attr(x, which, exact)
}

set_traced_attributes <- function(x, value) {
  if (!is_weft(x) && !any_weft(value)) return(`attributes<-`(x, value))
  if (!all(names(value) %in% c("dim", "dimnames", "names"))) {
    refuse("a traced value has no attributes but names, dim and dimnames; keep others in a list beside it")
  }
  x <- op("flatten", x)
  for (name in intersect(c("dim", "dimnames", "names"), names(value))) {
    x <- with_attribute(x, get(paste0(name, "<-"), baseenv()), value[[name]])
  }
  x
}

introspective_functions <- list(
  assign = function(x, value, pos = parent.frame(), envir = as.environment(pos)) {
    check_unconditional(envir)
    assign(x, value, envir)
  },
  attr = traced_attr,
  attributes = traced_attributes,
  "attributes<-" = set_traced_attributes,
  class = asked_of_model(class),
  delayedAssign = function(x, value, eval.env = parent.frame(), assign.env = parent.frame()) {
    check_unconditional(assign.env)
    do.call(delayedAssign, list(x, substitute(value), eval.env, assign.env))
  },
  eval = traced_eval,
  eval.parent = function(expr, n = 1) traced_eval(expr, parent.frame(n + 1)),
  exists = traced_exists,
  inherits = asked_of_model(inherits),
  is = function(object, ...) methods::is(ordinary_model(object), ...),
  is.object = asked_of_model(is.object),
  isS4 = function(object) isS4(ordinary_model(object)),
  list2env = function(x, envir = NULL, parent = parent.frame(), ...) {
    check_unconditional(envir)
    list2env(x, envir, parent, ...)
  },
  nargs = traced_nargs,
  oldClass = asked_of_model(oldClass),
  remove = traced_rm,
  rm = traced_rm,
  try = function(expr, ...) traced_try_catch(expr, error = identity),
  tryCatch = traced_try_catch,
  unclass = function(x) if (is_weft(x)) x else unclass(x)
)
