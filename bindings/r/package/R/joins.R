# Tracing a region whose paths meet again. The kernel's variables must be declared before the region, when the
# types and sizes that will arrive are not yet known. So an attempt guesses their layouts, and if the guess
# was wrong its code is dropped and the region is traced again.

# Guesses are remembered, in a tree that follows the nesting of regions, or nesting would take exponential time.
open_memory <- function(node) {
  node$position <- 0L
  node
}

recall <- function() {
  parent <- state$memory
  parent$position <- parent$position + 1L
  key <- paste("child", parent$position)
  if (is.null(parent[[key]])) parent[[key]] <- new.env()
  parent[[key]]
}

# Two kinds of variable are active bindings, whose function keeps what they hold in `held`: a doubtful value,
# which is checked when it is read, and an array that is being changed in place.
held_by <- function(name, env) {
  if (exists(name, env, inherits = FALSE) && bindingIsActive(name, env)) {
    environment(activeBindingFunction(name, env))$held
  }
}

is_in_place <- function(held) inherits(held, "weft_in_place")

peek <- function(name, env, inherit = FALSE) {
  held <- held_by(name, env)
  if (is_doubtful(held)) return(held)
  found <- mget(name, env, ifnotfound = list(unset), inherits = inherit)
  if (identical(found[[1L]], substitute())) return(unset)
  if (is.function(found[[1L]]) && !exists(name, env, inherits = FALSE)) unset else found[[1L]]
}

poke <- function(name, env, held) {
  force(name)
  force(held)
  if (exists(name, env, inherits = FALSE)) rm(list = name, envir = env)
  if (inherits(held, "weft_unset")) return()
  if (!is_doubtful(held) && !is_in_place(held)) return(assign(name, held, env))
  makeActiveBinding(name, env = env, function(value) {
    if (!missing(value)) return(poke(name, env, value))
    if (is_in_place(held)) return(read_tagged(held$cell, held$tag, held$modes, held$labels, held$doubts))
    settle(held, paste0("'", name, "'"))
  })
}

poke_all <- function(values, env) for (name in names(values)) poke(name, env, values[[name]])

# The variables that a region assigns, other than those that an outer one keeps in place.
variables_of <- function(uses, env) {
  names <- c(uses$whole, Filter(function(name) !is_in_place(held_by(name, env)), uses$part))
  lapply(stats::setNames(nm = names), function(name) peek(name, env, name %in% uses$early))
}

# An argument that R first evaluated inside a region would be of no use after it.
force_arguments <- function(uses, env) {
  on.exit(state$forcing <- NULL)
  while (!exists("traced if", env, inherits = FALSE)) {
    state$forcing <- env
    for (name in intersect(uses$all, names(env))) if (!bindingIsActive(name, env)) mget(name, env)
    if ("..." %in% uses$all && exists("...", env, inherits = FALSE)) eval(quote(list(...)), env)
    env <- parent.env(env)
  }
}

# Traces a region by calling `trace(join)`, and returns the value that its paths arrive with. `join` has these:
#
#   restart()       Gives the variables the values that they had before the region.
#   arrive(value)   Ends a path.
#   enter()         In a loop: gives the variables the values that arrived.
#   leave()         Jumps to the end of the region.
trace_join <- function(env, uses, trace, is_loop = FALSE) {
  stack <- Cstack_info()
  if (state$joins >= 100L || isTRUE(stack[["current"]] > 0.8 * stack[["size"]])) {
    refuse("loops and branches nest more than ", state$joins, " deep; recursion that depends on the element must be ",
           "a loop", class = "weft_too_deep")
  }
  force_arguments(uses, env)
  before <- variables_of(uses, env)
  on.exit(poke_all(before, env))
  in_place <- Filter(is_numbers, before[names(before) %in% uses$part])
  carried <- before[setdiff(names(before), names(in_place))]
  memory <- recall()
  entry <- list(uses, if (is_loop) layouts_of(carried, NULL, TRUE), lapply(in_place, modes_of))
  guess <- if (identical(memory$entry, entry)) memory$guess else list(layouts = entry[[2L]], modes = entry[[3L]])

  for (attempt in 1:32) {
    join <- new_join(env, carried, in_place, guess, is_loop)
    settled <- op("block", function(label) {
      join$leave <- function() op("leave", label)
      join$restart()
      with_state(list(memory = open_memory(memory), joins = state$joins + 1L), run_path(trace(join)))
      identical(join$found, guess)
    })
    guess <- join$found
    if (settled) break
  }
  if (!settled) refuse("the types and sizes of the variables in this loop or branch never settle")
  list2env(list(entry = entry, guess = guess), memory)
  if (is.null(guess$layouts)) state$end_path(NULL)
  on.exit()
  for (name in names(in_place)) poke(name, env, get(name, env))
  join$enter()
}

layouts_of <- function(variables, value, is_loop) {
  lapply(c(unname(variables), list(value)), layout_of, keep_numbers = !is_loop)
}

new_join <- function(env, carried, in_place, guess, is_loop) {
  join <- new.env()
  join$found <- list(layouts = if (is_loop) guess$layouts, modes = guess$modes)
  stores <- lapply(guess$layouts, declare)
  for (name in names(in_place)) poke(name, env, keep_in_place(in_place[[name]], name, join))

  join$restart <- function() poke_all(carried, env)
  join$arrive <- function(value = NULL) {
    force(value)
    values <- c(lapply(names(carried), peek, env), list(value))
    layouts <- layouts_of(values[seq_along(carried)], value, is_loop)
    widen <- function(known) if (is.null(known)) layouts else Map(merge_layouts, known, layouts)
    join$found$layouts <- widen(join$found$layouts)
    if (identical(widen(guess$layouts), guess$layouts)) Map(write_store, stores, values)
  }
  join$enter <- function() {
    values <- lapply(stores, read_store)
    poke_all(stats::setNames(values[seq_along(carried)], names(carried)), env)
    values[[length(values)]]
  }
  join
}

# An array that a region assigns only parts of stays in one variable of the kernel, and is never copied.
keep_in_place <- function(x, name, join) {
  modes <- join$found$modes[[name]]
  widen <- function(wider) join$found$modes[[name]] <- bitwOr(wider, join$found$modes[[name]])
  held <- list(cell = op("cell", x, modes, NULL), tag = if (needs_tag(modes)) new_cell(tag_of(x), "integer"),
               modes = modes, labels = attributes_of(x), doubts = doubts_of(x), widen = widen)
  structure(held, class = "weft_in_place")
}

# `name[...] <- value`.
assign_part <- function(.name, .value, ...) {
  env <- parent.frame()
  force(.value)
  held <- held_by(.name, env)
  x <- get(.name, env)
  if (!is_in_place(held)) {
    replace <- get("[<-", env, mode = "function")
    if (identical(replace, replace_subset)) {
      assign(.name, replace_subset(x, ..., value = .value, .name = as.name(.name)), env)
    } else {
      assign(.name, replace(x, ..., value = .value), env)
    }
    return(invisible(.value))
  }
  subscripts <- read_subscripts(...)
  text <- source_text(as.name(.name), subscripts$code)
  plan <- plan_assignment(x, subscripts, if (is.null(.value)) logical() else .value, text)
  value <- op("assignable", x, plan$value)
  if (bitwOr(modes_of(value), held$modes) == held$modes) {
    op("write", held$cell, value, held$modes, plan$positions, text)
    if (!is.null(held$tag)) write_cell(held$tag, tag_of(value), "integer")
  } else {
    held$widen(modes_of(value))
  }
  invisible(.value)
}
