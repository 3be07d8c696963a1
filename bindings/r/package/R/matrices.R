# Linear algebra and Fourier transforms.

# Calls a row of floating_functions in src/operations.cpp.
floating_op <- function(name, ...) op("floating", name, ...)

differ <- function(a, b) !is_weft(a) && !is_weft(b) && a != b

with_dimnames <- function(x, rows, columns) {
  labels <- c(if (is.null(rows)) list(NULL) else rows, if (is.null(columns)) list(NULL) else columns)
  op("label", x, list(dimnames = if (any(lengths(labels) > 0L)) labels))
}

# Whether a vector's length is the extent that it must meet. If that depends on the element it has to be, unless
# the extent is 1, which any vector meets the other way round.
conforms <- function(size, extent) if (is_weft(size) && !is_weft(extent)) extent != 1L else !differ(size, extent)

# `x` as a matrix. A vector is one row or one column.
as_operand <- function(x, as_row) {
  if (length(extents_of(need_axes(x))) == 2L) return(x)
  if (!is_weft(x)) return(`dim<-`(x, if (as_row) c(1L, length(x)) else c(length(x), 1L)))
  drop_taint(op("recycle", x, if (as_row) list(1L, length(x)) else list(length(x), 1L)), "names")
}

is_flat <- function(x) length(extents_of(x)) != 2L
rows_of <- function(x) if (is_flat(x)) length(x) else extents_of(x)[[1L]]
columns_of <- function(x) extents_of(x)[[2L]]

multiply <- function(x, y) {
  op("require", columns_of(x) == rows_of(y), "non-conformable arguments: the first has ", columns_of(x),
     " columns, and the second ", rows_of(y), " rows")
  result <- with_dimnames(floating_op("product", x, y), dimnames(x)[1L], dimnames(y)[2L])
  add_taint(result, "names", is_varying(result) && (is_named(x) || is_named(y)))
}

# A vector is a row or a column, whichever conforms; two of one length give their inner product.
product <- function(x, y) {
  x <- as_operand(x, is_flat(y) || is_flat(x) && conforms(length(x), rows_of(y)))
  multiply(x, as_operand(y, is_flat(y) && !conforms(length(y), columns_of(x))))
}

set_pair_method("%*%", function(x, y) {
  result <- .Call(C_product, "product", x, y)
  if (is.null(result)) product(x, y) else result
})

no_more_arguments <- function(name, ...) if (...length() > 0L) refuse("unused argument in ", name)

set_pair_method("crossprod", function(x, y = NULL, ...) {
  no_more_arguments("crossprod", ...)
  if (is.null(y)) y <- x
  product(t(as_operand(x, FALSE)), y)
})

set_pair_method("tcrossprod", function(x, y = NULL, ...) {
  no_more_arguments("tcrossprod", ...)
  if (is.null(y)) y <- x
  y_is_row <- !is_flat(x) && !is_weft(rows_of(x)) && rows_of(x) == 1L
  multiply(as_operand(x, is_flat(x) && !is_flat(y) && conforms(length(x), columns_of(y))), t(as_operand(y, y_is_row)))
})

outer_product <- function(a, b, f) {
  a <- beside(a, b)
  b <- beside(b, a)
  sizes <- list(length(a), length(b))
  left <- op("recycle", a, sizes)
  right <- t(op("recycle", b, rev(sizes)))
  result <- f(op("flatten", left), op("flatten", right))
  op("require", length(result) == length(left), "dims [product ", length(left), "] do not match the length of object [",
     length(result), "]")
  result <- op("recycle", result, c(extents_of(need_axes(a)), extents_of(need_axes(b))))
  if (is_varying(result)) return(add_taint(result, "names", is_named(a) || is_named(b)))
  op("label", result, list(dimnames = outer_dimnames(a, b)))
}

# For an array that has the axes of `a` and then those of `b`.
outer_dimnames <- function(a, b) {
  labels <- do.call(c, lapply(list(a, b), function(x) {
    if (!is.array(x)) list(names(x)) else if (is.null(dimnames(x))) vector("list", length(dim(x))) else dimnames(x)
  }))
  if (any(lengths(labels) > 0L)) labels
}

set_pair_method("outer", function(X, Y, FUN = "*", ...) {
  if (identical(FUN, "*")) {
    if (...length() > 0L) refuse("using ... with FUN = \"*\" is an error")
    # R takes this for a matrix product, which is never integer.
    return(outer_product(X, Y, function(a, b) if (identical(types_of(b), "double")) a * b else a / 1L * b))
  }
  f <- match.fun(FUN)
  if (tracing()) f <- prepare(f)
  outer_product(X, Y, function(a, b) f(a, b, ...))
})

