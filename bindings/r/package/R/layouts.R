# Carrying values to where paths through a kernel meet. A layout describes what the kernel's variables must be
# able to hold; it is a list with one of these kinds.
#
#   unset     The variable does not exist.
#   numbers   Modes, extents (NA where they vary), attributes, doubts, and the value itself if it is always the same.
#   list      Names, and a layout for each part.
#   constant  Any other value that is always the same, such as a string or NULL.
#   conflict  Values that no variable of a kernel can hold. It is an error only to read it.
#
# A layout also has `otherwise`, which is "unset", "null" or "either", if on some paths the variable is that.

unset <- structure(list(), class = "weft_unset")

# A value that may be missing, or cannot be had at all.
doubtful <- function(value, present, otherwise = "unset") {
  structure(list(value = value, present = present, otherwise = otherwise), class = "weft_doubtful")
}
is_doubtful <- function(x) inherits(x, "weft_doubtful")

conflict <- list(kind = "conflict")

layout_of <- function(x, keep_numbers = TRUE) {
  if (inherits(x, "weft_unset")) return(list(kind = "unset"))
  if (is_doubtful(x)) {
    return(if (is.null(x$present)) conflict else as_partial(layout_of(x$value, keep_numbers), x$otherwise))
  }
  if (is_numbers(x)) {
    extents <- vapply(extents_of(x), function(n) if (is_weft(n)) NA_real_ else as.numeric(n), 0)
    labels <- attributes_of(x)
    if (length(extents) > 1L) labels <- labels[names(labels) != "dim"]
    return(list(kind = "numbers", modes = modes_of(x), extents = extents, labels = if (length(labels) > 0L) labels,
                doubts = doubts_of(x), known = if (keep_numbers && !is_weft(x)) x))
  }
  if (is.list(x)) {
    return(list(kind = "list", labels = attributes(x), parts = lapply(unname(unclass(x)), layout_of, keep_numbers)))
  }
  if (is.function(x) || is.environment(x)) conflict else list(kind = "constant", known = x)
}

as_partial <- function(layout, otherwise) {
  if (is.null(otherwise) || layout$kind %in% c("unset", "conflict")) return(layout)
  layout$otherwise <- if (is.null(layout$otherwise) || layout$otherwise == otherwise) otherwise else "either"
  layout
}

is_null_layout <- function(layout) layout$kind == "constant" && is.null(layout$known)

merge_layouts <- function(a, b) {
  if (is.null(a) || identical(a, b)) return(b)
  if (a$kind == "unset" || b$kind == "unset") return(as_partial(if (a$kind == "unset") b else a, "unset"))
  merged <- if (is_null_layout(a) != is_null_layout(b)) {
    as_partial(if (is_null_layout(a)) b else a, "null")
  } else if (a$kind != b$kind) {
    conflict
  } else {
    switch(a$kind,
      numbers = merge_numbers(a, b),
      list = merge_lists(a, b),
      if (identical(a$known, b$known)) a else conflict
    )
  }
  as_partial(as_partial(merged, a$otherwise), b$otherwise)
}

merge_numbers <- function(a, b) {
  if (length(a$extents) != length(b$extents)) return(conflict)
  extents <- replace(a$extents, !(a$extents == b$extents) %in% TRUE, NA)
  same <- identical(a$labels, b$labels) && (is.null(a$labels) || !anyNA(extents))
  doubts <- bitwOr(bitwOr(a$doubts, b$doubts), if (same) 0L else doubt_bits[["names"]])
  if (bitwAnd(doubts, doubt_bits[["null"]]) != 0L) {
    doubts <- bitwOr(doubts - doubt_bits[["null"]], doubt_bits[["maybe_null"]])
  }
  if (!same && length(extents) == 1L && !is.null(c(a$labels$dim, b$labels$dim))) return(conflict)
  list(kind = "numbers", modes = bitwOr(a$modes, b$modes), extents = extents, labels = if (same) a$labels,
       doubts = doubts, known = if (identical(a$known, b$known, num.eq = FALSE)) a$known)
}

