// lu, qr, chol, eig and svd, and what follows from them.
#include <cmath>

#include "linalg/eigen.h"
#include "linalg/orthogonal.h"
#include "linalg/systems.h"
#include "matlab/builtins/matrices.h"
#include "ops/sizes.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::matlab::library {
namespace {

/// The first argument of a function that has no form for kernels.
Array whole_matrix(const Call& call) {
  demand_whole(call);
  return matrix(call, call[0], floating_type(call.args.first(1)));
}

Values empties(const Call& call) { return Values(std::max(call.nargout, 1), Value::empty()); }

/// Whether there is a second argument, which asks for economy size. A matrix there means something else.
bool asks_economy(const Call& call) {
  if (call.size() < 2) return false;
  const bool valid = call[1].is_char() ? lower_case(required_text(call[1], "an option")) == "econ"
                                       : call[1].is_scalar() && required_number(call[1], "an option") == 0;
  if (!valid) unsupported_form(call, "with this second argument");
  return true;
}

Values factor_lu(Call call) {
  const bool as_vector = has(take_options(call, 1, {"vector"}), "vector");
  if (call.size() > 1) unsupported_form(call, "with a threshold");
  const Array a = whole_matrix(call);
  if (a.numel() == 0) return empties(call);
  const linalg::WholeArrayScope whole({a});
  const linalg::Lu lu(a);
  if (call.nargout <= 1) return {lu.packed()};
  if (call.nargout == 2) return {lu.permuted_lower(), lu.upper()};
  const Array rows = lu.rows();
  const Array p = as_vector ? one_based(rows) : convert(rows == laid_along(positions(a.extent(0)), 1), f64);
  return {lu.lower(), lu.upper(), p};
}

Values factor_qr(const Call& call) {
  const Factors factors = asks_economy(call) ? Factors::reduced : Factors::complete;
  const Array a = whole_matrix(call);
  const linalg::WholeArrayScope whole({a});
  const linalg::Qr qr(a);
  if (call.nargout <= 1) return {qr.packed()};
  return {qr.q(factors), qr.r(factors)};
}

Values factor_cholesky(Call call) {
  const auto options = take_options(call, 1, {"lower", "upper"});
  demand_at_most(call, 1);
  const bool lower = has(options, "lower");
  if (call[0].is_empty()) return {Value::empty(), Value::number(0)};
  const Array a = square_matrix(call);
  const Cholesky factor = linalg::factor_definite(lower ? linalg::adjoint(a) : a);
  const Array definite = factor.valid == length_of(a, 0).array();
  if (call.nargout <= 1) demand(call, definite, "input matrix must be positive definite");
  Array r = factor.r;
  if (call.nargout > 1 && !assume(definite)) {
    const Extent valid(factor.valid);
    r = slice(slice(r, 0, fixed(0), valid), 1, fixed(0), valid);
  }
  return {lower ? linalg::adjoint(r) : r, select(definite, constant(0, f64), one_based(factor.valid))};
}

Values eigenvalues(Call call) {
  const auto options = take_options(call, 1, {"vector", "matrix", "balance"});
  demand_one_of(call, options, {"vector", "matrix"});
  if (call.size() > 1) unsupported_form(call, "of two matrices");
  demand_whole(call);
  if (call[0].is_empty()) return empties(call);
  if (kind_of(call[0].type()) < Kind::real) raise("", "eig: wrong type argument '{}'", call[0].class_name());
  const Array a = square_matrix(call);
  const linalg::WholeArrayScope whole({a});
  linalg::require_storable(a);
  const bool vectors = call.nargout > 1;
  const bool hermitian = all_of(a == linalg::adjoint(a)).item<bool>();
  const EigResult result =
      hermitian ? linalg::hermitian_eigen(a, vectors) : linalg::general_eigen(a, vectors);
  const bool as_matrix = vectors ? !has(options, "vector") : has(options, "matrix");
  const Array values = as_matrix ? diagonal_matrix(result.values, fixed(0), extents_of(a)) : result.values;
  return vectors ? Values{result.vectors, values} : Values{values};
}

Values singular_value_decomposition(const Call& call) {
  const bool economy = asks_economy(call);
  if (call.nargout <= 1) {
    const Array a = matrix(call, call[0], floating_type(call.args.first(1)));
    if (linalg::belongs_in_kernel({a})) demand(call, isfinite(a), "the matrix contains Inf or NaN");
    return {linalg::singular_values_of(a)};
  }
  const Array a = whole_matrix(call);
  const linalg::WholeArrayScope whole({a});
  // svd(a, 0) leaves a wide matrix its square V.
  const bool reduced = economy && (call[1].is_char() || a.extent(0) > a.extent(1));
  const SvdResult svd = linalg::decompose(a, reduced ? Factors::reduced : Factors::complete);
  return {svd.u, diagonal_matrix(svd.s, fixed(0), {length_of(svd.u, 1), length_of(svd.vh, 0)}),
          linalg::adjoint(svd.vh)};
}

Value pseudo_inverse(const Call& call) {
  const Array a = whole_matrix(call);
  if (a.numel() == 0) return Value::empty();
  const double tolerance = call.size() > 1 ? required_number(call[1], "TOL of pinv") : 0;
  if (tolerance < 0) raise("", "pinv: TOL must be greater than zero");
  const linalg::WholeArrayScope whole({a});
  if (linalg::largest_part(a) == infinity)
    return linalg::filled(not_a_number, a.dtype(), {a.extent(1), a.extent(0)});
  // Octave keeps a singular value that equals the tolerance.
  return linalg::pseudo_inverse(a,
                                tolerance > 0 ? std::optional(std::nextafter(tolerance, 0.0)) : std::nullopt);
}

Value matrix_rank(const Call& call) {
  const Array a = whole_matrix(call);
  std::optional<double> tolerance;
  if (call.size() > 1) tolerance = required_number(call[1], "TOL of rank");
  return Value::number(Extent(linalg::numerical_rank(a, tolerance)));
}

}  // namespace

void add_factorisations(std::vector<Builtin>& table) {
  const Family family(table, "Matrices");
  family.add("lu", 1, 3, 3, factor_lu);
  family.add("qr", 1, 2, 2, factor_qr);
  family.add("chol", 1, 2, 2, factor_cholesky);
  family.add("eig", 1, 3, 2, eigenvalues);
  family.add("svd", 1, 2, 3, singular_value_decomposition);
  family.add("pinv", 1, 2, pseudo_inverse);
  family.add("rank", 1, 2, matrix_rank);
}

}  // namespace weft::matlab::library
