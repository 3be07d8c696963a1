# R processes that share a cache of kernels.

hits_among <- function(count, cache, more = NULL) {
  printed <- in_new_r(cat("gives", as.vector(weft::weft_array(c(1, 3)) * 0.5 + 1.25), "\n"),
                      c(WEFT_CACHE_DIR = cache, WEFT_LOG = "kernels", more), count)
  report(sum(printed == "gives 1.75 2.75 ") == count && !any(startsWith(printed, "wait status")), sys.call(), printed)
  sum(grepl("loaded from disk in", printed))
}

cache <- tempfile()
count <- if (full_run) 8L else 3L
expect(hits_among(count, cache) < count)
entry <- list.files(cache, recursive = TRUE, full.names = TRUE)
expect(length(entry) == 1L)

writeBin(readBin(entry, "raw", file.size(entry) %/% 2), entry)
expect(hits_among(count, cache) < count)
expect(hits_among(1L, cache) == 1L)

# Not even root can make a folder inside a file.
expect(hits_among(2L, entry) == 0L)

another_model <- if (R.version$arch == "x86_64") "x86-64" else "wide"
expect(hits_among(1L, cache, c(WEFT_TEST_CPU = another_model, POCL_MAX_WORK_GROUP_SIZE = 32)) == 0L)
