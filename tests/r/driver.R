# An OpenCL driver, with its own LLVM, threads and signal handlers, in an R process.

# It shares the process with the cpu's LLVM, whichever compiles first, and arrays of both outlive the script.
for (ids in list(c("cpu", "opencl"), c("opencl", "cpu"))[seq_len(1L + full_run)]) {
  expect(identical(in_new_r({
    suppressMessages(library(weft))
    kept <- lapply(ids, function(id) weft_array(c(4, 9), device = id))
    results <- c(lapply(kept, function(x) as.vector(sqrt(x) / 3)), list(as.vector(kept[[1]] / sqrt(kept[[1]]) / 3)))
    pending <- lapply(kept, exp)
    cat(vapply(results, identical, NA, c(2, 3) / 3))
  }, c(WEFT_CACHE_DIR = "/dev/null")), "TRUE TRUE TRUE"))
}

# An array that was saved from the cpu loads here.
x <- unserialize(serialize(weft_array(c(4, 9), device = "cpu"), NULL))
expect(identical(as.vector(sqrt(x)), c(2, 3)) && startsWith(weft_device(x), "opencl"))

# Forked workers are refused at once, and the parent goes on.
refusals <- parallel::mclapply(1:2, function(k) conditionMessage(attempt(as.vector(sqrt(x)))), mc.cores = 2)
expect(identical(grepl("forked", refusals), c(TRUE, TRUE)))
expect(identical(as.vector(sqrt(x)), c(2, 3)))

# Ctrl-C still reaches R, and stops a long launch between its slices.
expect_interruptible(function(v) {
  steps <- v * 1e4
  while ((steps <- steps - 1) > 0) v <- sqrt(v) + 1
  v
}, rep(20.5, 4e6))
