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
