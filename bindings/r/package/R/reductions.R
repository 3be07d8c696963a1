# Reductions, running totals and sorting.

reduce <- function(name, x) op("reduce", name, x)

replace_missing <- function(x, by) choose_by(is.na(x), by, x)
without_missing <- function(x) op("compress", x, !is.na(x))

Summary.weft_array <- function(..., na.rm = FALSE) summarise(.Generic, list(...), na.rm)

summarise <- function(name, values, skip_missing) {
  if (name == "range") return(range_of(values, skip_missing))
  parts <- lapply(unname(values), function(x) {
    if (is_weft(x)) summarise_one(name, x, skip_missing) else if (skip_missing) x[!is.na(x)] else x
  })
  if (!any_weft(parts)) return(do.call(name, parts))
  parts <- lapply(Filter(function(x) is_weft(x) || length(x) > 0L, parts), function(x) {
    if (is_weft(x)) x else do.call(name, list(x))
  })
  Reduce(switch(name, sum = `+`, prod = `*`, min = pmin, max = pmax, any = `|`, all = `&`), parts)
}

# One number, or none for the extreme of nothing.
summarise_one <- function(name, x, skip_missing) {
  if (name %in% c("min", "max")) return(extreme(name, x, skip_missing))
  if (skip_missing) x <- replace_missing(x, name %in% c("prod", "all"))
  result <- single_result(reduce(name, x))
  if (name != "sum" || !is_discrete(x)) return(result)
  # R gives an integer if the sum fits, which a kernel can only know of logicals.
  fits <- if (tracing()) is.logical(x) else is.na(result) || abs(result) <= .Machine$integer.max
  if (fits) as.integer(result) else result
}

extreme <- function(name, x, skip_missing) {
  if (!is_varying(x) && length(x) == 0L) return(vector(typeof(x)))
  if (!tracing()) {
    if (!skip_missing) return(gather(reduce(name, x)))
    x <- without_missing(x)
    return(extreme(name, x, FALSE))
  }
  neutral <- if (name == "min") Inf else -Inf
  if (skip_missing) x <- replace_missing(x, neutral)
  reduce(name, if (is_varying(x)) combine(x, neutral) else x)
}

range_of <- function(values, skip_missing) {
  finite <- isTRUE(values[["finite"]])
  values[["finite"]] <- NULL
  if (finite) values <- lapply(values, function(x) if (is_weft(x)) x[is.finite(x)] else c(x)[is.finite(x)])
  combine(summarise("min", values, skip_missing), summarise("max", values, skip_missing))
}

mean.weft_array <- function(x, trim = 0, na.rm = FALSE, ...) {
  if (trim > 0) return(on_host(mean, x, trim = trim, na.rm = na.rm))
  if (!na.rm) return(single_result(reduce("sum", x)) / length(x))
  single_result(reduce("sum", replace_missing(x, FALSE))) / sum(!is.na(x))
}

variance <- function(x, skip_missing) {
  count <- if (skip_missing) sum(!is.na(x)) else length(x)
  squares <- (x - mean(x, na.rm = skip_missing))^2
  if (skip_missing) squares <- choose_by(is.na(x), FALSE, squares)
  ifelse(count < 2L | (!skip_missing & anyNA(x)), NA_real_, sum(squares) / (count - 1))
}

setGeneric("var")
setMethod("var", "weft_array", function(x, y = NULL, na.rm = FALSE, use) {
  if (!missing(use)) return(on_host(stats::var, x, y, na.rm, use))
  if (is.null(y) && length(extents_of(x)) == 1L) variance(x, na.rm) else on_host(stats::var, x, y, na.rm)
})

setGeneric("sd")
setMethod("sd", "weft_array", function(x, na.rm = FALSE) {
  if (weft_type(x) != "single") return(sqrt(variance(x, na.rm)))
  # The squares of singles leave their range long before R's own would, and the library scales them.
  if (na.rm) x <- without_missing(x)
  ifelse(length(x) < 2L, NA_real_, single_result(reduce("sd", x)))
})

median.weft_array <- function(x, na.rm = FALSE, ...) {
  if (na.rm) x <- without_missing(x)
  count <- length(x)
  if (!tracing() && (count == 0L || anyNA(x))) return(vector(typeof(x))[NA_integer_])
  sorted <- op("sort", x, FALSE)
  middle <- sorted[[(count + 1L) %/% 2L]]
  if (is_weft(count) || count %% 2L == 0L) middle <- middle / 2 + sorted[[count %/% 2L + 1L]] / 2
  if (tracing()) choose_by(anyNA(x), NA, middle) else middle
}

