# Faults that array libraries commonly have, as an R user would meet them. tests/README.md lists them all.

overlapping <- function(x) {
  x <- x + t(x)
  x[] <- rev(x)
  x[-1] <- x[-length(x)]
  x
}
changed_after_use <- function(one) {
  a <- rep(one, 100)
  b <- a + 1
  a[] <- a + 1
  a[3] <- a[3] + 1
  c(one, sum(a), sum(b))
}
like_r(list(m = matrix(as.double(1:81), 9), one = 1, ties = c(3, NaN, 1, 2, 1), a = rep(1 + 2^-30, 2)), {
  overlapping(m)
  changed_after_use(one)
  m[m > 99]
  sort(ties, na.last = TRUE)
  order(ties)
  which.min(ties)
  a * a - (1 + 2^-29)
}, on_device = FALSE)

# A loop that never reads its result.
x <- y <- weft_array(c(1, 2, 3))
for (k in 1:20000) x <- x + y
expect(identical(as.vector(x), 20001 * c(1, 2, 3)))

# More distinct arrays than a kernel has arguments.
total <- 0
for (k in 1:300) total <- total + weft_array(k * c(1, 2, 3, 5))[2:3]
expect(identical(as.vector(total), 45150 * c(2, 3)))

# A scalar and a size that change. Each compilation leaves a file.
cache <- tempfile()
Sys.setenv(WEFT_CACHE_DIR = cache)
for (k in 1:30) as.vector(tanh(weft_array(1:(k + 5) + 0.5) * k) - k / 4)
expect(length(list.files(cache, recursive = TRUE)) %in% 1:3)

# A long sum of singles, where adding one at a time stops at 2^24. A simulator would take an hour.
if (Sys.getenv("WEFT_DEVICE") == "cpu") expect(as.vector(sum(rep(weft_array(1, "single"), 1e8))) == 1e8)

# After running out of memory.
expect_error(sort(rep(y, 2^42)), "memory")
expect(sum(y) == 6)

# Names and strings are only ever text.
text <- "\"); */\n#error %n%s {0} $(exit 1)"
complain <- function(`int */`) if (`int */` > 2) stop(text, `int */`) else `int */`
expect(startsWith(conditionMessage(attempt(arrayfun(complain, y))), paste0(text, "3")))
