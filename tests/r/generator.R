# Seeded random R code. Every argument may have any type, and the data hold NA, infinities, the ends of the integers
# and large offsets, at lengths on both sides of the blocks in which long sums are taken.

pick <- function(...) ...elt(sample.int(...length(), 1L))
truth <- function() pick(TRUE, FALSE)

random_vector <- function(size, type = pick("logical", "integer", "integer", "double", "double", "double")) {
  usual <- switch(type,
    logical = c(TRUE, FALSE),
    integer = -4:9,
    double = pick(-8:16 / 4, -8:16 / 4, -3:9 + 0, 1e9 + 0:7 / 2, 2.5, c(1, 10, 100, 1000, 8, 64))
  )
  special <- switch(type,
    logical = NA,
    integer = c(NA, .Machine$integer.max, -.Machine$integer.max, 46341L),
    double = c(NA, NaN, Inf, -Inf, 0, 2^31, 2^24 + 1)
  )
  x <- usual[sample.int(length(usual), size, TRUE)]
  if (size > 0L && runif(1L) < 0.4) x[sample.int(size, 2L, TRUE)] <- special[sample.int(length(special), 2L, TRUE)]
  x
}

constant <- function() pick(sample(-3:5, 1L), sample(-3:5, 1L) + 0, 0.5, truth(), random_vector(1L))

# `x` and `y` are code for operands that go together.
elementwise <- function(x, y) {
  pick(call(pick("+", "-", "*"), x, y), call(pick("+", "-", "*"), x, y), call(pick("%%", "%/%", "/"), x, y),
       call(pick("<", ">=", "==", "!=", "&", "|"), x, y), call(pick("-", "!", "abs", "sign", "floor", "round"), x),
       call(pick("pmin", "pmax"), x, y, na.rm = truth()), call(pick("is.na", "is.finite"), x),
       bquote(ifelse(.(x) > .(constant()), .(pick(x, constant())), .(y))), bquote(.(x)^2),
       call(pick("as.integer", "as.double", "as.logical"), x))
}

reduced <- function(x, other) {
  pick(call(pick("sum", "max", "min"), x, na.rm = truth()), call(pick("sum", "max", "min"), x, other),
       call("median", x, na.rm = truth()), call(pick("any", "all"), call(">", x, other), na.rm = truth()),
       call("anyNA", x), call("length", x), bquote(sum(which(.(x) > .(other)))),
       bquote(c(.(call(pick("which.max", "which.min"), x)), 0L)[[1L]]))
}

# Of the same length as `x`.
rearranged <- function(x, key) {
  pick(call(pick("rev", "cumsum", "cummax", "cummin"), x), call("sort", x, truth(), na.last = truth()),
       call("order", x, key, decreasing = truth(), na.last = truth()), call("order", x))
}

resized <- function(x, other) {
  pick(call("c", x, other), call("sort", x, decreasing = truth()), call("diff", x, pick(1, 2L)),
       call("rep", x, pick(0, 2L, 1.5)), call("rep", x, each = 2L), bquote(.(x)[which(.(x) > .(other))]),
       call("range", x, finite = truth()))
}

# These round, so they come last: a later comparison could turn a last bit into any difference.
rounded <- function(x) {
  pick(call(pick("sqrt", "log", "log2", "log10", "atan", "tanh"), x), call("log", x, pick(2L, 10, 3)),
       call(pick("mean", "sd"), x, na.rm = truth()), call("round", x, pick(1, -1L)))
}

# Functions for arrayfun. `a`, `b` and `k` are single values, `v` has four elements, `w` any number, `kept` is a
# mask or positions, and `best` may be NULL.

variable <- function() pick(quote(a), quote(b), quote(k))
place <- function() bquote(position(.(variable())))

