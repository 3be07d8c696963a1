# Carrying values to where paths through a kernel meet. A layout describes what the kernel's variables must be
# able to hold; it is a list with one of these kinds.
#
#   unset     The variable does not exist.
#   numbers   A type, extents (NA where they vary), attributes, and the value itself if it is always the same.
#   list      Names, and a layout for each part.
#   constant  Any other value that is always the same, such as a string or NULL.
#   conflict  Values that no variable of a kernel can hold. It is an error only to read it.
#
# A layout is also `partial` if the variable exists on some paths only.

unset <- structure(list(), class = "weft_unset")

# A value that may be missing, or cannot be had at all.
doubtful <- function(value, present) structure(list(value = value, present = present), class = "weft_doubtful")
is_doubtful <- function(x) inherits(x, "weft_doubtful")

conflict <- list(kind = "conflict")

layout_of <- function(x, keep_numbers = TRUE) {
  if (inherits(x, "weft_unset")) return(list(kind = "unset"))
  if (is_doubtful(x)) return(if (is.null(x$present)) conflict else as_partial(layout_of(x$value, keep_numbers)))
  if (is_numbers(x)) {
    extents <- vapply(extents_of(x), function(n) if (is_weft(n)) NA_real_ else as.numeric(n), 0)
    labels <- labels_of(x)
    if (length(extents) > 1L) labels <- labels[names(labels) != "dim"]
    return(list(kind = "numbers", type = weft_type(x), extents = extents, labels = labels,
                known = if (keep_numbers && !is_weft(x)) x))
  }
  if (is.list(x)) {
    return(list(kind = "list", labels = attributes(x), parts = lapply(unname(unclass(x)), layout_of, keep_numbers)))
  }
  if (is.function(x) || is.environment(x)) conflict else list(kind = "constant", known = x)
}

as_partial <- function(layout) {
  if (!layout$kind %in% c("unset", "conflict")) layout$partial <- TRUE
  layout
}

type_order <- c("logical", "integer", "single", "double", "complex")
wider_type <- function(a, b) type_order[max(match(c(a, b), type_order))]

merge_layouts <- function(a, b) {
  if (is.null(a) || identical(a, b)) return(b)
  if (a$kind == "unset" || b$kind == "unset") return(as_partial(if (a$kind == "unset") b else a))
  if (a$kind != b$kind) return(conflict)
  merged <- switch(a$kind,
    numbers = merge_numbers(a, b),
    list = merge_lists(a, b),
    if (identical(a$known, b$known)) a else conflict
  )
  if (isTRUE(a$partial) || isTRUE(b$partial)) as_partial(merged) else merged
}

merge_numbers <- function(a, b) {
  if (length(a$extents) != length(b$extents)) return(conflict)
  extents <- replace(a$extents, !(a$extents == b$extents) %in% TRUE, NA)
  same <- identical(a$labels, b$labels) && !anyNA(extents)
  list(kind = "numbers", type = wider_type(a$type, b$type), extents = extents, labels = if (same) a$labels,
       known = if (identical(a$known, b$known, num.eq = FALSE)) a$known)
}

merge_lists <- function(a, b) {
  if (!identical(a$labels, b$labels) || length(a$parts) != length(b$parts)) return(conflict)
  parts <- Map(merge_layouts, a$parts, b$parts)
  if (any(vapply(parts, identical, NA, conflict))) conflict else list(kind = "list", labels = a$labels, parts = parts)
}

# The kernel's variables for a layout.
declare <- function(layout) {
  store <- list(layout = layout, flag = if (isTRUE(layout$partial)) op("cell", FALSE, "logical", NULL))
  if (layout$kind == "list") store$parts <- lapply(layout$parts, declare)
  if (layout$kind == "numbers" && is.null(layout$known)) {
    varies <- is.na(layout$extents)
    extents <- as.list(replace(layout$extents, varies, 0))
    store$cell <- op("cell", if (identical(extents, list(1))) 0 else op("recycle", 0, extents), layout$type, varies)
  }
  store
}

write_store <- function(store, x) {
  present <- !inherits(x, "weft_unset")
  if (!is.null(store$flag)) op("write", store$flag, if (is_doubtful(x)) x$present else present, "logical")
  if (!present) return()
  if (is_doubtful(x)) x <- x$value
  if (!is.null(store$cell)) op("write", store$cell, x, store$layout$type)
  for (k in seq_along(store$parts)) write_store(store$parts[[k]], .subset2(x, k))
}

read_store <- function(store) {
  layout <- store$layout
  value <- switch(layout$kind,
    unset = unset,
    conflict = doubtful(NULL, NULL),
    list = `attributes<-`(lapply(store$parts, read_store), layout$labels),
    if (is.null(store$cell)) layout$known else op("label", op("read", store$cell), layout$labels)
  )
  if (is.null(store$flag)) value else doubtful(value, op("read", store$flag))
}

settle <- function(x, what, hint = NULL) {
  if (!is_doubtful(x)) return(x)
  if (is.null(x$present)) {
    refuse(what, " depends on the element, so on every path it must be numbers with as many dimensions, or like ",
           "lists of them; strings, functions and NULL cannot vary, so start a vector as numeric()")
  }
  op("require", x$present, paste0(what, " is used before it is assigned", hint))
  x$value
}
