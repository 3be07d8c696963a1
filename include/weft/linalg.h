// Dense linear algebra. Integers and bools become f64, except in matmul. A vector counts as one column.
// Everything but matmul refuses a matrix that contains Inf or NaN.
#pragma once
#include <optional>

#include "weft/array.h"

namespace weft {

// These also work on the traced values of `arrayfun`.

/// Multiplies the matrices on the first two axes; the other axes broadcast. A vector on the left is a row,
/// one on the right is a column, and the result drops that axis.
[[nodiscard]] Array matmul(const Operand& a, const Operand& b);
/// The x with a x = b. Refuses an `a` that is not square, or is singular to working precision.
[[nodiscard]] Array solve(const Operand& a, const Operand& b);
[[nodiscard]] Array inv(const Operand& a);
[[nodiscard]] Array det(const Operand& a);
/// The lower triangular l with l l' = a, where ' conjugates and transposes. Reads the lower triangle only.
[[nodiscard]] Array cholesky(const Operand& a);

// The rest take whole arrays only.

/// The shortest x that minimises |a x - b|, for `a` of any shape and rank.
[[nodiscard]] Array lstsq(const Operand& a, const Operand& b);

/// a(rows, all) = l u, where `l` has ones on its diagonal.
struct LuResult {
  Array rows;
  Array l;
  Array u;
};
[[nodiscard]] LuResult lu(const Operand& a);

/// Whether an orthogonal factor has only the columns that the product needs, or is square.
enum class Factors : std::uint8_t { reduced, complete };

/// a = q r.
struct QrResult {
  Array q;
  Array r;
};
[[nodiscard]] QrResult qr(const Operand& a, Factors factors = Factors::reduced);

/// Column k of `vectors` has length 1, and belongs to `values(k)`.
struct EigResult {
  Array values;
  Array vectors;
};
/// For any square matrix. The results are complex, and in no particular order.
[[nodiscard]] EigResult eig(const Operand& a);
[[nodiscard]] Array eigvals(const Operand& a);
/// For a symmetric or Hermitian matrix, given by its lower triangle. The values are real, and ascend.
[[nodiscard]] EigResult eigh(const Operand& a);
[[nodiscard]] Array eigvalsh(const Operand& a);

/// a = u diag(s) vh. The singular values `s` are real, and descend.
struct SvdResult {
  Array u;
  Array s;
  Array vh;
};
[[nodiscard]] SvdResult svd(const Operand& a, Factors factors = Factors::reduced);
[[nodiscard]] Array svdvals(const Operand& a);

/// Singular values up to the tolerance count as 0. By default it is the largest of them, times the longer
/// extent, times the type's epsilon.
[[nodiscard]] Array pinv(const Operand& a, std::optional<double> tolerance = {});
[[nodiscard]] std::int64_t matrix_rank(const Operand& a, std::optional<double> tolerance = {});

}  // namespace weft
