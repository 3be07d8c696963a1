// [[Rcpp::depends(weft)]]
#include <weft/rcpp.h>

// [[Rcpp::export]]
weft::Array column_norms(const weft::Array& m) {
  return weft::arrayfun([&](const weft::Array& j) { return sqrt(sum(square(m(weft::all, j)))); },
                        weft::iota(m.extent(1)));
}

// [[Rcpp::export]]
Rcpp::List describe(const weft::Array& a) {
  return Rcpp::List::create(std::string(weft::name_of(a.dtype())), a.device().id(), a);
}

// [[Rcpp::export]]
weft::Array powers_of_two(int count) { return std::int64_t{1} << weft::iota(count); }

// [[Rcpp::export]]
double element(const weft::Array& a, int position) { return a(position).item<double>(); }

// [[Rcpp::export]]
weft::Array noise() { return weft::randn({2}); }

// [[Rcpp::export]]
weft::Array seeded_noise(int seed) {
  weft::set_seed(seed);
  return weft::randn({2});
}

// [[Rcpp::export]]
Rcpp::NumericVector interleaved() {
  const double before = R::unif_rand();
  const double own = weft::randu({}).item<double>();
  return {before, own, R::unif_rand()};
}
