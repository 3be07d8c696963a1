// The operations that the package's R code asks for by name.
#pragma once
#include <map>
#include <string>

#include "vectors.h"

namespace weft::r {

/// A list from R.
class Arguments {
 public:
  explicit Arguments(SEXP list) : list_(list) {}

  [[nodiscard]] int size() const { return Rf_length(list_); }
  [[nodiscard]] SEXP operator[](int k) const { return VECTOR_ELT(list_, k); }
  [[nodiscard]] Value value(int k) const;
  [[nodiscard]] Array array(int k) const { return value(k).array; }
  /// All from number `first` on.
  [[nodiscard]] Values values(int first = 0) const;
  [[nodiscard]] std::string text(int k) const { return CHAR(STRING_ELT((*this)[k], 0)); }
  [[nodiscard]] int integer(int k) const { return Rf_asInteger((*this)[k]); }
  /// Calls an R function with no argument, or with one that `argument` makes.
  SEXP call(int k, const std::function<SEXP()>& argument = {}) const;

 private:
  SEXP list_;
};

using Operations = std::map<std::string_view, SEXP (*)(const Arguments&)>;

/// These have no effect but their result.
[[nodiscard]] const Operations& array_operations();
/// These call R, or add to the kernel that is being traced.
[[nodiscard]] const Operations& control_operations();

/// A length or an extent, as i64. It is truncated, and must be neither negative nor NA.
[[nodiscard]] Array as_count(const Value& value);

/// From a list that holds, for each axis, NULL or positions from 1. `text` is the subscripts' source.
[[nodiscard]] std::vector<frontend::Choice> choices_from(SEXP subscripts, const std::string& text);

[[nodiscard]] SEXP to_r_text(const std::vector<std::string>& strings);
[[nodiscard]] SEXP to_r_number(double number);

}  // namespace weft::r
