# What the tests share. Plain R is the oracle.
suppressPackageStartupMessages(library(weft))

failures <- 0L
checks <- 0L

report <- function(passed, code, detail = NULL) {
  checks <<- checks + 1L
  if (isTRUE(passed)) return(invisible())
  failures <<- failures + 1L
  writeLines(c(paste("FAILED:", substr(deparse1(code), 1L, 300L)), paste(" ", detail)))
}

attempt <- function(code) tryCatch(suppressWarnings(code), error = identity)

expect <- function(code) {
  result <- attempt(code)
  report(result, substitute(code), if (inherits(result, "error")) conditionMessage(result))
}

expect_error <- function(code, pattern) {
  result <- attempt(code)
  message <- if (inherits(result, "error")) conditionMessage(result) else "there was no error"
  report(inherits(result, "error") && grepl(pattern, message), substitute(code), message)
}

plain <- function(x) if (is.list(x)) lapply(x, plain) else weft:::gather(x)

# Types, attributes and the places of NA must be identical. R itself does not promise NA rather than NaN.
agrees <- function(actual, expected, tolerance) {
  if (is.list(expected)) {
    return(is.list(actual) && identical(names(actual), names(expected)) &&
             all(mapply(agrees, actual, expected, tolerance)))
  }
  sorted <- function(x) attributes(x)[sort(names(attributes(x)))]
  if (typeof(actual) != typeof(expected) || length(actual) != length(expected)) return(FALSE)
  if (!identical(sorted(actual), sorted(expected)) || !identical(is.na(actual), is.na(expected))) return(FALSE)
  if (!is.double(expected) && !is.complex(expected)) return(all(actual == expected, na.rm = TRUE))
  close <- is.finite(expected) & abs(actual - expected) <= tolerance * pmax(abs(expected), 1)
  all(is.na(expected) | actual == expected | close)
}

compare <- function(actual, expected, code, tolerance) {
  if (inherits(actual, "error")) return(report(FALSE, code, conditionMessage(actual)))
  report(agrees(actual, expected, tolerance), code,
         c(utils::capture.output(dput(actual)), "instead of", utils::capture.output(dput(expected))))
}

# Evaluates each expression in `code` with the variables in `data` as they are, and as weft_arrays.
like_r <- function(data, code, tolerance = 0, on_device = TRUE) {
  caller <- parent.frame()
  for (each in as.list(substitute(code))[-1L]) {
    expected <- suppressWarnings(eval(each, data, caller))
    actual <- attempt(eval(each, lapply(data, weft_array), caller))
    if (on_device && is.atomic(actual) && length(actual) > 1L) {
      report(inherits(actual, "weft_array"), each, "the result is not a weft_array")
    }
    compare(if (inherits(actual, "error")) actual else attempt(plain(actual)), expected, each, tolerance)
  }
}

# Compares arrayfun with mapply, whose results for logicals and integers may be of a narrower type.
like_mapply <- function(f, ..., tolerance = 1e-14) {
  expected <- suppressWarnings(mapply(f, ...))
  actual <- attempt(plain(arrayfun(f, ...)))
  if (is.double(actual) || is.integer(actual) && is.logical(expected)) storage.mode(expected) <- typeof(actual)
  compare(actual, expected, substitute(f), tolerance)
}

launches_of <- function(code) {
  before <- weft:::op("launches")
  force(code)
  weft:::op("launches") - before
}

# Runs code in a new R, and returns what it printed.
in_new_r <- function(code) {
  script <- tempfile(fileext = ".R")
  writeLines(deparse(do.call(substitute, list(substitute(code), as.list(parent.frame())))), script)
  # With R's own time limit, mclapply would lose track of its children.
  system2("timeout", c(300, file.path(R.home("bin"), "Rscript"), script), stdout = TRUE, stderr = TRUE)
}