merge_lists <- function(a, b) {
  if (!identical(a$labels, b$labels) || length(a$parts) != length(b$parts)) return(conflict)
  parts <- Map(merge_layouts, a$parts, b$parts)
  if (any(vapply(parts, function(part) part$kind == "conflict" || !is.null(part$otherwise), NA))) return(conflict)
  list(kind = "list", labels = a$labels, parts = parts)
}

new_cell <- function(x, mode) op("cell", x, mode_bits[[mode]], NULL)
write_cell <- function(cell, x, mode) op("write", cell, x, mode_bits[[mode]])

# The value in a cell, with its tag in another if it has several modes.
read_tagged <- function(cell, tag, modes, labels, doubts) {
  value <- tagged(op("read", cell), modes, if (!is.null(tag)) op("read", tag), labels)
  if (doubts == 0L) value else with_doubts(value, doubts)
}

# The kernel's variables for a layout.
declare <- function(layout) {
  store <- list(layout = layout, flag = if (!is.null(layout$otherwise)) new_cell(FALSE, "logical"))
  if (layout$kind == "list") store$parts <- lapply(layout$parts, declare)
  if (layout$kind == "numbers" && is.null(layout$known)) {
    varies <- is.na(layout$extents)
    extents <- as.list(replace(layout$extents, varies, 0))
    store$cell <- op("cell", if (identical(extents, list(1))) 0 else op("recycle", 0, extents), layout$modes, varies)
    if (needs_tag(layout$modes)) store$tag <- new_cell(0L, "integer")
  }
  store
}

write_store <- function(store, x) {
  if (store$layout$kind == "conflict") return()
  present <- if (is_doubtful(x)) x$present else TRUE
  if (is_doubtful(x)) x <- x$value
  if (inherits(x, "weft_unset") || is.null(x) && !is_null_layout(store$layout)) present <- FALSE
  if (!is.null(store$flag)) write_cell(store$flag, present, "logical")
  if (is_false(present)) return()
  if (!is.null(store$cell)) op("write", store$cell, x, store$layout$modes)
  if (!is.null(store$tag)) write_cell(store$tag, tag_of(x), "integer")
  for (k in seq_along(store$parts)) write_store(store$parts[[k]], .subset2(x, k))
}

read_store <- function(store) {
  layout <- store$layout
  value <- switch(layout$kind,
    unset = unset,
    conflict = doubtful(NULL, NULL),
    list = `attributes<-`(lapply(store$parts, read_store), layout$labels),
    if (is.null(store$cell)) {
      layout$known
    } else {
      read_tagged(store$cell, store$tag, layout$modes, layout$labels, layout$doubts)
    }
  )
  if (is.null(store$flag)) value else doubtful(value, op("read", store$flag), layout$otherwise)
}

settle <- function(x, what) {
  if (!is_doubtful(x)) return(x)
  if (is.null(x$present)) {
    refuse(what, " depends on the element, so on every path it must be NULL, numbers with as many dimensions, or ",
           "like lists of numbers; strings and functions cannot vary")
  }
  if (x$otherwise != "null") {
    if (x$otherwise == "either") what <- paste(what, "is NULL, or")
    op("require", x$present, paste(what, "is used before it is assigned"))
  } else if (!is_numbers(x$value) || has_axes(x$value)) {
    op("require", x$present, paste(what, "is NULL for this element, and no vector for others; test it with is.null"))
  } else if (!assume(x$present, paste(what, "is not NULL"))) {
    return(vector_or_null(x$value, x$present))
  }
  x$value
}

# NULL computes as an empty logical vector does.
vector_or_null <- function(x, present) {
  result <- op("take", x, list(op("seq_len", length(x) * present)), "")
  result <- tagged(result, bitwOr(modes_of(x), mode_bits[["logical"]]), tag_of(x) * present)
  result <- doubting(result, "names", is_named(x))
  doubting(result, if (is_varying(x) || length(x) == 0L) "maybe_null" else "null")
}
