# Rare cases, and warnings.
#
# A kernel is first traced as if no element met a rare case, such as a sum of integers that is too large for one, and
# checks that none does. If a check fails, that assumption is given up, and the function is traced and run again with
# the same random numbers. A warning is the assumption that no element gets there: it is given once, when that fails.

# Runs `attempt()` until all its assumptions hold.
with_assumptions <- function(attempt) {
  book <- list2env(list(made = character(), given_up = character(), conditions = list()))
  repeat {
    failed <- NULL
    result <- callCC(function(escape) {
      book$fail <- function(number) {
        failed <<- book$made[[number]]
        escape(NULL)
      }
      book$last_unreached <- NULL
      with_state(list(assumptions = book, warnings = "given"), attempt())
    })
    if (is.null(failed)) return(result)
    book$given_up <- c(book$given_up, failed)
    condition <- book$conditions[[failed]]
    if (inherits(condition, "warning")) warning(condition) else if (!is.null(condition)) message(condition)
  }
}

# The message of the check that stands for an assumption, or NULL if it has been given up.
assumption_text <- function(what) {
  book <- state$assumptions
  if (what %in% book$given_up) return(NULL)
  book$made <- union(book$made, what)
  paste("assumption", match(what, book$made))
}

# Does not return if `message` is that of an assumption's check.
give_up_assumption <- function(message) {
  number <- regmatches(message, regexec("^assumption (\\d+)", message))[[1L]]
  if (length(number) > 0L && !is.null(state$assumptions)) state$assumptions$fail(as.integer(number[2L]))
}

# Whether the code that follows may take it that `holds` is TRUE throughout.
assume <- function(holds, what) {
  if (!is_weft(holds)) return(all(holds))
  text <- assumption_text(what)
  if (!is.null(text)) op("require", holds, text)
  !is.null(text)
}

# As run_path, for one arm of a branch, which ends with `arrive(arm())`. An error that tracing it meets matters only if
# an element takes it, so at first none is taken to. Each call in here costs stack, and so depth of nesting.
run_arm <- function(arm, arrive) {
  text <- NULL
  outer_path <- state$end_path
  on.exit(state$end_path <- outer_path)
  callCC(function(escape) {
    state$end_path <- escape
    withCallingHandlers({
      value <- arm()
      arrive(value)
    }, error = function(problem) {
      if (!inherits(problem, "weft_too_deep")) text <<- assumption_text(paste("unreached", conditionMessage(problem)))
      if (!is.null(text)) escape(NULL)
    })
  })
  if (is.null(text)) return()
  op("require", FALSE, text)
  state$assumptions$last_unreached <- text
}

condition_text <- function(condition) {
  what <- paste(class(condition)[1L], conditionMessage(condition))
  state$assumptions$conditions[[what]] <- condition
  assumption_text(what)
}

# A handler would give its value to every element, so under one a warning is an error.
handled_warning_text <- function(message) {
  if (state$warnings == "handled") paste0(message, "\n", unhandled)
}

unhandled <- "Inside arrayfun, try and tryCatch cannot handle this; test for it with 'if'"

warning_text <- function(message) {
  switch(state$warnings, given = condition_text(simpleWarning(message)), handled = handled_warning_text(message))
}

warn <- function(message) warning(message, call. = FALSE)

warn_where <- function(happens, message) {
  if (!is_traced(happens)) return(if (isTRUE(any(happens))) warn(message))
  text <- warning_text(message)
  if (!is.null(text)) op("require", !unary("isTRUE", happens), text)
}

# What R signals while tracing is signalled after the kernel, and only if an element gets there.
with_deferred_conditions <- function(code) {
  defer <- function(restart) {
    function(condition) {
      text <- condition_text(condition)
      if (!is.null(text)) op("require", FALSE, text)
      tryInvokeRestart(restart)
    }
  }
  withCallingHandlers(code, warning = defer("muffleWarning"), message = defer("muffleMessage"))
}
