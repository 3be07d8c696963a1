# Default arguments that read a variable which the function assigns.
#
# A traced region evaluates the arguments that it uses beforehand, which is too early for `n` in
# `function(x, n = length(x)) if (x[1] > 0) { x <- c(x, 0); n }`. So each use of `n` becomes code that evaluates the
# default unless that has been done. Where a use is out of sight, evaluating it early is an error.

with_late_defaults <- function(arguments, code) {
  reads <- lapply(arguments, all.names)
  uses <- if (any(nzchar(unlist(reads)))) uses_of(code)
  for (name in names(Filter(function(read) any(read %in% uses$assigned), reads))) {
    if (name %in% unlist(reads) || is_used_out_of_sight(code, name)) {
      arguments[[name]] <- call("traced early", name, arguments[[name]])
    } else {
      code <- with_late_default(code, as.name(name), arguments[[name]])
      arguments[[name]] <- unset
    }
  }
  list(arguments = arguments, code = code)
}

is_used_out_of_sight <- function(code, name) {
  if (!is.call(code) || !name %in% all.names(code)) return(FALSE)
  head <- head_of(code)
  head %in% c(name, "function", "local", "with", quoting_functions) || head == "for" && code[[2L]] == name ||
    any(vapply(as.list(code), is_used_out_of_sight, NA, name))
}

with_late_default <- function(code, name, default) {
  pending <- as.name(paste("pending", name))
  defaulted <- as.name(paste("defaulted", name))
  evaluate <- bquote(if (.(pending)) {
    .(name) <- .(default)
    .(pending) <- FALSE
  })
  visit <- function(e) {
    if (identical(e, name)) return(call("{", evaluate, name))
    if (!is.call(e) || !as.character(name) %in% all.names(e)) return(e)
    if (identical(e, call("missing", name))) return(defaulted)
    head <- head_of(e)
    if (head %in% c("<-", "=")) {
      e[3L] <- list(visit(e[[3L]]))
      is_whole <- identical(e[[2L]], name)
      if (is_whole) return(call("{", e, call("<-", pending, FALSE), call("<-", defaulted, FALSE), name))
      return(if (as.character(name) %in% all.names(e[[2L]])) call("{", evaluate, e) else e)
    }
    for (k in if (head %in% c("$", "@")) 2L else seq_along(e)) {
      if (!identical(e[[k]], substitute())) e[k] <- list(visit(e[[k]]))
    }
    e
  }
  call("{", call("<-", pending, call("<-", defaulted, call("traced default", name))), visit(code))
}

traced_early <- function(name, value) {
  if (identical(state$forcing, parent.frame())) {
    refuse("the default of '", name, "' reads a variable that the function changes; call force(", name, ") before ",
           "the loop or branch that uses it")
  }
  value
}
