# What R's functions stand for inside arrayfun, where they do not dispatch, or not on every argument.

# A function that is `traced` if any argument is a weft_array, and otherwise R's own.
when_traced <- function(usual, traced) {
  force(usual)
  force(traced)
  function(...) if (any_weft(list(...))) traced(...) else usual(...)
}

needs_kernel <- function(x, subscripts, value = NULL) {
  is_weft(x) || any_weft(subscripts$values) || is_weft(value) && !is.list(x)
}

# The kernel cannot follow changes to an environment, which would happen whichever way a condition went.
check_unconditional <- function(x) {
  if (is.environment(x) && state$joins > 0L) {
    refuse("an environment cannot be changed in a traced loop or branch; use a variable or a list")
  }
}

replace_subset <- function(x, ..., value, .name = NULL) {
  subscripts <- read_subscripts(...)
  if (needs_kernel(x, subscripts, value)) return(with_subset(x, subscripts, value, .name))
  `[<-`(x, ..., value = if (is_weft(value)) as.list(value) else value)
}

traced_seq <- function(from = 1L, to, by, length.out) {
  if (nargs() == 1L && !missing(from)) return(if (is_scalar(from)) op("sequence", 1L, from) else count_up(length(from)))
  if (missing(by) && missing(length.out)) return(op("sequence", from, to))
  counts_back <- missing(from) && !missing(to) && !missing(length.out)
  if (!missing(length.out) && !is.integer(length.out)) length.out <- ceiling(length.out)
  if (missing(length.out)) {
    steps <- (to - from) / by
    op("require", steps >= 0 & is.finite(steps), "wrong sign in 'by' argument")
    length.out <- floor(steps + 1e-10) + 1
  } else if (missing(by)) {
    by <- if (missing(to) || missing(from)) 1L else (to - from) / pmax(length.out - 1, 1)
  }
  if (counts_back) from <- to - (length.out - 1) * by
  from + (op("seq_len", length.out) - 1L) * by
}

traced_complex <- function(length.out = 0L, real = 0, imaginary = 0, modulus = 1, argument = 0) {
  z <- if (missing(modulus) && missing(argument)) binary("complex", real, imaginary) else modulus * exp(1i * argument)
  if (missing(length.out)) op("flatten", z) else op("recycle", z, list(pmax(length.out, length(z))))
}

filled_with <- function(zero) {
  force(zero)
  function(length = 0L) if (is_weft(length)) op("recycle", zero, list(length)) else rep(zero, length)
}

traced_sapply <- function(x, f, ...) {
  each <- prepare(f)
  unrolled <- function() simplify_traced(lapply(x, each, ...))
  if (!is_numbers(x) || !is_varying(x) && length(x) == 0L) return(unrolled())
  list(...)
  numbers <- function(element) {
    value <- each(element, ...)
    if (is.list(value)) refuse("inside arrayfun, sapply gives a list only over a short, fixed length")
    value
  }
  tryCatch(arrayfun_prepared(numbers, list(c(x))), error = function(problem) {
    stop_unless_unrollable(problem, length(x))
    unrolled()
  })
}

traced_replicate <- function(n, expr) {
  code <- substitute(expr)
  env <- parent.frame()
  traced_sapply(count_up(n), function(k) eval(code, new.env(parent = env)))
}

simplify_traced <- function(results) {
  if (!any_weft(results)) return(simplify2array(results, higher = FALSE))
  if (all(vapply(results, is_scalar, NA))) traced_unlist(results) else bind(2L, results, results)
}

traced_unlist <- function(x, ...) {
  if (!is.list(x)) return(x)
  parts <- lapply(x, traced_unlist)
  if (any_weft(parts)) do.call(combine, parts) else unlist(x, ...)
}

# Under a condition that depends on the element, an error is raised by the elements that reach it.
traced_stop <- function(..., call. = TRUE) {
  pieces <- list(...)
  if (state$joins == 0L && !any_weft(pieces)) stop(..., call. = FALSE)
  shown <- vapply(pieces, function(x) is_weft(x) && is_scalar(x) && !is.complex(x), NA)
  shown <- shown & cumsum(shown) <= 3L
  as_text <- function(x) {
    if (is_weft(x)) "?" else if (inherits(x, "condition")) conditionMessage(x) else paste(x, collapse = "")
  }
  state$last_stop <- paste(lapply(pieces, as_text), collapse = "")
  pieces[!shown] <- lapply(pieces[!shown], as_text)
  op_on_list("require", c(FALSE, pieces))
  state$end_path(NULL)
}

traced_stopifnot <- function(...) {
  code <- code_of(...)
  for (k in seq_along(code)) {
    message <- if (isTRUE(nzchar(names(code)[k]))) names(code)[k] else paste(deparse1(code[[k]]), "is not TRUE")
    op("require", all(...elt(k)), message)
  }
}

# The kernel's stream is seeded from R's, so that set.seed repeats it.
draw <- function(distribution, count) {
  if (!state$generator$seeded) {
    untouched <- identical(random_state(), state$generator$seen)
    op("seed", sum(floor(stats::runif(2L) * 2^26) * c(1, 2^26)))
    state$generator <- list(seen = if (untouched) random_state(), seeded = TRUE)
  }
  op("random", distribution, if (is_scalar(count)) count else length(count))
}

