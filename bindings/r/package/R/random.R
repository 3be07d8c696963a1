# Random numbers in kernels, and in C++ code that R calls. Both are seeded from R's generator, so set.seed repeats them.

random_state <- function() globalenv()[[".Random.seed"]]

new_seed <- function() sum(floor(stats::runif(2L) * 2^26) * c(1, 2^26))

# Every draw of a kernel takes the same key, and counts on from the element's last. So a kernel that is traced again,
# with another assumption, still draws the same numbers, however often its draws are traced. Fresh ones would make
# the rare case that broke the assumption rarer.
seed_kernel <- function() {
  if (is.null(state$generator$seed)) {
    untouched <- identical(random_state(), state$generator$seen)
    seed <- new_seed()
    state$generator <- list(seed = seed, seen = if (untouched) random_state())
  }
  op("seed", state$generator$seed)
  state$followed <- NULL
}

# Runs before every use of Weft's generator. The stream goes on for as long as R's own has not moved.
follow_r_seed <- function() {
  if (tracing()) return(seed_kernel())
  if (identical(random_state(), state$followed)) return()
  op("seed", new_seed())
  state$followed <- random_state()
}

# `n` values of `formula(draws, parameters...)`, or NaN where the parameters are not `valid`.
random_values <- function(distribution, n, parameters, valid, formula) {
  if (is_varying(n)) op("require", length(n) != 1L, "give the number of random values as one number")
  seed_kernel()
  draws <- op("random", distribution, if (is_scalar(n)) n else length(n))
  parameters <- lapply(parameters, function(x) {
    if (!is_numbers(x)) refuse("invalid arguments")
    if (!is_varying(x) && length(x) == 0L) x <- NA
    as.vector(if (is_scalar(x)) x else op("recycle", x, list(length(draws)))) + 0
  })
  values <- do.call(formula, c(list(draws), parameters))
  invalid <- !do.call(valid, parameters)
  if (is_false(invalid)) return(values)
  warn_where(invalid & length(draws) > 0L, "NAs produced")
  choose_by(invalid, NaN, values)
}

random_functions <- list(
  rexp = function(n, rate = 1) {
    random_values("uniform", n, list(rate), function(rate) is.finite(1 / rate) & 1 / rate >= 0,
                  function(u, rate) -log(u) / rate)
  },
  rnorm = function(n, mean = 0, sd = 1) {
    random_values("normal", n, list(mean, sd), function(mean, sd) !is.na(mean) & is.finite(sd) & sd >= 0,
                  function(z, mean, sd) mean + sd * z)
  },
  runif = function(n, min = 0, max = 1) {
    random_values("uniform", n, list(min, max), function(min, max) is.finite(min) & is.finite(max) & min <= max,
                  function(u, min, max) min + (max - min) * u)
  }
)
