#include "linalg/orthogonal.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "linalg/product.h"
#include "linalg/systems.h"
#include "ops/arithmetic.h"
#include "ops/rearrange.h"
#include "ops/sizes.h"
#include "runtime/context.h"
#include "weft/shape.h"

namespace weft::linalg {

using namespace detail;

namespace {

double unit_for(double largest, DType type) {
  constexpr double headroom = 0x1p32;
  const bool single = part_type(type) == f32;
  const double most = single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  const double tiny = tiny_unit(type);
  return largest > most / headroom ? headroom : largest < tiny ? tiny : 1;
}

SvdResult decompose_square(const Array& a, bool vectors) {
  const Matrix work = working_copy(a);
  const std::int64_t n = work.rows;
  const Matrix s(work.device(), part_type(work.type), n, 1);
  const Matrix u(work.device(), work.type, n, vectors ? n : 0);
  const Matrix vh(work.device(), work.type, n, vectors ? n : 0);
  if (n > 0 && !lapack_for(work).svd(work, s, vectors ? &u : nullptr, vectors ? &vh : nullptr)) {
    reject(Code::invalid_argument, "the singular values did not converge; try double precision");
  }
  return {array_of(u), with_shape(array_of(s), {n}), array_of(vh)};
}

/// The SVD of R is that of a small square matrix, and the rest is products (Chan, 1982).
SvdResult decompose_tall(const Array& a, std::optional<Factors> factors) {
  const std::int64_t m = a.extent(0);
  const std::int64_t n = a.extent(1);
  if (m == n) return decompose_square(a, factors.has_value());
  if (!factors && runtime::lapack_of(lapack_device(a)).has_triangle_alone(a.dtype(), m, n)) {
    const Matrix whole = readable(a);
    return decompose_square(array_of(lapack_for(whole).triangle_alone(whole)), false);
  }
  const Qr qr(a);
  SvdResult small = decompose_square(qr.r(Factors::reduced), factors.has_value());
  if (!factors) return small;
  const Array left = fitted(small.u, 0, m);
  const Array rest = diagonal_matrix(constant(1, a.dtype()), -n, {m, m - n});
  const Matrix u = working_copy(factors == Factors::complete ? concatenate_along({left, rest}, 1) : left);
  qr.apply(Use::plain, u);
  return {array_of(u), small.s, small.vh};
}

/// Of a matrix that has been divided by its safe unit.
SvdResult decompose_scaled(const Array& a, std::optional<Factors> factors) {
  if (a.extent(0) >= a.extent(1)) return decompose_tall(a, factors);
  const SvdResult svd = decompose_tall(adjoint(a), factors);
  return {adjoint(svd.vh), svd.s, adjoint(svd.u)};
}

double tolerance_for(const Numbers& s, double cutoff) { return s.empty() ? 0 : cutoff * s[0].real(); }

/// V times the reciprocals of the singular values above the tolerance.
Array weighted_vectors(const SvdResult& svd, Numbers s, double tolerance) {
  const Array v = adjoint(svd.vh);
  for (std::complex<double>& value : s)
    value = value.real() > tolerance ? value : std::numeric_limits<double>::infinity();
  const Array divisors = array_of(upload(runtime::current_context(), svd.s.dtype(), s));
  return operate(ir::Op::div, {v, transpose(divisors)});
}

/// Nothing if the matrix may lack full rank.
std::optional<Array> full_rank_solution(const Array& a, const Array& b, double cutoff) {
  const bool tall = a.extent(0) >= a.extent(1);
  const Qr qr(tall ? a : adjoint(a));
  const Matrix& r = qr.factors();
  const auto divide = [&](Use use, const Matrix& x) {
    lapack_for(r).solve_triangular(r, runtime::Triangle::upper, use, x);
  };
  // Both factors of n cover the worst case, so what passes has no singular value below the cutoff.
  const auto n = static_cast<double>(r.order());
  if (estimate_rcond(r, largest_part(qr.r(Factors::reduced)), divide) <= cutoff * n * n) return std::nullopt;

  const Matrix x = working_copy(fitted(b, 0, r.rows));
  if (tall) {
    qr.apply(runtime::adjoint_for(r.type), x);
    divide(Use::plain, x);
  } else {
    divide(runtime::adjoint_for(r.type), x);
    qr.apply(Use::plain, x);
  }
  return fitted(array_of(x), 0, a.extent(1));
}

}  // namespace

Qr::Qr(const Array& a) : device_(a.device()), factors_(working_copy(a)) {
  if (factors_.order() > 0) t_ = lapack_for(factors_).factor_qr(factors_);
}

std::int64_t Qr::inner_extent(Factors factors) const {
  return factors == Factors::complete ? factors_.rows : factors_.order();
}

Array Qr::q(Factors factors) const {
  const DeviceScope scope(device_);
  const Untraced untraced;
  const Matrix columns = working_copy(identity(factors_.type, factors_.rows, inner_extent(factors)));
  apply(Use::plain, columns);
  return array_of(columns);
}

Array Qr::r(Factors factors) const {
  const DeviceScope scope(device_);
  return triangle(top_rows(factors_, inner_extent(factors)), Extent::fixed(0), true);
}

Array Qr::packed() const {
  const DeviceScope scope(device_);
  Array both = array_of(factors_);
  if (!t_) return both;
  return generate(factors_.type, extents_of(both), {both, array_of(*t_)}, arithmetic_work,
                  [](const ElementIndex& at, const Inputs& in) {
                    const Term x = in[0].at(at.axes());
                    const Term j = minimum(at.axis(1), in[1].extent(1) - 1);
                    return select(at.axis(0) > at.axis(1), x * in[1].at({j % in[1].extent(0), j}), x);
                  });
}

void Qr::apply(Use use, const Matrix& c) const {
  if (t_ && c.columns > 0) lapack_for(c).apply_q(factors_, *t_, use, c);
}

double safe_unit(const Array& a) { return unit_for(require_finite(a), a.dtype()); }

SvdResult decompose(const Array& a, std::optional<Factors> factors) {
  const WholeArrayScope whole({a});
  const double unit = safe_unit(a);
  const SvdResult svd = decompose_scaled(divided(a, unit), factors);
  return {svd.u, divided(svd.s, 1 / unit), svd.vh};
}

double default_cutoff(const Array& a) {
  return static_cast<double>(std::max(a.extent(0), a.extent(1))) * epsilon_of(a.dtype());
}

Array singular_values_of(const Array& a) {
  return belongs_in_kernel({a}) ? singular_values(a) : decompose(a, {}).s;
}

Array pseudo_inverse(const Array& a, std::optional<double> tolerance) {
  const WholeArrayScope whole({a});
  const double unit = safe_unit(a);
  const SvdResult svd = decompose_scaled(divided(a, unit), Factors::reduced);
  const Numbers s = download(svd.s);
  const double least = tolerance ? *tolerance / unit : tolerance_for(s, default_cutoff(a));
  return divided(multiply(weighted_vectors(svd, s, least), adjoint(svd.u)), unit);
}

std::int64_t numerical_rank(const Array& a, std::optional<double> tolerance) {
  const WholeArrayScope whole({a});
  const double unit = safe_unit(a);
  const Numbers s = download(decompose_scaled(divided(a, unit), {}).s);
  const double least = tolerance ? *tolerance / unit : tolerance_for(s, default_cutoff(a));
  return std::ranges::count_if(s, [&](std::complex<double> value) { return value.real() > least; });
}

Array shortest_solution(const Array& a, const Array& b, double cutoff) {
  const WholeArrayScope whole({a, b});
  const double unit = safe_unit(a);
  if (a.numel() == 0 || b.numel() == 0) return filled(0, a.dtype(), {length_of(a, 1), length_of(b, 1)});
  const double largest = largest_part(b);
  const double b_unit = std::isfinite(largest) ? unit_for(largest, b.dtype()) : 1;
  const Array left = divided(a, unit);
  const Array right = divided(b, b_unit);
  std::optional<Array> x = full_rank_solution(left, right, cutoff);
  if (!x) {
    const SvdResult svd = decompose_scaled(left, Factors::reduced);
    const Numbers s = download(svd.s);
    x = multiply(weighted_vectors(svd, s, tolerance_for(s, cutoff)), multiply(adjoint(svd.u), right));
  }
  return divided(*x, unit / b_unit);
}

}  // namespace weft::linalg