# A negative `sd` gives NaN. With 0, all the mass is at the mean, which counts as below `x`.
standardised <- function(x, mean, sd) {
  z <- (x - mean) / sd
  if (!is_weft(sd) && isTRUE(all(sd > 0))) return(z)
  keep_labels(choose_by(sd < 0, NaN, choose_by(sd == 0 & x == mean, Inf, z)), z)
}

normal_distribution <- function(q, mean = 0, sd = 1, lower.tail = TRUE) {
  unary("erfc", standardised(q, mean, sd) * (if (lower.tail) -1 else 1) / sqrt(2)) / 2
}

normal_density <- function(x, mean = 0, sd = 1, log = FALSE) {
  exponent <- -standardised(x, mean, sd)^2 / 2
  width <- abs(sd) * sqrt(2 * pi)
  density <- if (log) exponent - base::log(width) else exp(exponent) / width
  if (!is_weft(sd) && isTRUE(all(sd > 0))) return(density)
  keep_labels(choose_by(sd == 0, choose_by(x == mean, Inf, if (log) -Inf else 0), density), density)
}

truth_test <- function(name) {
  when_traced(match.fun(name), function(x) if (is.logical(x) && is_scalar(x)) op("unary", name, x, NULL) else FALSE)
}

summary_function <- function(name) {
  when_traced(match.fun(name), function(..., na.rm = FALSE) summarise(name, list(...), na.rm))
}

bitwise_function <- function(name) when_traced(match.fun(name), function(a, b) op("binary", name, a, b, NULL))

by_name <- function(names, make) lapply(stats::setNames(nm = names), make)

kernel_functions <- c(
  list(
    "[" = function(x, ...) {
      subscripts <- read_subscripts(...)
      if (!needs_kernel(x, subscripts)) return(x[...])
      if (is.null(subscripts$code[["drop"]])) subset_of(x, subscripts, TRUE, substitute(x)) else `[.weft_array`(x, ...)
    },
    "[[" = function(x, ...) {
      subscripts <- read_subscripts(...)
      if (needs_kernel(x, subscripts)) element_of(x, subscripts, substitute(x)) else x[[...]]
    },
    "[<-" = replace_subset,
    "[[<-" = function(x, ..., value) {
      subscripts <- read_subscripts(...)
      check_unconditional(x)
      assign_to <- if (needs_kernel(x, subscripts, value)) `[[<-.weft_array` else `[[<-`
      assign_to(x, ..., value = value)
    },
    "$<-" = function(x, name, value) {
      check_unconditional(x)
      x[[as.character(substitute(name))]] <- value
      x
    },
    ":" = when_traced(`:`, function(from, to) op("sequence", from, to)),
    "%in%" = when_traced(`%in%`, function(x, table) {
      rowSums(outer_product(op("flatten", x), op("flatten", table), function(a, b) {
        unary("isTRUE", a == b) | (is.na(a) & is.na(b) & is.nan(a) == is.nan(b))
      })) > 0
    }),
    c = when_traced(c, combine),
    complex = when_traced(complex, traced_complex),
    dnorm = when_traced(stats::dnorm, normal_density),
    double = filled_with(0),
    identical = when_traced(identical, function(x, y, ...) {
      is_numbers(x) && is_numbers(y) && refuse("inside arrayfun, compare numbers with == and all, not identical")
    }),
    integer = filled_with(0L),
    is.array = when_traced(is.array, function(x) is.array(x) || length(extents_of(x)) > 1L),
    is.matrix = when_traced(is.matrix, function(x) length(extents_of(x)) == 2L),
    is.vector = when_traced(is.vector, function(x, ...) is.null(dim(x)) && is.vector(vector(typeof(x)), ...)),
    logical = filled_with(FALSE),
    matrix = when_traced(matrix, make_matrix),
    numeric = filled_with(0),
    order = when_traced(order, function(x, decreasing = FALSE) op("order", x, decreasing)),
    pnorm = when_traced(stats::pnorm, normal_distribution),
    rep = when_traced(rep, rep.weft_array),
    replicate = traced_replicate,
    rexp = function(n, rate = 1) -log(draw("uniform", n)) / rate,
    rnorm = function(n, mean = 0, sd = 1) mean + sd * draw("normal", n),
    runif = function(n, min = 0, max = 1) min + (max - min) * draw("uniform", n),
    sapply = function(X, FUN, ..., USE.NAMES = TRUE) traced_sapply(X, match.fun(FUN), ...),
    seq = when_traced(seq, traced_seq),
    seq_along = function(along.with) count_up(length(along.with)),
    seq_len = function(length.out) count_up(length.out),
    solve = when_traced(solve, solve.weft_array),
    stop = traced_stop,
    stopifnot = traced_stopifnot,
    unlist = traced_unlist,
    vapply = function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) traced_sapply(X, match.fun(FUN), ...)
  ),
  introspective_functions,
  by_name(c("isTRUE", "isFALSE"), truth_test),
  by_name(c("all", "any", "max", "min", "prod", "range", "sum"), summary_function),
  by_name(c("bitwAnd", "bitwOr", "bitwXor"), bitwise_function),
  # The package's own, for code that has not attached it.
  by_name(c("atan2", "colMeans", "colSums", "crossprod", "det", "diag", "ifelse", "outer", "pmax", "pmin", "rowMeans",
            "rowSums", "sd", "tcrossprod", "var", "which", "which.max", "which.min"),
          function(name) get(name, topenv(environment())))
)

utils::globalVariables(".Generic")
