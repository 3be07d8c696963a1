#include "linalg/eigen.h"

#include <algorithm>

#include "linalg/dense.h"
#include "ops/rearrange.h"
#include "support/warning.h"
#include "weft/elementwise.h"

namespace weft::linalg {

using namespace detail;

namespace {

void require_converged(bool converged) {
  if (!converged) reject(Code::invalid_argument, "the eigenvalues did not converge; try double precision");
}

/// LAPACK gives the vectors of a conjugate pair as two real columns: the parts of the first one.
Array unpacked(const Array& vectors, const Array& values) {
  return generate(values.dtype(), extents_of(vectors), {vectors, values}, arithmetic_work,
                  [](const ElementIndex& at, const Inputs& in) {
                    const Term j = at.axis(1);
                    const Term side = in[1][j].imag();
                    const Term re = in[0].at({at.axis(0), select(side < 0, j - 1, j)});
                    const Term im = in[0].at({at.axis(0), select(side > 0, j + 1, j)});
                    return Term(j.out(),
                                Scalar{re.value(), select(side > 0, im, select(side < 0, -im, 0)).value()});
                  });
}

Matrix copy_for_general_eigen(const Array& a) {
  if (a.numel() == 0 || runtime::lapack_of(lapack_device(a)).has_general_eigen()) return working_copy(a);
  warn_once("weft:host-fallback",
            "a general eig runs on the host, because this cuSOLVER lacks cusolverDnXgeev; CUDA 12.9 has it");
  return host_copy(a);
}

}  // namespace

EigResult hermitian_eigen(const Array& a, bool vectors) {
  const WholeArrayScope whole({a});
  require_finite(triangle(a, Extent::fixed(0), false));
  const Matrix work = working_copy(a);
  const Matrix values(work.device(), part_type(work.type), work.rows, 1);
  require_converged(work.rows == 0 || lapack_for(work).hermitian_eigen(work, values, vectors));
  return {laid_along(array_of(values), 0), vectors ? array_of(work) : Array()};
}

EigResult general_eigen(const Array& a, bool vectors) {
  const WholeArrayScope whole({a});
  require_finite(a);
  const Matrix work = copy_for_general_eigen(a);
  const std::int64_t n = work.rows;
  const Matrix values(work.device(), complex_type(work.type), n, 1);
  const Matrix packed(work.device(), work.type, n, vectors ? n : 0);
  require_converged(n == 0 || lapack_for(work).general_eigen(work, values, vectors ? &packed : nullptr));

  EigResult result{laid_along(array_of(values), 0), array_of(packed)};
  if (is_complex(work.type)) return result;
  const bool all_real = std::ranges::all_of(download(values), [](auto z) { return z.imag() == 0; });
  if (all_real) return {real(result.values), result.vectors};
  return {result.values, unpacked(result.vectors, result.values)};
}

}  // namespace weft::linalg
