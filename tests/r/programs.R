# Seeded random functions, with nested control flow and assignments, give what R gives.

pick <- function(...) ...elt(sample.int(...length(), 1L))
variable <- function() pick(quote(a), quote(b), quote(k))
place <- function() bquote(floor(.(variable())) %% 4 + 1)

number <- function(depth = 2L) {
  if (depth == 0L) return(pick(variable(), variable(), sample(-3:5, 1L), 0.5, bquote(v[.(place())])))
  x <- number(depth - 1L)
  y <- number(depth - 1L)
  pick(x, call("+", x, y), call("-", x, y), bquote((.(x) * .(y)) %% 7), call("max", x, y), bquote(.(x) %/% 2L),
       call("if", condition(0L), x, y), quote(sum(v)), quote(length(w)), call("limited", x), quote(s$total),
       call("if", pick(condition(0L), FALSE), x, call("if", condition(0L), y, 2L)),
       bquote(sum(captured[1:.(place())])))
}

condition <- function(depth = 1L) {
  if (depth == 0L) return(call(pick("<", ">=", "!="), number(0L), number(0L)))
  pick(condition(0L), call("&&", condition(0L), condition(0L)), call("||", condition(0L), condition(0L)))
}

block <- function(depth, in_loop) as.call(c(quote(`{`), lapply(1:pick(1, 2, 3), function(k) statement(depth, in_loop))))

statement <- function(depth, in_loop) {
  if (depth == 0L || runif(1L) < 0.4) {
    return(pick(call("<-", variable(), number()), call("<-", variable(), number()),
                bquote(v[.(place())] <- .(number(1L))), quote(v <- rev(v)), bquote(w <- c(w, .(number(0L)))),
                bquote(s$total <- .(number(1L))), bquote(if (.(condition())) return(.(number(1L)))),
                if (in_loop) call("if", condition(), pick(quote(break), quote(next))) else quote(w <- v),
                quote(w <- 2)))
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

captured <- c(2, -1, 0.5, 4)
limited <- function(x) {
  if (x > 3) return(3L)
  x
}

for (seed in seq_len(if (full_run) 300L else 20L)) {
  set.seed(seed)
  f <- eval(bquote(function(a) {
    b <- 1L
    k <- 0
    v <- c(1L, 5L, -2L, 0L)
    w <- numeric()
    s <- list(total = 0, name = "s")
    .(block(3L, FALSE))
    a + 10 * b + 100 * k + sum(v * 1:4) + sum(w) + s$total
  }))
  compare(attempt(as.numeric(arrayfun(f, -4:7))), as.numeric(sapply(-4:7, f)), call("seed", seed), 1e-14)
}
