# Files, forks, interrupts, exit and devices.

# Files.
saved <- list(
  double = matrix(c(1.5, NA, NaN, -Inf), 2, dimnames = list(c("a", "b"), NULL)),
  integer = c(x = 1L, y = NA), logical = c(TRUE, NA, FALSE), complex = c(1i, 2), single = c(0.5, 3), empty = numeric()
)
types <- c("double", "integer", "logical", "complex", "single", "double")
sample <- readRDS("samples/version1.rds")
expect(identical(plain(sample), saved) && identical(unname(vapply(sample, weft_type, "")), types))
expect(identical(as.vector(sample$single * 2), c(1, 6)) && weft_type(sample$single * 2) == "single")

local({
  file <- tempfile()
  saveRDS(weft_array(c(1, 2, NA)) * 2, file)
  expect(identical(in_new_r(cat(class(readRDS(file) + 1), sum(readRDS(file), na.rm = TRUE))), "weft_array 6"))
})

text <- rawToChar(serialize(weft_array(7L), NULL, ascii = TRUE))
with_version <- function(version) charToRaw(sub("\n19\n3\n13\n1\n1\n", paste0("\n19\n3\n13\n1\n", version, "\n"), text))
expect(unserialize(with_version(1))[[1]] == 7L)
expect_error(unserialize(with_version(2)), "saved in format 2")
expect_error(unserialize(charToRaw(sub("\n7\ninteger\n", "\n7\ncomplex\n", text))), "damaged")

# Loading the package loads no back end.
expect(identical(in_new_r({
  suppressMessages(library(weft))
  loaded <- function() any(grepl("libweft-", readLines("/proc/self/maps")))
  cat(loaded(), nrow(weft_devices()) > 0, loaded())
}), "FALSE TRUE TRUE"))

# Forked workers use the parent's arrays, and return their own.
x <- weft_array(as.numeric(1:1e5))
expect(sum(x) == 5000050000)
results <- parallel::mclapply(1:2, function(k) arrayfun(function(v) v * k, x[1:5e4]), mc.cores = 2)
expect(identical(lapply(results, as.vector), list(1:5e4 * 1, 1:5e4 * 2)))

# Ctrl-C stops a kernel that would never end, and the session goes on.
expect_interruptible(function(v) {
  while (v > 0) v <- v + 1
  v
}, c(0.5, 1.5))

# R ends with stored and pending arrays of two devices alive, and a finaliser still computes: at the end of a script,
# at quit, and after the package is unloaded.
for (ending in expression(NULL, quit(status = 0), unloadNamespace("weft"))) {
  expect(identical(in_new_r({
    suppressMessages(library(weft))
    stored <- weft_wait(weft_array(c(4, 9)) + 1)
    pending <- sqrt(stored - 1)
    elsewhere <- weft_array(stored, device = "reference") + 1
    invisible(reg.finalizer(globalenv(), function(e) cat(suppressMessages(pending[[2]])), onexit = TRUE))
    invisible(ending)
  }), "3"))
}

# Devices and scopes.
expect("cpu" %in% weft_devices()$id && all(weft_devices()$memory > 0))
other <- weft_array(c(1, 2, 4), device = "reference")
expect(weft_device(other * c(1, 5, 2)) == "reference" && weft_device(arrayfun(sqrt, other)) == "reference")
expect(with_device("reference", weft_device(weft_array(1))) == "reference")
expect_error(with_device("reference", stop("inside")), "inside")
expect(weft_device() == "cpu")
expect_error(other + weft_array(c(3, 1, 2)),
             "^the arrays are on different devices, reference and cpu; copy one with weft_array\\(x, device = \\)$")
expect(sum(weft_array(other, device = "cpu") + weft_array(c(3, 1, 2))) == 13)
expect_error(weft_array(1, device = "abacus"), "abacus")
expect(sum(with_fast(x * 2 + 1)) == 10000200000)

# A loop updates a vector in place, whichever paths read and write it. Copying it in each turn would take hours.
for (step in expression(if (k %% 2 == 0) v[k] <- n else v[k] <- v[k - 1] + 1,
                        if (k %% 3 == 0) v[k] <- n else if (v[k - 1] > 2) v[k] <- v[k - 1] else v[k] <- 0.5,
                        {
                          if (k %% 2 == 0) {
                            v[k] <- n
                            next
                          }
                          v[k] <- v[k - 1]
                        })) {
  f <- eval(bquote(function(n) {
    v <- integer(2e6)
    for (k in 2:2e6) .(step)
    sum(v)
  }))
  like_mapply(f, 3L)
}
