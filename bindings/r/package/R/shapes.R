# Joining, repeating and rearranging.

count_up <- function(count) if (is_weft(count)) op("seq_len", count) else seq_len(count)

join_vectors <- function(parts) {
  if (any_weft(parts)) op_on_list("join", c(0L, lapply(parts, op, .name = "flatten"))) else unlist(parts)
}

combine <- function(..., recursive = FALSE, use.names = TRUE) {
  parts <- list(...)
  parts <- parts[!vapply(parts, is.null, NA)]
  if (!any_weft(parts)) return(c(..., recursive = recursive, use.names = use.names))
  if (!all(vapply(parts, is_numbers, NA))) {
    if (!tracing()) return(on_host(c, ..., recursive = recursive, use.names = use.names))
    return(unlist(lapply(parts, function(x) if (is_weft(x)) as.list(x) else x), recursive = FALSE))
  }
  result <- join_vectors(parts)
  named <- !is.null(names(parts)) || any(vapply(parts, function(x) !is.null(names(x)), NA))
  if (!named || !use.names || is_varying(result)) return(result)
  op("label", result, list(names = names(unlist(lapply(parts, stand_in)))))
}

# An ordinary vector with the attributes of `x`, to learn from R what a result's attributes are.
stand_in <- function(x) `attributes<-`(raw(length(x)), labels_of(x))

c.weft_array <- function(...) combine(...)

# Joins along axis 1 or 2. A vector is one row or column, recycled.
bind <- function(axis, parts, code, level = 1) {
  symbols <- vapply(code, function(e) if (is.name(e) && level %in% 1:2) as.character(e) else "", "",
                    USE.NAMES = FALSE)
  given <- if (is.null(names(parts))) symbols else base::ifelse(nzchar(names(parts)), names(parts), symbols)
  if (level == 2 && any(!nzchar(given) & lengths(lapply(parts, extents_of)) != 2L)) {
    refuse("deparse.level = 2 cannot label a weft_array's rows or columns by expressions; name the arguments")
  }
  names(parts) <- given
  across <- 3L - axis
  empty <- vapply(parts, function(x) !is_varying(x) && length(x) == 0L, NA)
  if (any(empty) || !all(vapply(parts, is_numbers, NA))) {
    parts <- parts[!vapply(parts, is.null, NA)]
    if (!all(vapply(parts, function(x) is_numbers(x) && length(x) > 0L, NA))) {
      return(do.call(c("rbind", "cbind")[axis], lapply(parts, gather)))
    }
  }
  shapes <- lapply(parts, extents_of)
  is_matrix <- lengths(shapes) == 2L
  widths <- if (any(is_matrix)) lapply(shapes[is_matrix], `[[`, across) else lapply(parts, length)
  width <- Reduce(pmax, widths)
  if (any(is_matrix) && !any_weft(widths) && any(unlist(widths) != width)) {
    refuse("number of ", c("rows", "columns")[across], " of matrices must match")
  }
  pieces <- lapply(seq_along(parts), function(k) {
    if (is_matrix[k]) parts[[k]] else op("recycle", parts[[k]], list(1L, width)[c(axis, across)])
  })
  result <- op_on_list("join", c(axis - 1L, pieces))
  if (is_varying(result)) return(result)
  model <- do.call(c("rbind", "cbind")[axis], lapply(parts, stand_in))
  op("label", result, list(dimnames = dimnames(model)))
}

# R 4.2 does not pass deparse.level on to a method, so it is read from the frame of the generic.
bind_method <- function(axis, generic) {
  function(..., deparse.level = 1) {
    if (identical(sys.function(sys.parent()), generic)) deparse.level <- parent.frame()$deparse.level
    bind(axis, list(...), code_of(...), as.integer(deparse.level))
  }
}
rbind.weft_array <- bind_method(1L, rbind)
cbind.weft_array <- bind_method(2L, cbind)

