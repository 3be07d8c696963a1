# sourceCpp needs no flags.

Rcpp::sourceCpp("rcpp.cpp", env = environment())
m <- matrix(c(3, 4, 5, 12), 2)
expect(identical(as.vector(column_norms(weft_array(m) * 2)), c(10, 26)))
expect(identical(as.vector(column_norms(m) + 1), c(6, 14)))
expect(identical(plain(describe(weft_array(m) > 4)), list("bool", weft_device(), m > 4)))
expect(identical(plain(describe(weft_array(1:2, "single", "reference"))), list("f32", "reference", c(1, 2))))
expect(identical(as.vector(powers_of_two(41)), 2^(0:40)))
expect_error(powers_of_two(60), "beyond 2\\^53")
expect_error(describe(c(1L, NA)), "would take this NA for a number")
expect_error(describe("a"), "not character")
expect_error(element(m, 4), "out of bounds")

# Weft's generator follows R's seed, unless C++ has seeded it since.
twice <- function(seed) {
  set.seed(seed)
  c(as.vector(noise()), as.vector(noise()))
}
expect(identical(twice(1), twice(1)) && !anyDuplicated(c(twice(1), twice(2))))
expect(!anyDuplicated(parallel::mclapply(1:2, function(k) as.vector(noise()), mc.cores = 2)))
own_seed <- function(seed) {
  set.seed(seed)
  c(as.vector(seeded_noise(5)), as.vector(noise()))
}
expect(identical(own_seed(1), own_seed(2)))
expect(!anyDuplicated(c(interleaved(), interleaved())))
