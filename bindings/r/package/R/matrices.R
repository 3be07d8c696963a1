# Linear algebra and Fourier transforms.

matrix_op <- function(name, ...) op("matrix", name, ...)

differ <- function(a, b) !is_weft(a) && !is_weft(b) && a != b

with_dimnames <- function(x, rows, columns) {
  labels <- c(if (is.null(rows)) list(NULL) else rows, if (is.null(columns)) list(NULL) else columns)
  op("label", x, list(dimnames = if (any(lengths(labels) > 0L)) labels))
}

# A vector is a row or a column, whichever conforms; two of one length give their inner product.
product <- function(x, y) {
  is_vector <- c(length(extents_of(x)), length(extents_of(y))) != 2L
  if (is_vector[1L]) {
    as_row <- !differ(length(x), if (is_vector[2L]) length(y) else extents_of(y)[[1L]])
    x <- op("recycle", x, if (as_row) list(1L, length(x)) else list(length(x), 1L))
  }
  inner <- extents_of(x)[[2L]]
  if (is_vector[2L]) y <- op("recycle", y, if (differ(inner, length(y))) list(1L, length(y)) else list(length(y), 1L))
  if (differ(inner, extents_of(y)[[1L]])) {
    refuse("non-conformable arguments: the first has ", inner, " columns, and the second ", nrow(y), " rows")
  }
  with_dimnames(matrix_op("product", x, y), dimnames(x)[1L], dimnames(y)[2L])
}

set_pair_method("%*%", function(x, y) product(x, y))

setGeneric("crossprod")
set_pair_method("crossprod", function(x, y = NULL, ...) product(t(x), if (is.null(y)) x else y))

setGeneric("tcrossprod")
set_pair_method("tcrossprod", function(x, y = NULL, ...) {
  if (is.null(y)) y <- x
  if (length(extents_of(x)) != 2L && length(extents_of(y)) != 2L) x <- as_columns(x)
  product(x, t(y))
})

check_square <- function(x, name) {
  extents <- extents_of(x)
  if (length(extents) != 2L || differ(extents[[1L]], extents[[2L]])) refuse("'", name, "' must be a square matrix")
}

solve.weft_array <- function(a, b, ...) {
  a <- as_columns(a)
  check_square(a, "a")
  if (missing(b)) return(with_dimnames(matrix_op("solve", a), dimnames(a)[2L], dimnames(a)[1L]))
  extents <- extents_of(b)
  if (differ(extents[[1L]], extents_of(a)[[1L]])) {
    refuse("'b' has ", extents[[1L]], " rows, but 'a' has ", nrow(a))
  }
  result <- matrix_op("solve", a, as_columns(b))
  if (length(extents) == 2L) return(with_dimnames(result, dimnames(a)[2L], dimnames(b)[2L]))
  op("label", op("flatten", result), list(names = dimnames(a)[[2L]]))
}

chol.weft_array <- function(x, pivot = FALSE, ...) {
  if (pivot || is.complex(x)) return(on_host(chol, x, pivot = pivot, ...))
  x <- as_columns(x)
  check_square(x, "x")
  op("label", t(matrix_op("cholesky", t(x))), list(dimnames = dimnames(x)))
}

setGeneric("det")
setMethod("det", "weft_array", function(x, ...) {
  check_square(x, "x")
  single_result(matrix_op("det", x))
})

singular_values <- function(x, nu = min(dim(x)), nv = min(dim(x)), ...) {
  if (any(dim(x) == 0L)) refuse("a dimension is zero")
  if (nu < 0L || nu > nrow(x) || nv < 0L || nv > ncol(x)) refuse("'nu' and 'nv' must be within the dimensions of 'x'")
  if (nu == 0L && nv == 0L) return(list(d = matrix_op("svdvals", x)))
  parts <- matrix_op(if (max(nu, nv) <= min(dim(x))) "svd" else "complete svd", x)
  leading <- function(m, count) if (count == ncol(m)) m else m[, seq_len(count), drop = FALSE]
  c(list(d = parts[[1L]]), if (nu > 0L) list(u = leading(parts[[2L]], nu)),
    if (nv > 0L) list(v = leading(parts[[3L]], nv)))
}

setGeneric("svd")
setMethod("svd", "weft_array", function(x, ...) singular_values(as_columns(x), ...))

setGeneric("eigen")
setMethod("eigen", "weft_array", function(x, symmetric, only.values = FALSE, EISPACK = FALSE) {
  x <- as_columns(x)
  check_square(x, "x")
  if (missing(symmetric)) symmetric <- isTRUE(all(x == Conj(t(x)))) || isSymmetric(x)
  if (!symmetric) return(on_host(base::eigen, x, FALSE, only.values))
  if (only.values) return(list(values = rev(matrix_op("eigvalsh", x)), vectors = NULL))
  parts <- matrix_op("eigh", x)
  structure(list(values = rev(parts[[1L]]), vectors = parts[[2L]][, rev(seq_len(ncol(x))), drop = FALSE]),
            class = "eigen")
})

# R's inverse does not divide by the number of points.
fourier <- function(z, inverse, axes) {
  if (length(z) <= 1L) return(weft_array(z, "complex"))
  relabel(if (inverse) Conj(op("fft", Conj(z), axes)) else op("fft", z, axes), labels_of(z))
}

setGeneric("fft")
setMethod("fft", "weft_array", function(z, inverse = FALSE) fourier(z, inverse, seq_along(extents_of(z))))

setGeneric("mvfft")
setMethod("mvfft", "weft_array", function(z, inverse = FALSE) {
  if (!is.matrix(z)) refuse("vector-valued (multivariate) series required")
  fourier(z, inverse, 1L)
})