kronecker_product <- function(X, Y, FUN = "*", make.dimnames = FALSE, ...) {
  is_plain <- is_numbers(X) && is_numbers(Y) && identical(FUN, "*") && !flag(make.dimnames) && ...length() == 0L
  if (!is_plain) return(on_host(base::kronecker, X, Y, FUN, make.dimnames, ...))
  result <- drop_taint(floating_op("kron", need_axes(X), need_axes(Y)), "names")
  # R gives an array even for two vectors.
  if (has_axes(result)) result else `dim<-`(result, length(result))
}

set_pair_method("kronecker", kronecker_product)
set_pair_method("%x%", function(X, Y) kronecker_product(X, Y))

check_square <- function(x, name) {
  extents <- extents_of(x)
  if (length(extents) != 2L || differ(extents[[1L]], extents[[2L]])) refuse("'", name, "' must be a square matrix")
}

solve.weft_array <- function(a, b, tol, ...) {
  if (!missing(tol)) return(solve_with_tolerance(a, b, tol))
  a <- as_columns(a)
  check_square(a, "a")
  if (missing(b)) return(with_dimnames(floating_op("solve", a), dimnames(a)[2L], dimnames(a)[1L]))
  extents <- extents_of(b)
  if (differ(extents[[1L]], extents_of(a)[[1L]])) {
    refuse("'b' has ", extents[[1L]], " rows, but 'a' has ", nrow(a))
  }
  result <- floating_op("solve", a, if (length(extents) == 2L) b else as_operand(b, FALSE))
  if (length(extents) == 2L) return(with_dimnames(result, dimnames(a)[2L], dimnames(b)[2L]))
  op("label", op("flatten", result), list(names = dimnames(a)[[2L]]))
}

# The library has one test for a singular matrix, so any other is R's own.
solve_with_tolerance <- function(a, b, tol) {
  if (tracing()) refuse("inside arrayfun, solve does not take 'tol'; rescale the matrix instead")
  sides <- if (missing(b)) list(a) else list(a, b)
  arrays <- Filter(is_weft, sides)
  result <- do.call(solve, c(lapply(sides, gather), tol = gather(tol)))
  types <- vapply(arrays, weft_type, "")
  weft_array(result, if ("single" %in% types && !"double" %in% types && is.double(result)) "single",
             weft_device(arrays[[1L]]))
}

chol.weft_array <- function(x, pivot = FALSE, ...) {
  if (flag(pivot) || "complex" %in% types_of(x)) return(on_host(chol, x, pivot = pivot, ...))
  x <- as_columns(x)
  check_square(x, "x")
  relabel(t(floating_op("cholesky", t(x))), attributes_of(x))
}

set_method("det", function(x, ...) {
  check_square(x, "x")
  single_result(floating_op("det", x))
})

singular_values <- function(x, nu = min(dim(x)), nv = min(dim(x)), LINPACK = FALSE) {
  if (any(dim(x) == 0L)) refuse("a dimension is zero")
  nu <- as.integer(nu)
  nv <- as.integer(nv)
  if (nu < 0L || nu > nrow(x) || nv < 0L || nv > ncol(x)) refuse("'nu' and 'nv' must be within the dimensions of 'x'")
  if (nu == 0L && nv == 0L) return(list(d = floating_op("svdvals", x)))
  parts <- floating_op(if (max(nu, nv) <= min(dim(x))) "svd" else "complete svd", x)
  leading <- function(m, count) if (count == ncol(m)) m else m[, seq_len(count), drop = FALSE]
  c(list(d = parts[[1L]]), if (nu > 0L) list(u = leading(parts[[2L]], nu)),
    if (nv > 0L) list(v = leading(parts[[3L]], nv)))
}

set_method("svd", function(x, ...) singular_values(as_columns(x), ...))

set_method("eigen", function(x, symmetric, only.values = FALSE, EISPACK = FALSE) {
  x <- as_columns(x)
  check_square(x, "x")
  if (missing(symmetric)) symmetric <- isTRUE(all(x == Conj(t(x)))) || isSymmetric(x)
  if (!flag(symmetric)) return(on_host(base::eigen, x, FALSE, only.values))
  if (flag(only.values)) return(list(values = rev(floating_op("eigvalsh", x)), vectors = NULL))
  parts <- floating_op("eigh", x)
  structure(list(values = rev(parts[[1L]]), vectors = parts[[2L]][, rev(seq_len(ncol(x))), drop = FALSE]),
            class = "eigen")
})

# R's inverse does not divide by the number of points.
fourier <- function(z, inverse, axes) {
  if (length(z) <= 1L) return(weft_array(z, "complex"))
  relabel(if (flag(inverse)) Conj(op("fft", Conj(z), axes)) else op("fft", z, axes), attributes_of(z))
}

set_method("fft", function(z, inverse = FALSE) fourier(z, inverse, seq_along(extents_of(z))))

set_method("mvfft", function(z, inverse = FALSE) {
  if (!is.matrix(z)) refuse("vector-valued (multivariate) series required")
  fourier(z, inverse, 1L)
})
