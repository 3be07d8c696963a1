# sapply and its relatives, on traced values. They are a loop of the kernel where they can be, and else are unrolled.

# As arrayfun, or NULL if `each` can only be applied to one element of `x` at a time.
applied_in_loop <- function(x, each) {
  if (!is_numbers(x) || !is_varying(x) && length(x) == 0L) return(NULL)
  numbers <- function(element) {
    value <- each(element)
    if (!is_numbers(value) || !is_varying(value) && length(value) == 0L) {
      refuse("inside arrayfun, sapply gives a list only over a short, fixed length")
    }
    add_taint(value, "names", is_scalar(value) && is_named(value))
  }
  tryCatch(map_prepared(numbers, list(c(x))), error = function(problem) stop_unless_unrollable(problem, length(x)))
}

named_by_strings <- function(results, x) {
  if (is.character(x) && is.null(names(results))) names(results) <- x
  results
}

traced_sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  f <- prepare(match.fun(FUN))
  higher <- identical(simplify, "array")
  if (!isFALSE(simplify)) {
    list(...)
    result <- applied_in_loop(X, function(x) if (higher) f(x, ...) else without_dim(f(x, ...)))
    if (!is.null(result)) return(result)
  }
  results <- lapply(X, f, ...)
  if (USE.NAMES) results <- named_by_strings(results, X)
  if (isFALSE(simplify) || length(results) == 0L) results else simplify_traced(results, higher)
}

without_dim <- function(x) if (is_numbers(x) && length(extents_of(x)) > 1L) op("flatten", x) else x

simplify_traced <- function(results, higher) {
  if (!any_weft(results)) return(simplify2array(results, higher = higher))
  if (!all(vapply(results, function(x) is_numbers(x) || is.null(x), NA))) {
    refuse("inside arrayfun, sapply cannot join traced numbers with other values; use lapply")
  }
  size <- length(results[[1L]])
  if (any(vapply(results, is_varying, NA))) {
    for (x in results) op("require", length(x) == size & size > 1L, "sapply would give no matrix here; use lapply")
    if (higher) lapply(results, function(x) if (length(extents_of(x)) > 1L) refuse("use simplify = TRUE here"))
    return(op("recycle", combine_parts(results), list(size, length(results))))
  }
  model <- simplify2array(lapply(results, stand_in), higher = higher)
  if (is.list(model)) results else relabel(combine_parts(results, FALSE), labels_of(model))
}

traced_vapply <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
  f <- prepare(match.fun(FUN))
  if (!is_numbers(FUN.VALUE) || !is_varying(X) && length(X) == 0L) {
    return(vapply(X, f, FUN.VALUE, ..., USE.NAMES = USE.NAMES))
  }
  if (is_varying(FUN.VALUE)) refuse("the length of FUN.VALUE cannot depend on the element")
  type <- typeof(of_one_type(FUN.VALUE, substitute(FUN.VALUE)))
  list(...)
  checked <- function(x) {
    value <- f(x, ...)
    if (!is_numbers(value)) refuse("values must be type '", type, "', but FUN gave '", typeof(value), "'")
    op("require", length(value) == length(FUN.VALUE), paste("values must be length", length(FUN.VALUE)))
    op("require", has_type(value, mode_types[seq_len(match(type, mode_types))]),
       paste0("values must be type '", type, "'"))
    labels <- labels_of(if (is_named(FUN.VALUE) || is.array(FUN.VALUE)) FUN.VALUE else without_dim(value))
    value <- choose_by(TRUE, op("recycle", value, list(length(FUN.VALUE))), vector(type, 1L))
    if (is_scalar(value)) drop_taint(value, "names") else relabel(value, labels)
  }
  result <- applied_in_loop(X, checked)
  if (is.null(result)) {
    results <- named_by_strings(lapply(X, checked), X)
    result <- if (length(FUN.VALUE) > 0L) simplify_traced(results, TRUE) else matrix(FUN.VALUE, 0L, length(X))
  }
  if (USE.NAMES) result else traced_unname(result)
}

traced_replicate <- function(n, expr, simplify = "array") {
  code <- substitute(expr)
  env <- parent.frame()
  traced_sapply(count_up(n), function(k) eval(code, new.env(parent = env)), simplify = simplify)
}

# R would read the values that it has accumulated, to join them. So each travels in a list of two.
traced_reduce <- function(f, x, init, right = FALSE, accumulate = FALSE, simplify = TRUE) {
  f <- prepare(match.fun(f))
  if (!accumulate || is_varying(x) || length(x) == 0L) return(Reduce(f, x, init, right))
  box <- function(value) list(value, NULL)
  arguments <- list(function(a, b) box(f(a[[1L]], b[[1L]])), lapply(x, box), right = right, accumulate = TRUE)
  boxes <- do.call(Reduce, c(arguments, if (!missing(init)) list(init = box(init))))
  results <- lapply(boxes, `[[`, 1L)
  if (!simplify) return(results)
  if (any(vapply(results, is_varying, NA))) refuse("Reduce can accumulate only values of fixed length")
  if (all(vapply(results, is_scalar, NA))) traced_unlist(results, FALSE) else results
}

holds_weft <- function(x) is_weft(x) || is.list(x) && any(vapply(x, holds_weft, NA))

traced_unlist <- function(x, recursive = TRUE, use.names = TRUE) {
  if (!is.list(x) || !holds_weft(x)) return(if (is_weft(x)) x else unlist(x, recursive, use.names))
  combine_parts(if (recursive) lapply(x, traced_unlist) else unclass(x), use.names)
}

traced_unname <- function(obj, force = FALSE) {
  if (!is_weft(obj)) return(unname(obj, force))
  drop_taint(if (is_varying(obj)) obj else unname(obj), "names")
}

# `x[[position]]`, with a path for each member of the list.
list_element <- function(x, position, name) {
  name <- deparse1(name)
  if (!is_scalar(position)) refuse("[[ takes exactly one element")
  if (length(x) > most_unrolled) refuse("'", name, "' has over ", most_unrolled, " members; unlist it first")
  position <- op("take", op("seq_len", length(x)), list(position), paste0(" in ", name, "[[]]"))
  value <- trace_region("block", keyword_frame(), uses_of(NULL), NULL, function(merge) {
    for (k in seq_along(x)) {
      op("when", position == k, function() run_path(going_to(merge)(x[[k]])), function() NULL)
    }
  })
  definite(value, paste0("the member of '", name, "'"))
}

# For a region that has no variables.
keyword_frame <- function() list2env(keywords["traced if"])