vector_code <- function() {
  pick(quote(v), quote(v), quote(w), quote(long), bquote(long[1:(.(place()) * 43L)]), quote(short[kept]),
       elementwise(pick(quote(v), quote(long)), number(0L)), rearranged(quote(v), quote(short)),
       resized(pick(quote(v), quote(w)), number(0L)), bquote(.(place()):.(pick(2, 3L))),
       bquote(v[-.(place())]), bquote(rep(.(number(0L)), .(place()))), bquote(c(.(number(0L)), .(number(0L)), best)),
       bquote(matrix(v, 2, byrow = .(truth()))[.(pick(1L, 2)), ]), bquote(rowSums(cbind(v, .(number(0L))))),
       bquote(`[<-`(v, kept, value = .(number(0L)))), bquote(outer(v, 1:.(place()), .(pick("+", "*")))[2, ]),
       bquote(vapply(v, function(j) j + .(variable()), 0)),
       bquote(seq(.(pick(1L, 0.5, 1)), .(place()) + 1L, by = .(pick(1L, 2, 0.5)))),
       bquote(seq(.(pick(1L, 1)), .(pick(7L, 7)), length.out = .(place()))),
       bquote(sapply(.(pick(quote(1:3), quote(v))), function(j) if (isTRUE(j > .(variable()))) j else .(constant()))))
}

number <- function(depth = 2L) {
  if (depth == 0L) return(pick(variable(), variable(), constant(), bquote(v[.(place())])))
  x <- number(depth - 1L)
  y <- number(depth - 1L)
  pick(x, elementwise(x, y), elementwise(x, y), elementwise(x, y), reduced(vector_code(), y), call("max", x, y),
       call("if", condition(0L), x, y), call("limited", x), quote(s$total), bquote(members[[.(place())]]),
       call("if", pick(condition(0L), FALSE), x, call("if", condition(0L), y, 2L)), bquote(sum(c(best, .(x)))),
       call(pick("is.integer", "is.logical", "is.double", "is.numeric"), x), bquote(.(x) %in% 1:3),
       call(pick("&&", "||"), x, y), bquote(Reduce(.(pick("+", "max")), list(.(x), .(y), k))),
       bquote(switch(typeof(k), integer = .(x), logical = 2L, .(y))))
}

condition <- function(depth = 1L) {
  if (depth > 0L) return(pick(condition(0L), call(pick("&&", "||"), condition(0L), condition(0L))))
  call(pick("isTRUE", "isTRUE", "isTRUE", "isFALSE", "isFALSE", "("),
       call(pick("<", ">=", "!="), number(0L), number(0L)))
}

# No element takes this path.
untaken <- function() {
  odd <- pick(quote(single[1]), 1i, TRUE, 2L, 0.1, NA)
  bquote(if (element > 1000L) .(pick(call("<-", variable(), odd), call("<-", variable(), odd), bquote(v[2] <- .(odd)),
                                     quote(kept <- 1:2), quote(kept <- short > 0), call("<-", variable(), NULL),
                                     call("return", odd), quote(b <- c(1, 2)), quote(warning("integer overflow")))))
}

block <- function(depth, in_loop) as.call(c(quote(`{`), lapply(1:pick(1, 2, 3), function(k) statement(depth, in_loop))))

statement <- function(depth, in_loop) {
  if (depth == 0L || runif(1L) < 0.4) {
    return(pick(call("<-", variable(), number()), call("<-", variable(), number()), untaken(), untaken(),
                call("<-", variable(), constant()), bquote(v[.(place())] <- .(number(1L))),
                call("<-", quote(v), rearranged(quote(v), quote(short))), bquote(w <- c(w, .(number(0L)))),
                bquote(v[kept] <- .(number(0L))), bquote(v[[.(place())]] <- .(number(0L))),
                call("<-", quote(v), elementwise(quote(v), number(0L))),
                bquote(s$total <- .(number(1L))), bquote(if (.(condition())) return(.(number(1L)))),
                bquote(kept <- .(pick(bquote(1:4 > .(place())), bquote(c(1L, .(place()))), c(TRUE, FALSE)))),
                bquote(if (is.null(best) || .(condition(0L))) best <- .(number(0L))),
                if (in_loop) call("if", condition(), pick(quote(break), quote(next))) else quote(w <- v)))
  }
  inner <- depth - 1L
  turns <- as.name(paste0("turns", depth))
  pick(call("if", condition(), block(inner, in_loop)),
       call("if", condition(), block(inner, in_loop), block(inner, in_loop)),
       call("if", condition(), block(inner, in_loop),
            call("if", pick(condition(0L), TRUE, FALSE), block(0L, in_loop),
                 pick(call("if", condition(0L), block(0L, in_loop)), block(0L, in_loop)))),
       call("for", quote(k), pick(quote(1:3), bquote(2:.(place())), quote(v), quote(list(1, 2L))), block(inner, TRUE)),
       call("for", quote(unused), bquote(seq_len(.(place()) - 1)), block(inner, TRUE)),
       bquote({
         .(turns) <- 0L
         while (.(turns) < 3L && .(condition())) {
           .(turns) <- .(turns) + 1L
           .(block(inner, TRUE))
         }
       }))
}