position_of_extreme <- function(name, x) {
  if (tracing()) {
    if (!is_discrete(x)) op("require", !all(is.na(x)), name, " finds nothing, since every value is NA")
    return(reduce(name, x))
  }
  position <- if (length(x) > 0L) gather(reduce(name, x))
  if (is.null(position) || is.na(x[[position]])) return(integer())
  stats::setNames(position, names(x)[position])
}

setGeneric("which.max")
setMethod("which.max", "weft_array", function(x) position_of_extreme("which.max", x))
setGeneric("which.min")
setMethod("which.min", "weft_array", function(x) position_of_extreme("which.min", x))

setGeneric("which")
setMethod("which", "weft_array", function(x, arr.ind = FALSE, useNames = TRUE) {
  if (!is.logical(x)) refuse("argument to 'which' is not logical")
  if (arr.ind || useNames && !is.null(names(x)) && !tracing()) return(on_host(base::which, x, arr.ind, useNames))
  op("which", x)
})

# Sums over the first `dims` axes if `columns`, and otherwise over the rest.
margin_sums <- function(x, skip_missing, dims, columns, average) {
  extents <- extents_of(x)
  if (length(extents) < 2L) refuse("'x' must be an array of at least two dimensions")
  if (dims < 1L || dims >= length(extents)) refuse("invalid 'dims'")
  kept <- (seq_along(extents) > dims) == columns
  total <- function(y) op("sum_axes", y, base::which(!kept))
  result <- total(if (skip_missing) replace_missing(x, FALSE) else x)
  if (average) result <- result / if (skip_missing) total(!is.na(x)) else Reduce(`*`, extents[!kept], 1)
  labels <- dimnames(x)[kept]
  if (sum(kept) == 1L) return(op("label", op("flatten", result), list(names = labels[[1L]])))
  op("label", op("recycle", result, extents[kept]), list(dimnames = labels))
}

set_margin_method <- function(generic, columns, average) {
  setGeneric(generic, where = topenv())
  setMethod(generic, "weft_array", where = topenv(), function(x, na.rm = FALSE, dims = 1, ...) {
    margin_sums(x, na.rm, dims, columns, average)
  })
}
set_margin_method("rowSums", columns = FALSE, average = FALSE)
set_margin_method("colSums", columns = TRUE, average = FALSE)
set_margin_method("rowMeans", columns = FALSE, average = TRUE)
set_margin_method("colMeans", columns = TRUE, average = TRUE)

running <- function(name, x) {
  result <- op("running", name, x)
  if (is_discrete(x) && name != "cumprod") result <- coerce_to(result, "integer")
  # From the first NA on, or from an overflow, everything is missing.
  if (name %in% c("cummax", "cummin") || is.integer(result)) {
    lost <- op("flatten", if (name == "cumsum") result else x)
    gaps <- op("running", "cumsum", choose_by(is.na(lost), lost, FALSE))
    result <- choose_by(is.na(gaps), if (is.integer(result)) NA else gaps, result)
  }
  op("label", result, list(names = names(x)))
}

sort.weft_array <- function(x, decreasing = FALSE, na.last = NA, ...) {
  if (is.complex(x) || ...length() > 0L) return(on_host(sort, x, decreasing, na.last = na.last, ...))
  if (is_one_dimensional(x)) {
    sorted <- sort(combine(x), decreasing, na.last = na.last)
    return(label_subset(op("flatten", sorted), x, names(sorted), TRUE))
  }
  if (tracing()) {
    # Dropping NA would make the length depend on the element.
    if (!isTRUE(na.last)) op("require", !anyNA(x), "sort met NA; inside arrayfun, give it na.last = TRUE")
    return(if (isTRUE(na.last)) op("flatten", x)[op("order", x, decreasing)] else op("sort", x, decreasing))
  }
  if (is.null(names(x)) && !anyNA(x)) return(op("sort", x, decreasing))
  x <- c(x)
  sorted <- x[!is.na(x)]
  sorted <- sorted[op("order", sorted, decreasing)]
  if (is.na(na.last)) sorted else if (na.last) c(sorted, x[is.na(x)]) else c(x[is.na(x)], sorted)
}

diff.weft_array <- function(x, lag = 1L, differences = 1L, ...) {
  if (length(lag) != 1L || length(differences) != 1L || lag < 1L || differences < 1L) {
    refuse("'lag' and 'differences' must be integers >= 1")
  }
  for (turn in seq_len(differences)) {
    extents <- extents_of(x)
    count <- if (length(extents) == 2L) extents[[1L]] else length(x)
    if (!is_weft(count) && count <= lag) return(x[integer()])
    earlier <- count_up(pmax(count - lag, 0L))
    later <- if (is_weft(earlier)) earlier + lag else (lag + 1L):count
    x <- if (length(extents) == 2L) x[later, , drop = FALSE] - x[earlier, , drop = FALSE] else x[later] - x[earlier]
  }
  x
}
