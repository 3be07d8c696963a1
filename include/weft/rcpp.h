// Lets Rcpp pass a weft::Array to and from R. Include it before <Rcpp.h>, or instead of it, and write
//
//   // [[Rcpp::depends(weft)]]
//
// An argument may be a weft_array, which is not copied, or an ordinary vector. A result is a weft_array.
#pragma once
#include <RcppCommon.h>

#include "weft/weft.h"

namespace Rcpp {
template <>
inline weft::Array as(SEXP x);
template <>
inline SEXP wrap(const weft::Array& object);
}  // namespace Rcpp

#include <Rcpp.h>

namespace weft::detail {
/// Calls a function of the R package, which knows R's rules for types and NA.
inline Rcpp::RObject call_r_package(const char* name, SEXP argument) {
  const Rcpp::Function function = Rcpp::Environment::namespace_env("weft")[name];
  return function(argument);
}
}  // namespace weft::detail

template <>
inline weft::Array Rcpp::as(SEXP x) {
  return *Rcpp::XPtr<weft::Array>(weft::detail::call_r_package("export_array", x));
}

template <>
inline SEXP Rcpp::wrap(const weft::Array& object) {
  return weft::detail::call_r_package("import_array", Rcpp::XPtr<weft::Array>(new weft::Array(object)));
}
