# seq, on traced values. Its result is integer in the cases in which R's is.

traced_seq <- function(from = 1, to = 1, by, length.out = NULL, along.with) {
  given <- c(from = !missing(from), to = !missing(to), by = !missing(by))
  if (nargs() == 1L && given[["from"]]) return(sequence_for(from, substitute(from)))
  if (!missing(along.with)) length.out <- length(along.with)
  for (x in list(from, to, if (given[["by"]]) by else 1, if (is.null(length.out)) 1 else length.out)) {
    if (!is_scalar(x)) refuse("the arguments of seq must be single numbers")
  }
  op("require", is.finite(from) & is.finite(to), "'from' and 'to' must be finite numbers")
  if (is.null(length.out)) return(if (given[["by"]]) sequence_by(from, to, by) else op("sequence", from, to))
  if (all(given)) refuse("too many arguments")

  count <- ceiling(length.out)
  steps <- op("seq_len", count) - 1
  if (!any(given)) return(op("seq_len", count))
  if (given[["from"]] && given[["to"]]) return(sequence_between(from, to, count, is_discrete(length.out)))
  is_whole <- is_discrete(if (given[["by"]]) by else length.out) & is_discrete(if (given[["to"]]) to else from)
  if (!given[["by"]]) by <- 1
  values <- if (given[["to"]]) to - (count - 1 - steps) * by else from + steps * by
  if (!is_false(is_whole)) is_whole <- is_whole & !any(abs(values) > .Machine$integer.max, na.rm = TRUE)
  integer_where(is_whole | count == 0, op("flatten", values))
}

sequence_for <- function(x, name) {
  if (is_varying(x)) op("require", length(x) != 1L, paste0("'", deparse1(name), "' has length 1; use seq_along"))
  if (!is_scalar(x)) return(count_up(length(x)))
  op("sequence", 1L, either(has_type(x, c("integer", "double")), x, 1L))
}

sequence_by <- function(from, to, by) {
  reach <- to - as.double(from)
  steps <- reach / by
  at_zero <- reach == 0 & to == 0
  op("require", at_zero | reach == 0 & by == 0 | is.finite(steps) & steps >= 0, "wrong sign in 'by' argument")
  stays <- reach == 0 | abs(reach) / pmax(abs(to), abs(from)) < 100 * .Machine$double.eps
  is_whole <- is_discrete(from) & is_discrete(to) & is_discrete(by)
  count <- choose_by(stays, 1, floor(steps + choose_by(is_whole, 0, 1e-10)) + 1)
  values <- from + (op("seq_len", count) - 1) * choose_by(stays, 0, by)
  values <- choose_by(stays, values, choose_by(by > 0, pmin(values, to), pmax(values, to)))
  integer_where(either(at_zero, is_discrete(to), either(stays, is_discrete(from), is_whole)), values)
}

sequence_between <- function(from, to, count, count_is_integer) {
  steps <- op("seq_len", count) - 1
  by <- (to - as.double(from)) / pmax(count - 1, 1)
  values <- choose_by(steps == count - 1 & steps > 0, to, from + steps * by)
  is_whole <- is_discrete(to) & (count <= 2 | count_is_integer & by == floor(by)) | count > 2 & from == to
  integer_where(is_discrete(from) & is_whole | count == 0, values)
}
