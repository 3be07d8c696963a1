# Long arrays and long runs, which a simulator would take hours over.

# Adding singles one at a time would stop at 2^24.
one <- weft_array(1, "single")
expect(as.vector(sum(rep(one, 1e8))) == 1e8)
expect(identical(as.vector(rowSums(`dim<-`(rep(one, 2e8), c(2, 1e8)))), c(1e8, 1e8)))

if (full_run) expect(sum(rep(weft_array(c(1, 2)), 2^30 + 1)) == 3 * (2^30 + 1))

# 60 arrays of 64 MB are dropped, while R itself allocates almost nothing.
peak <- as.numeric(in_new_r({
  suppressMessages(library(weft))
  x <- weft_array(numeric(8e6))
  for (k in 1:60) x <- weft_wait(x + 0.5)
  cat(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE)))
}))
cat("the resident peak was", peak, "kB\n")
expect(peak < 1e6)
