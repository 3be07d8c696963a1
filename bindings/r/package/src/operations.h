// The operations that the package's R code asks for by name.
#pragma once
#include <map>
#include <span>
#include <string>

#include "vectors.h"

namespace weft::r {

/// A list from R, or values that the caller protects.
class Arguments {
 public:
  explicit Arguments(SEXP list) : list_(list) {}
  explicit Arguments(std::span<const SEXP> items) : items_(items) {}

  [[nodiscard]] int size() const {
    return list_ != nullptr ? Rf_length(list_) : static_cast<int>(items_.size());
  }
  [[nodiscard]] SEXP operator[](int k) const { return list_ != nullptr ? VECTOR_ELT(list_, k) : items_[k]; }
  [[nodiscard]] Value value(int k) const;
  [[nodiscard]] Array array(int k) const { return value(k).array; }
  /// All from number `first` on, or up to but not including `end`.
  [[nodiscard]] Values values(int first = 0) const { return values(first, size()); }
  [[nodiscard]] Values values(int first, int end) const;
  [[nodiscard]] std::string text(int k) const { return CHAR(STRING_ELT((*this)[k], 0)); }
  [[nodiscard]] int integer(int k) const { return Rf_asInteger((*this)[k]); }
  /// Calls an R function with no argument, or with one that `argument` makes.
  SEXP call(int k, const std::function<SEXP()>& argument = {}) const;

 private:
  SEXP list_ = nullptr;
  std::span<const SEXP> items_;
};

using Operations = std::map<std::string_view, SEXP (*)(const Arguments&)>;

/// These have no effect but their result.
[[nodiscard]] const Operations& array_operations();
/// These call R, or add to the kernel that is being traced.
[[nodiscard]] const Operations& control_operations();

/// Runs one of either kind, on the device of its arrays.
[[nodiscard]] SEXP perform(std::string_view name, const Arguments& arguments);

/// Matrices of one `width`, and vectors of that length as single rows or columns, joined along an axis.
[[nodiscard]] SEXP bound(const Arguments& parts, int axis, std::int64_t width);

/// A length or an extent, as i64. It is truncated, and must be neither negative nor NA.
[[nodiscard]] Array as_count(const Value& value);

/// From a list that holds, for each axis, NULL or positions from 1. `text` is the subscripts' source.
[[nodiscard]] std::vector<frontend::Choice> choices_from(SEXP subscripts, const std::string& text);

[[nodiscard]] SEXP to_r_text(const std::vector<std::string>& strings);
[[nodiscard]] SEXP to_r_number(double number);

}  // namespace weft::r
