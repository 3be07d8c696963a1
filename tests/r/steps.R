# Loops of ordinary statements: the shortcuts, assignment in place, temporaries and memory.

bytes <- function() stats::setNames(unlist(plain(weft:::op("bytes"))), c("allocated", "held"))

bytes_of <- function(code) {
  before <- bytes()[["allocated"]]
  force(code)
  bytes()[["allocated"]] - before
}

# Whether `code` runs without the package's general R code for operators, subscripts, joining and summaries.
takes_shortcuts <- function(code) {
  general <- FALSE
  names <- c("op", "op_on_list")
  namespace <- asNamespace("weft")
  for (name in names) suppressMessages(trace(name, function() general <<- TRUE, where = namespace, print = FALSE))
  on.exit(for (name in names) suppressMessages(untrace(name, where = namespace)))
  force(code)
  !general
}

data <- list(x = c(3, -1, NA, 4, 1.5, -9, 2, 6), k = c(2L, NA, -5L, 7L, 1L, 8L, 2L, 8L), m = matrix(c(1:19, NA) / 4, 4),
             a = array(1:24, 2:4), b = c(TRUE, NA, FALSE, TRUE, TRUE, FALSE, FALSE, TRUE))
put <- function(x, ..., value) {
  x[...] <- value
  x
}

# Each side of the edge of what a shortcut takes.
like_r(data, {
  x[2:7]
  x[7:2]
  x[2:7 - 1]
  x[seq(1, 8, by = 3)]
  x[c(1, 3, 4, 7)]
  x[c(2, 2, 2)]
  x[c(1.5, 2.5)]
  x[0:3]
  x[TRUE]
  x[sort(c(1L, 1L, 3L))]
  x[c(1L, 3L, 3L, 7L)]
  x[c(1, NA, 3)]
  x[as.numeric(2:4)]
  x[1:8]
  x[8:1]
  x[-1]
  x[-8]
  x[-3]
  x[-9]
  x[-(1:3)]
  x[-(3:1)]
  x[-(6:8)]
  x[-(7:9)]
  x[-(2:3)]
  x[-(1:8)]
  x[-(1:9)]
  x[-1.5]
  x[-0.5]
  x[-c(1, 8)]
  x[-c(8, 2, 1, 7)]
  x[-c(1, 1, 8)]
  x[-c(1, 8, 8)]
  x[-c(1, 4, 8)]
  x[-c(1, 3)]
  x[-c(6, 8)]
  x[c(-1, 0)]
  x[-c(2, 1, 4, 3, 6, 5, 8, 7)]
  x[-c(1, 9)]
  x[(-2):0]
  x[b]
  k[x > 1]
  b[b]
  m[m > 2]
  x[[4]]
  m[[2, 3]]
  m[[7]]
  m[-1, 2:3]
  m[2, ]
  m[, 5]
  m[2, , drop = FALSE]
  m[2, 3, drop = FALSE]
  m[, ]
  m[3:9]
  m[TRUE]
  m[c(4, 1, 2), -5]
  m[1, , drop = FALSE][, 2:3]
  a[2, , 3:4]
  a[, 1, 1]
  a[1, 1, , drop = FALSE]
  a[-1, -1, -1]
  put(x, 2:4, value = 0)
  put(x, -1, value = x[-8])
  put(x, 8:1, value = x)
  put(x, c(1, 5, 1), value = 1:3)
  put(k, 1:2, value = 0.5)
  put(k, 1:2, value = NA)
  put(b, 3, value = NA)
  put(x > 0, 1:4, value = b[1:2])
  put(m, 2, , value = 1:5)
  put(m, -1, -1, value = m[-4, -5])
  put(x, 9, value = 1)
  put(x, b, value = 0)
  put(m, m > 2, value = NA)
  put(k, b, value = 0.5)
  put(a, 1, , 2, value = k[1:3])
  put(m, 1:4, value = m[1:2, 1:2])
  m + m
  m * 1:4
  1:20 - m
  x[1] + m
  x + 1:2
  x >= NA
  k > 2
  pmax(x, 0)
  pmax(0, m)
  pmin(m, 1:4)
  pmin(k, 2L)
  ifelse(b, x, 0)
  ifelse(m > 2, 1:2, m)
  ifelse(x[1] > 0, x, k)
  c(x, 1L, m)
  c(b, k)
  diff(k)
  diff(x[1:2])
  t(m)
  cbind(m, m[, 1])
  rbind(k[1:5], m)
  cbind(x + 1, k + 1L)
  cbind(x, k + 1L)
  cbind(m, 1)
  m %*% t(m)
  max(x)
  max(x[-3])
  min(k)
  sum(k, na.rm = TRUE)
  sum(b)
  sum(k[-2] * 0L + .Machine$integer.max)
  any(b)
  mean(m[, 1])
})
expect(identical(plain(put(weft_array(c(1, 2, 3), "single"), 1:2, value = c(0.1, 0.2))),
                 plain(weft_array(c(0.1, 0.2, 3), "single"))))

# A fault in a long subscript is found wherever it lies.
long <- as.numeric(1:1200)
for (at in c(3L, 33L, 34L, 512L, 513L, 514L, 1199L)) {
  index <- replace(1:1200, at, 1L)
  for (each in list(index, index + 0)) expect(identical(plain(weft_array(long)[each]), long[index]))
}

x <- weft_array(c(1, 2, 3, 4, 5, 6))
m <- weft_array(matrix(1:12 / 2, 3))
expect(!takes_shortcuts(x[c(TRUE, FALSE)]))
expect(takes_shortcuts({
  x[2:5] <- x[2:5] + 0.5 * diff(x)[-1] - sqrt(abs(-x[-c(1, 6)]))
  x[x > 4] <- max(x) + sum(x > 2) + x[[2]] + mean(x[x > 0])
  m[, 1] <- ifelse(m[, 2] > 2, pmax(m[, 3], 0), 1)
  t(cbind(m[, -1], m[, 1])) %*% m
  c(x[-1], x[1])
}))

