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

# A scalar, a size or a label that changes. Each compilation leaves a file.
compilations_of <- function(code) {
  Sys.setenv(WEFT_CACHE_DIR = tempfile())
  force(code)
  length(list.files(Sys.getenv("WEFT_CACHE_DIR"), recursive = TRUE))
}
expect(compilations_of(for (k in 1:30) as.vector(tanh(weft_array(1:(k + 5) + 0.5) * k) - k / 4)) %in% 1:3)
expect(compilations_of(for (k in 1:30) arrayfun(function(v) if (v > 9) stop(strrep("x", k)) else v / 7, y)) %in% 1:3)

# Singles come, go and meet ordinary numbers with no double in any kernel.
logged <- local(in_new_r({
  suppressMessages(library(weft))
  x <- weft_array(c(4, 1, 7), "single")
  restored <- unserialize(serialize(x, NULL))
  cat("gives", as.vector(x * 0.5), as.vector(arrayfun(function(v) v * 0.5 + 1, restored)), mean(x), x[[2]], "\n")
}, c(WEFT_LOG = "kernels")))
expect("gives 2 0.5 3.5 3 1.5 4.5 4 1 " %in% logged)
expect(identical(unique(grep("^ +arithmetic", logged, value = TRUE)), "   arithmetic  strict, in f32"))
odd <- c(1 / 3, NA, NaN, -Inf, 1e300, -1e-300, 2^-149, 2^24 + 1)
for (values in list(odd, matrix(odd, 2), odd[1], numeric())) {
  narrowed <- weft_array(weft_array(values), "single")
  expect(identical(plain(weft_array(values, "single")), plain(weft_array(narrowed, "double")), num.eq = FALSE))
}

# Decimal commas change no kernel. A driver's binary may hold a path or a time, so there the sources are compared.
under_locale <- function(locale) {
  dir.create(folder <- tempfile())
  printed <- in_new_r({
    invisible(suppressWarnings(Sys.setlocale("LC_NUMERIC", locale)))
    run <- function(x) weft::arrayfun(function(v) if (v > 5) stop("too large") else v * 0.25 + 1234.5, x)
    cat(as.vector(run(c(1.5, 2.5))), tryCatch(run(c(1.5, 6.5)), error = conditionMessage))
  }, c(LOCPATH = Sys.getenv("WEFT_LOCALES"), LC_ALL = "C", WEFT_SOURCE_DIR = folder,
       WEFT_CACHE_DIR = if (weft_device() == "cpu") folder else "/dev/null"))
  list(printed = printed, generated = unname(tools::md5sum(list.files(folder, recursive = TRUE, full.names = TRUE))))
}
usual <- under_locale("C")
german <- under_locale("de_DE")
expect(identical(usual$printed, "1234.875 1235.125 too large (element 2)"))
expect(identical(german$printed, "1234,875 1235,125 too large (element 2)"))
expect(length(usual$generated) > 0L && identical(german$generated, usual$generated))

# Sizes and subscripts past 32 bits.
long <- rep(weft_array(c(1, 2)), 2e9)
expect(length(long) == 4e9 && identical(as.vector(long[c(4e9, 1)]), c(2, 1)))
expect_error(long[2^32 + 1], "out of bounds")

# Limits, and sizes that would wrap.
expect_error(weft_array(array(1, rep(1, 33))), "32")
expect_error(rep(long, 2^33), "memory|elements")
expect_error(outer(long, long), "memory|elements|large")
expect_error(arrayfun(function(n) length(matrix(0, n, n)), c(2, 2^32)), "memory|elements")

# After running out of memory.
expect_error(sort(rep(y, 2^42)), "memory")
expect_error(as.vector(rep(y, 2^42)), "out of memory")
expect(sum(y) == 6)

# Names and strings are only ever text.
text <- "\"); */\n#error %n%s {0} $(exit 1)"
complain <- function(`int */`) if (`int */` > 2) stop(text, `int */`) else `int */`
expect(startsWith(conditionMessage(attempt(arrayfun(complain, y))), paste0(text, "3")))
