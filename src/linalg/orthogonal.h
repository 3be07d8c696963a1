// The QR factorisation and the SVD of whole floating matrices, and what follows from them.
#pragma once
#include <optional>

#include "linalg/dense.h"
#include "weft/linalg.h"

namespace weft::linalg {

/// By Householder reflections, for a matrix of any shape.
class Qr {
 public:
  explicit Qr(const Array& a);

  [[nodiscard]] Array q(Factors factors) const;
  [[nodiscard]] Array r(Factors factors) const;
  /// R on and above the diagonal, and below it each reflection's vector times its scale.
  [[nodiscard]] Array packed() const;

  [[nodiscard]] const Matrix& factors() const { return factors_; }
  /// Multiplies `c` from the left by the square Q, or by its adjoint.
  void apply(Use use, const Matrix& c) const;

 private:
  [[nodiscard]] std::int64_t inner_extent(Factors factors) const;

  Device device_;
  Matrix factors_;
  std::optional<Matrix> t_;
};

// These refuse Inf and NaN in `a`.

/// A power of two to divide by so that no column's length overflows, and nothing that matters is denormal.
[[nodiscard]] double safe_unit(const Array& a);

/// Without `factors`, only `s` is computed.
[[nodiscard]] SvdResult decompose(const Array& a, std::optional<Factors> factors);
/// By LAPACK, unless the matrix belongs in a kernel. There the caller must check that it is finite.
[[nodiscard]] Array singular_values_of(const Array& a);
/// As weft::pinv and weft::matrix_rank.
[[nodiscard]] Array pseudo_inverse(const Array& a, std::optional<double> tolerance);
[[nodiscard]] std::int64_t numerical_rank(const Array& a, std::optional<double> tolerance);
/// The shortest x that minimises |a x - b|. Singular values up to `cutoff` times the largest count as 0.
[[nodiscard]] Array shortest_solution(const Array& a, const Array& b, double cutoff);

/// The usual cutoff for a matrix of this shape and type.
[[nodiscard]] double default_cutoff(const Array& a);

}  // namespace weft::linalg
