# arrayfun, and the state of the trace.

state <- new.env()

tracing <- function() !is.null(state$end_path)

# Evaluates `code` with some fields of the state changed.
with_state <- function(changes, code) {
  previous <- mget(names(changes), state, ifnotfound = list(NULL))
  on.exit(list2env(previous, state))
  list2env(changes, state)
  code
}

# A path is one way through a traced function, branch or loop body. `state$end_path(NULL)` abandons it.
run_path <- function(code) callCC(function(escape) with_state(list(end_path = escape), code))

arrayfun <- function(f, ...) {
  f <- match.fun(f)
  arrayfun_prepared(prepare(f), list(...))
}

arrayfun_prepared <- function(f, inputs) {
  force(f)
  model <- check_inputs(inputs)
  outermost <- !tracing()
  if (outermost) state$generator <- list(seen = random_state(), seeded = FALSE)

  # The number of results is only known once `f` has been traced. If it is not 1, it is traced again.
  outputs <- 1L
  sample <- NULL
  memory <- if (outermost) new.env() else recall()
  repeat {
    results <- callCC(function(start_again) {
      element <- function(arguments) {
        sample <<- trace_function(f, stats::setNames(arguments, names(inputs)), memory)
        leaves <- leaves_of(sample)
        if (length(leaves) == outputs) return(leaves)
        outputs <<- length(leaves)
        start_again(NULL)
      }
      op_on_list("arrayfun", c(list(element, outputs), inputs))
    })
    if (!is.null(results)) break
  }
  position <- 0L
  label <- function(leaf) {
    if (is.list(leaf)) return(lapply(leaf, label))
    position <<- position + 1L
    label_result(results[[position]], leaf, model)
  }
  label(sample)
}

# Returns the input that gives the result its shape and names.
check_inputs <- function(inputs) {
  if (length(inputs) == 0L) refuse("arrayfun needs at least one array after the function")
  for (x in inputs) op("type", x)
  whole <- Filter(Negate(is_scalar), inputs)
  if (length(whole) == 0L) return(inputs[[1L]])
  if (any(vapply(whole, is_varying, NA))) return(whole[[1L]])
  shapes <- unique(Filter(Negate(is.null), lapply(whole, function(x) unname(dim(x)))))
  if (length(unique(lengths(whole))) > 1L || length(shapes) > 1L) {
    sizes <- vapply(inputs, function(x) paste(extents_of(x), collapse = " x "), "")
    refuse("the arrays given to arrayfun have sizes ", toString(sizes), "; they must match, or be single numbers")
  }
  whole[[which.max(vapply(whole, function(x) length(labels_of(x)) + 2L * is.array(x), 0L))]]
}

trace_function <- function(f, arguments, memory) {
  # The call names its arguments' values, so that R never tries to print a traced one.
  symbols <- lapply(paste0("x", seq_along(arguments)), as.name)
  frame <- list2env(c(list(f = f), stats::setNames(arguments, as.character(symbols))), parent = baseenv())
  call <- as.call(c(quote(f), stats::setNames(symbols, names(arguments))))
  state$last_stop <- "the function given to arrayfun never returns"
  changes <- list(targets = list(), memory = open_memory(memory), joins = if (tracing()) state$joins + 1L else 0L)
  result <- with_state(changes, run_path(list(eval(call, frame))))
  if (is.null(result)) refuse(state$last_stop)
  if (!identical(random_state(), state$generator$seen)) {
    refuse("the function drew from R's random numbers, which would give every element the same; inside arrayfun, ",
           "use runif, rnorm or rexp, or draw beforehand")
  }
  result[[1L]]
}

random_state <- function() globalenv()[[".Random.seed"]]

leaves_of <- function(value) {
  if (is.list(value) && !is.object(value) && length(value) > 0L) return(do.call(c, lapply(unname(value), leaves_of)))
  if (is_varying(value)) {
    refuse("the function returns a vector whose length may depend on the element; reduce it, or fill a vector of ",
           "fixed length, such as numeric(n)")
  }
  if (!is_numbers(value)) {
    refuse("the function must return numbers, or a list of them, but returned a '", class(value)[1L], "'")
  }
  list(value)
}

# As in vapply, the axes of each element's result come first.
label_result <- function(result, leaf, model) {
  if (is_varying(result)) return(result)
  if (is_scalar(leaf)) return(relabel(result, labels_of(model)))
  relabel(result, list(dim = unlist(c(extents_of(leaf), extents_of(model))), dimnames = joined_dimnames(leaf, model)))
}