# A function, the data that it captures, and its arguments.
random_function <- function() {
  result <- pick(variable(), variable(), number(), number(), quote(s$total), bquote(v[.(place())]), quote(sum(w)),
                 quote(sum(short[kept])), bquote(sum(.(rounded(pick(variable(), quote(v)))))))
  code <- bquote(function(a, element) {
    b <- .(constant())
    k <- .(constant())
    v <- short
    w <- .(pick(numeric(), integer(), NULL))
    kept <- .(pick(c(TRUE, FALSE, TRUE, TRUE), 2:3))
    best <- NULL
    s <- list(total = .(constant()), name = "s")
    .(block(pick(0L, 1L, 1L, 2L), FALSE))
    .(result)
  })
  data <- list(short = random_vector(4L), long = random_vector(pick(172L, 256L, 300L)),
               members = replicate(4L, constant(), simplify = FALSE))
  list(code = code[1:3], data = data, arguments = list(random_vector(8L), 1:8))
}

position <- function(x) 1L + isTRUE(x > 0) + isTRUE(x > 1) + isTRUE(x > 3)

limited <- function(x) {
  if (isTRUE(x > 3)) return(3L)
  x
}

# Expressions on whole arrays. `x` and `y` have one length, and `m` has a row for each of their elements.

array_code <- function(depth) {
  if (depth == 0L) return(pick(quote(x), quote(y), quote(x), quote(y), quote(host), quote(m[, 2])))
  x <- array_code(depth - 1L)
  y <- array_code(depth - 1L)
  pick(elementwise(x, y), elementwise(x, y), elementwise(x, constant()), elementwise(x, reduced(y, constant())),
       rearranged(x, y), bquote(`[<-`(x, which(.(x) > .(y)), value = .(constant()))),
       call("rowSums", matrix_code(x), na.rm = truth()))
}

matrix_code <- function(x) pick(quote(m), call(pick("+", "*", ">", "pmax", "cbind"), quote(m), x))

random_expression <- function() {
  size <- pick(1L, 2L, 5L, 5L, 9L, 127L, 128L, 129L, 257L, 1100L)
  x <- array_code(pick(0L, 1L, 2L))
  y <- array_code(pick(0L, 1L))
  code <- pick(x, elementwise(x, y), reduced(x, constant()), resized(x, constant()), rounded(x), rounded(x),
               bquote(.(x)[.(y) > .(constant())]), call("t", matrix_code(x)),
               call(pick("colSums", "colMeans", "rowMeans"), matrix_code(x), truth()),
               bquote(outer(.(x), .(random_vector(2L)), .(pick("*", "+", ">", "pmin")))),
               bquote(.(x) * .(complex(real = 2, imaginary = pick(0, -0.5))) == .(y)), call("rbind", x, y, constant()),
               call("crossprod", quote(m), x), call("var", x, na.rm = truth()))
  data <- list(x = random_vector(size), y = random_vector(size), m = matrix(random_vector(3L * size), size))
  if (runif(1L) < 0.2) names(data$x) <- paste0("n", seq_len(size))
  if (runif(1L) < 0.1) attr(data$y, "unit") <- "m"
  list(code = code, data = data, host = random_vector(size))
}