# A range is a span, however it is written: no list of positions is made.
n <- 100000L
big <- weft_wait(weft_array(as.numeric(seq_len(n))))
inner <- 2:(n - 1L)
expect(bytes_of(sum(big[inner - 1] + big[inner + 1L] + big[-c(1, n)] + big[-1][-1] + big[seq_len(n - 2L)])) < n)

# Assignment costs its slice, in interpreted and in compiled code, and inside a list.
sweep <- function(u, m, steps) {
  state <- list(u = u + 0)
  for (k in seq_len(steps)) {
    u[k + 1:10] <- 0.5 * (u[k + 0:9] + u[k + 2:11])
    u[[1L]] <- k
    m[, k + 1L] <- m[, k] * 2
    state$u[c(k, 50L, 20L)] <- -k
  }
  list(u, m, state$u)
}
grid <- matrix(as.numeric(seq_len(n)), 100L)
jit <- compiler::enableJIT(0L)
for (f in list(sweep, compiler::cmpfun(sweep))) {
  expect(identical(plain(f(big, weft_array(grid), 40L)), sweep(plain(big), grid, 40L)))
  expect(bytes_of(lapply(f(big, weft_array(grid), 40L), weft_wait)) < 10 * 8 * n)
}

# It still does after someone else has defined methods for a group of operators.
setClass("steps_other", representation(value = "numeric"), where = globalenv())
setMethod("Arith", c("steps_other", "steps_other"), function(e1, e2) .Generic, where = globalenv())
expect(bytes_of(lapply(sweep(big, weft_array(grid), 40L), weft_wait)) < 10 * 8 * n)
expect(new("steps_other") * new("steps_other") == "*")
removeMethod("Arith", c("steps_other", "steps_other"), where = globalenv())

# Values stay values, and no array that can still be read is released.
keeps <- list(
  function(x) {
    y <- x
    x[1] <- 0
    list(x, y)
  },
  function(x) {
    x[1] <- 0
    y <- x
    x[2] <- 0
    y[3] <- 0
    list(x, y)
  },
  function(x) {
    x <- x + 1
    y <- x * 2
    z <- x[2:3]
    x[2] <- 0
    list(x, y, z)
  },
  function(x) {
    x <- x + 1
    x[{
      y <- x
      1
    }] <- 0
    list(x + 0, y)
  },
  function(x, old = x, i = which.max(old)) {
    x <- x + 1
    x[i] <- 0
    list(x + 0, old)
  },
  function(x) {
    x <- x + 1
    y <- `[<-`(x, 1, value = 0)
    list(y + 0, x)
  },
  function(x) {
    x <- x + 1
    x + {
      x[1] <- 0
      sum(x)
    }
  },
  function(x) {
    x <- x + 1
    for (v in x) {
      x[4] <- v
      sum(x)
    }
    x
  },
  function(x) {
    y <- x[1:2] <- x[3:4] * 2
    list(x + 0, y)
  },
  function(x) (x[1:2] <- x[3:4] * 2) + sum(x),
  function(x) {
    y <- x
    x[2:4][1:2] <- 0
    list(x, y)
  },
  function(x) {
    l <- list(x + 1)
    k <- l
    l[[1]][2] <- 0
    l[[1]][3] <- 0
    list(l[[1]] + 0, k[[1]] + 0, k)
  },
  function(x) {
    x <- x + 1
    e <- environment()
    f <- function() e$x
    (f() + 1) * f()
  },
  function(x) {
    x <- x + 1
    x[1] <- 0
    dim(x) <- c(2, 2)
    x[2, 2] <- 7
    unserialize(serialize(x, NULL))
  },
  function(x) (function(...) list(`+`(...), pmax(...), c(...), cbind(...)[, 1], ...))(x + 1, x * 2),
  function(x) (function(...) list(sqrt(...), mean(...), `[`(..., 1), ...))(x + 1),
  function(x) (function(a) list((a) + 1, identity(a) * 2, a))(x + 1),
  function(x) {
    l <- list(x + 1, x * 2)
    list(Reduce(`+`, l), do.call(pmin, l), lapply(l, abs), l)
  },
  function(x) (y <- x + 1) * 2 + y,
  function(x) {
    x <- x + 1
    names(x) <- letters[1:4]
    x[2] <- 0
    x[[3]] <- 1
    x
  }
)
for (f in keeps) {
  for (g in list(f, compiler::cmpfun(f))) {
    compare(attempt(plain(g(weft_array(c(1, 4, 9, 16))))), f(c(1, 4, 9, 16)), body(f), 0)
  }
}
invisible(compiler::enableJIT(jit))

# An assignment whose result is first used in a kernel.
x <- weft_array(c(1, 2, 3))
x[2:3] <- c(20, 30)
expect(identical(as.vector(arrayfun(function(k) x[k], 3:1)), c(30, 20, 1)) && identical(as.vector(x), c(1, 20, 30)))

# A temporary is released when it has been used, with no garbage collection.
invisible(gc())
before <- bytes()[["held"]]
compiler::cmpfun(function() for (k in 1:5) mean(abs(big + runif(n))[-1]))()
expect(bytes()[["held"]] - before < 8 * n)

# The arrays that variables no longer hold are collected as the loop runs.
wide <- weft_array(numeric(2^20))
peak <- 0
for (k in 1:60) {
  wide <- weft_wait(wide + 1)
  peak <- max(peak, bytes()[["held"]] - before)
}
expect(wide[[1L]] == 60 && peak < 2^28)
