# Files, memory, forks, interrupts and devices.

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

# 60 arrays of 64 MB are dropped, while R itself allocates almost nothing.
peak <- as.numeric(in_new_r({
  suppressMessages(library(weft))
  x <- weft_array(1:8e6) * 1
  for (k in 1:60) x <- weft_wait(x + k)
  cat(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE)))
}))
expect(peak < 1e6)
expect_error(as.vector(rep(weft_array(c(1, 2)), 2^42)), "out of memory")

# Forked workers use the parent's arrays, and return their own.
x <- weft_array(as.numeric(1:1e5))
expect(sum(x) == 5000050000)
results <- parallel::mclapply(1:2, function(k) arrayfun(function(v) v * k, x[1:5e4]), mc.cores = 2)
expect(identical(lapply(results, as.vector), list(1:5e4 * 1, 1:5e4 * 2)))

# Ctrl-C stops a kernel that would never end, and the session goes on.
expect(identical(in_new_r({
  suppressMessages(library(weft))
  forever <- function(v) {
    while (v > 0) v <- v + 1
    v
  }
  # The handler is in place before the signal is sent.
  outcome <- tryCatch({
    invisible(arrayfun(forever, -1:-2))
    system(paste("(sleep 2; kill -INT", Sys.getpid(), ") &"))
    arrayfun(forever, 1:2)
  }, interrupt = function(e) "interrupted")
  cat(outcome, sum(weft_array(1:4)))
}), "interrupted 10"))

# Devices and scopes.
expect("cpu" %in% weft_devices()$id && all(weft_devices()$memory > 0))
other <- weft_array(c(1, 2, 4), device = "reference")
expect(weft_device(other * c(1, 5, 2)) == "reference" && weft_device(arrayfun(sqrt, other)) == "reference")
expect(with_device("reference", weft_device(weft_array(1))) == "reference")
expect_error(with_device("reference", stop("inside")), "inside")
expect(weft_device() == "cpu")
expect_error(other + weft_array(c(3, 1, 2)), "different devices.*device = ")
expect(sum(weft_array(other, device = "cpu") + weft_array(c(3, 1, 2))) == 13)
expect_error(weft_array(1, device = "abacus"), "abacus")
expect(sum(with_fast(x * 2 + 1)) == 10000200000)