code_of <- function(...) as.list(substitute(list(...)))[-1L]

rep.weft_array <- function(x, times = 1L, length.out = NA, each = 1L, ...) {
  if (is_one_dimensional(x)) x <- combine(x)
  if (!is_scalar(times) || !is.null(names(x)) && !tracing()) {
    return(x[on_host(rep, seq_along(x), times = times, length.out = length.out, each = each)])
  }
  if (is_weft(each) || each != 1L) x <- t(op("recycle", x, list(length(x), each)))
  op("recycle", x, list(if (is_weft(length.out) || !is.na(length.out)) length.out else length(x) * trunc(times)))
}

rev.weft_array <- function(x) {
  count <- length(x)
  if (is_weft(count)) x[count + 1L - count_up(count)] else if (count > 0L) x[count:1L] else x
}

t.weft_array <- function(x) {
  if (length(extents_of(x)) > 2L) refuse("argument is not a matrix")
  aperm(as_columns(x))
}

aperm.weft_array <- function(a, perm = NULL, resize = TRUE, ...) {
  rank <- length(extents_of(a))
  if (is.null(perm)) perm <- rank:1L
  if (is.character(perm)) perm <- match(perm, names(dimnames(a)))
  if (length(perm) != rank || !setequal(perm, seq_len(rank))) refuse("invalid 'perm' argument")
  if (rank == 1L) return(a)
  result <- op("permute", a, as.integer(perm))
  if (resize) op("label", result, list(dimnames = dimnames(a)[perm])) else relabel(result, list(dim = dim(a)))
}

make_matrix <- function(data = NA, nrow, ncol, byrow = FALSE, dimnames = NULL) {
  if (missing(nrow)) nrow <- if (missing(ncol)) length(data) else ceiling(length(data) / ncol)
  if (missing(ncol)) ncol <- ceiling(length(data) / nrow)
  if (!any_weft(list(data, nrow, ncol))) return(matrix(data, nrow, ncol, byrow, dimnames))
  result <- if (byrow) t(op("recycle", data, list(ncol, nrow))) else op("recycle", data, list(nrow, ncol))
  op("label", result, list(dimnames = dimnames))
}

diagonal <- function(x) {
  extents <- extents_of(x)
  if (length(extents) == 2L) {
    result <- x[(count_up(Reduce(pmin, extents)) - 1) * (extents[[1L]] + 1) + 1]
    labels <- lapply(dimnames(x), `[`, seq_along(result))
    same <- length(labels) == 2L && identical(labels[[1L]], labels[[2L]])
    return(op("label", result, list(names = if (same) labels[[1L]])))
  }
  positions <- op("seq_len", length(x))
  choose_by(outer(positions, positions, "=="), op("flatten", x), FALSE)
}

setGeneric("diag")
setMethod("diag", "weft_array", function(x = 1, nrow, ncol, names = TRUE) {
  if (nargs() == 1L && (is.matrix(x) || !is_scalar(x))) return(diagonal(x))
  x <- gather(x)
  callNextMethod()
})

outer_product <- function(a, b, f, ...) {
  sizes <- list(length(a), length(b))
  left <- op("recycle", a, sizes)
  right <- t(op("recycle", b, rev(sizes)))
  result <- match.fun(f)(op("flatten", left), op("flatten", right), ...)
  op("label", op("recycle", result, c(extents_of(a), extents_of(b))), list(dimnames = joined_dimnames(a, b)))
}

# For an array that has the axes of `a` and then those of `b`.
joined_dimnames <- function(a, b) {
  labels <- do.call(c, lapply(list(a, b), function(x) {
    if (!is.array(x)) list(names(x)) else if (is.null(dimnames(x))) vector("list", length(dim(x))) else dimnames(x)
  }))
  if (any(lengths(labels) > 0L)) labels
}

setGeneric("outer")
set_pair_method("outer", function(X, Y, FUN = "*", ...) outer_product(X, Y, FUN, ...))
