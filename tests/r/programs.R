# Seeded random programs give what R gives: its values, types and attributes, and its warning on integer overflow.
# WEFT_SEEDS=17 or WEFT_SEEDS=1-2000 chooses the seeds. Each makes a function for arrayfun, an expression on whole
# arrays, and another in a kernel.

source("generator.R", local = TRUE)

# The refusals that docs/r.md lists and these programs can meet. Any other is a failure.
listed <- c("a logical subscript is NA", "may be NULL or just empty")

# R adds in long double, and Weft in double. A program is drawn again unless its sums are exact in both.
inexact <- FALSE
watched <- lapply(setNames(nm = c("sum", "cumsum", "rowSums", "colSums", "crossprod", "%%", "%/%")), function(name) {
  function(...) {
    terms <- abs(as.numeric(unlist(list(...))))
    terms <- terms[is.finite(terms)]
    if (any(terms > if (name == "crossprod") 2^20 else 2^42) || any(terms * 64 != floor(terms * 64))) inexact <<- TRUE
    baseenv()[[name]](...)
  }
})

outcome <- function(code) {
  overflows <- FALSE
  value <- tryCatch(withCallingHandlers(plain(code), warning = function(w) {
    overflows <<- overflows || grepl("integer overflow", conditionMessage(w))
    invokeRestart("muffleWarning")
  }), error = identity)
  list(value = value, overflows = overflows)
}

tally <- c(agreed = 0L, both_failed = 0L, listed_refusal = 0L, mismatched = 0L)

check <- function(seed, draw, by_r, by_weft) {
  set.seed(seed)
  repeat {
    program <- draw()
    inexact <<- FALSE
    expected <- outcome(by_r(program))
    if (!inexact) break
  }
  actual <- outcome(by_weft(program))
  failed <- c(inherits(actual$value, "error"), inherits(expected$value, "error"))
  verdict <- if (all(failed)) {
    "both_failed"
  } else if (failed[1L] && grepl(paste(listed, collapse = "|"), conditionMessage(actual$value))) {
    "listed_refusal"
  } else if (!any(failed) && agrees(actual$value, expected$value, 1e-12) && actual$overflows == expected$overflows) {
    "agreed"
  } else {
    "mismatched"
  }
  tally[[verdict]] <<- tally[[verdict]] + 1L
  shown <- function(x) substr(if (inherits(x$value, "error")) conditionMessage(x$value) else deparse1(x), 1L, 300L)
  report(verdict != "mismatched", call("seed", seed),
         c(deparse(program$code, 120L), shown(actual), "instead of", shown(expected)))
}

as_function <- function(program, more) eval(program$code, c(program$data, more), environment(check))

# Its arrays depend on the argument, which is 1, and so are traced.
in_function <- function(program, more) {
  eval(bquote(function(one) {
    x <- x[seq_along(x) * one]
    y <- y[seq_along(y) * one]
    m <- m[, 1:3 * one, drop = FALSE]
    result <- .(program$code)
    c(result, length(result) > 1L, use.names = FALSE)
  }), c(program$data, program["host"], more))
}

seeds <- as.integer(strsplit(Sys.getenv("WEFT_SEEDS", if (full_run) "1-500" else "1-20"), "-")[[1L]])
for (seed in seeds[1L]:seeds[length(seeds)]) {
  check(seed, random_function, function(program) {
    mapply(as_function(program, watched), program$arguments[[1L]], program$arguments[[2L]])
  }, function(program) {
    if (seed %% 2L == 0L) program$data[c("short", "long")] <- lapply(program$data[c("short", "long")], weft_array)
    f <- as_function(program, list(single = weft_array(c(0.1, 3), "single")))
    arrayfun(f, program$arguments[[1L]], program$arguments[[2L]])
  })
  check(seed, random_expression, function(program) eval(program$code, c(program$data, program["host"], watched)),
        function(program) eval(program$code, c(lapply(program$data, weft_array), program["host"])))
  check(-seed, random_expression, function(program) in_function(program, watched)(1L),
        function(program) c(arrayfun(in_function(program, list()), 1L)))
}
cat(paste(tally, names(tally), collapse = ", "), "\n")
