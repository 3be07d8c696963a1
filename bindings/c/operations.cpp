// The C functions that only pass their arguments on. The header gives each one's signature.
#include <tuple>

#include "call.h"
#include "weft/weft.h"

namespace weft::c {

template <class Function>
struct Signature;
template <class R, class... P>
struct Signature<R(P...)> {
  using Result = R;
  template <std::size_t K>
  using Parameter = std::tuple_element_t<K, std::tuple<P...>>;
};

}  // namespace weft::c

#define WEFT_EACH_1(each, name) each(name, 0)
#define WEFT_EACH_2(each, name) WEFT_EACH_1(each, name), each(name, 1)
#define WEFT_EACH_3(each, name) WEFT_EACH_2(each, name), each(name, 2)
#define WEFT_EACH_4(each, name) WEFT_EACH_3(each, name), each(name, 3)
#define WEFT_EACH_6(each, name) WEFT_EACH_4(each, name), each(name, 4), each(name, 5)
#define WEFT_TYPE(name, k) Signature<decltype(name)>::Parameter<k>
#define WEFT_PARAMETER(name, k) WEFT_TYPE(name, k) x##k
#define WEFT_CONVERTED(name, k) const Converted<WEFT_TYPE(name, k)>& y##k
#define WEFT_PASSED(name, k) y##k
#define WEFT_ARGUMENT(name, k) x##k

/// Defines weft_NAME, which has `count` parameters, as a call of a C++ function.
#define WEFT_BIND_AS(count, name, function)                                                              \
  Signature<decltype(weft_##name)>::Result weft_##name(WEFT_EACH_##count(WEFT_PARAMETER, weft_##name)) { \
    return call(                                                                                         \
        __func__,                                                                                        \
        +[](WEFT_EACH_##count(WEFT_CONVERTED, weft_##name)) {                                            \
          return weft::function(WEFT_EACH_##count(WEFT_PASSED, weft_##name));                            \
        },                                                                                               \
        WEFT_EACH_##count(WEFT_ARGUMENT, weft_##name));                                                  \
  }
#define WEFT_BIND(count, name) WEFT_BIND_AS(count, name, name)

using namespace weft::c;

// clang-format off
// Making arrays.
WEFT_BIND(1, iota) WEFT_BIND(1, eval) WEFT_BIND(1, set_seed) WEFT_BIND(2, zeros) WEFT_BIND(2, ones)
WEFT_BIND(2, full) WEFT_BIND(2, eye) WEFT_BIND(2, randu) WEFT_BIND(2, randn) WEFT_BIND(3, linspace)
WEFT_BIND(3, randi)

// Operators.
WEFT_BIND_AS(1, negate, operator-) WEFT_BIND_AS(1, logical_not, operator!) WEFT_BIND_AS(1, bit_not, operator~)
WEFT_BIND_AS(2, add, operator+) WEFT_BIND_AS(2, subtract, operator-) WEFT_BIND_AS(2, multiply, operator*)
WEFT_BIND_AS(2, divide, operator/) WEFT_BIND_AS(2, remainder, operator%) WEFT_BIND_AS(2, equal, operator==)
WEFT_BIND_AS(2, not_equal, operator!=) WEFT_BIND_AS(2, less, operator<)
WEFT_BIND_AS(2, less_equal, operator<=) WEFT_BIND_AS(2, greater, operator>)
WEFT_BIND_AS(2, greater_equal, operator>=) WEFT_BIND_AS(2, logical_and, operator&&)
WEFT_BIND_AS(2, logical_or, operator||) WEFT_BIND_AS(2, bit_and, operator&) WEFT_BIND_AS(2, bit_or, operator|)
WEFT_BIND_AS(2, bit_xor, operator^) WEFT_BIND_AS(2, shift_left, operator<<)
WEFT_BIND_AS(2, shift_right, operator>>)

// Element-wise functions.
WEFT_BIND(1, abs) WEFT_BIND(1, sign) WEFT_BIND(1, square) WEFT_BIND(1, isnan) WEFT_BIND(1, isinf)
WEFT_BIND(1, isfinite) WEFT_BIND(1, floor) WEFT_BIND(1, ceil) WEFT_BIND(1, trunc) WEFT_BIND(1, round)
WEFT_BIND(1, rint) WEFT_BIND(1, sqrt) WEFT_BIND(1, cbrt) WEFT_BIND(1, exp) WEFT_BIND(1, exp2)
WEFT_BIND(1, expm1) WEFT_BIND(1, log) WEFT_BIND(1, log2) WEFT_BIND(1, log10) WEFT_BIND(1, log1p)
WEFT_BIND(1, sin) WEFT_BIND(1, cos) WEFT_BIND(1, tan) WEFT_BIND(1, asin) WEFT_BIND(1, acos) WEFT_BIND(1, atan)
WEFT_BIND(1, sinh) WEFT_BIND(1, cosh) WEFT_BIND(1, tanh) WEFT_BIND(1, asinh) WEFT_BIND(1, acosh)
WEFT_BIND(1, atanh) WEFT_BIND(1, erf) WEFT_BIND(1, erfc) WEFT_BIND(1, tgamma) WEFT_BIND(1, lgamma)
WEFT_BIND(1, real) WEFT_BIND(1, imag) WEFT_BIND(1, conj) WEFT_BIND(1, arg) WEFT_BIND(2, cast)
WEFT_BIND(2, minimum) WEFT_BIND(2, maximum) WEFT_BIND(2, pow) WEFT_BIND(2, atan2) WEFT_BIND(2, hypot)
WEFT_BIND(2, copysign) WEFT_BIND(2, make_complex) WEFT_BIND(3, select) WEFT_BIND(3, clamp)

// Reductions and statistics.
WEFT_BIND(1, sum) WEFT_BIND(1, prod) WEFT_BIND(1, mean) WEFT_BIND(1, median) WEFT_BIND(1, min)
WEFT_BIND(1, max) WEFT_BIND(1, argmin) WEFT_BIND(1, argmax) WEFT_BIND(1, any_of) WEFT_BIND(1, all_of)
WEFT_BIND(2, var) WEFT_BIND(2, stdev) WEFT_BIND(2, vector_norm) WEFT_BIND(2, histogram) WEFT_BIND(2, cumsum)
WEFT_BIND(2, cumprod) WEFT_BIND(2, cummin) WEFT_BIND(2, cummax) WEFT_BIND(2, diff)
WEFT_BIND_AS(2, sum_along, sum) WEFT_BIND_AS(2, prod_along, prod) WEFT_BIND_AS(2, mean_along, mean)
WEFT_BIND_AS(2, median_along, median) WEFT_BIND_AS(2, min_along, min) WEFT_BIND_AS(2, max_along, max)
WEFT_BIND_AS(2, argmin_along, argmin) WEFT_BIND_AS(2, argmax_along, argmax)
WEFT_BIND_AS(2, any_of_along, any_of) WEFT_BIND_AS(2, all_of_along, all_of) WEFT_BIND_AS(3, var_along, var)
WEFT_BIND_AS(3, stdev_along, stdev) WEFT_BIND_AS(3, vector_norm_along, vector_norm)

// Sizes and rearranging.
WEFT_BIND(1, numel) WEFT_BIND(1, transpose) WEFT_BIND(1, squeeze) WEFT_BIND(2, extent) WEFT_BIND(2, reshape)
WEFT_BIND(2, permute) WEFT_BIND(2, broadcast_to) WEFT_BIND(2, concatenate) WEFT_BIND(2, stack)
WEFT_BIND(2, tile) WEFT_BIND(2, flip) WEFT_BIND(2, shiftdim) WEFT_BIND(2, diag) WEFT_BIND(2, triu)
WEFT_BIND(2, tril) WEFT_BIND(3, circshift) WEFT_BIND(4, pad)

// Algorithms, sorting and sets.
WEFT_BIND(1, unique_consecutive) WEFT_BIND(1, find) WEFT_BIND(1, unique) WEFT_BIND(2, gather)
WEFT_BIND(2, lower_bound) WEFT_BIND(2, upper_bound) WEFT_BIND(2, ismember) WEFT_BIND(2, set_union)
WEFT_BIND(2, set_intersection) WEFT_BIND(2, set_difference) WEFT_BIND(2, set_symmetric_difference)
WEFT_BIND(3, scatter) WEFT_BIND(3, scatter_add) WEFT_BIND(3, scatter_min) WEFT_BIND(3, scatter_max)
WEFT_BIND(3, accumarray) WEFT_BIND(3, sort) WEFT_BIND(3, argsort) WEFT_BIND(3, sort_by_key)
WEFT_BIND(3, top_k)

// Signals and Fourier transforms.
WEFT_BIND(2, fft) WEFT_BIND(2, ifft) WEFT_BIND(2, rfft) WEFT_BIND(3, irfft) WEFT_BIND(3, convolve)
WEFT_BIND(4, interp1) WEFT_BIND(4, filter) WEFT_BIND(6, interp2)

// Linear algebra.
WEFT_BIND(1, inv) WEFT_BIND(1, det) WEFT_BIND(1, cholesky) WEFT_BIND(1, lu) WEFT_BIND(1, eig)
WEFT_BIND(1, eigh) WEFT_BIND(1, eigvals) WEFT_BIND(1, eigvalsh) WEFT_BIND(1, svdvals) WEFT_BIND(2, matmul)
WEFT_BIND(2, solve) WEFT_BIND(2, lstsq) WEFT_BIND(2, qr) WEFT_BIND(2, svd) WEFT_BIND(2, pinv)
    // clang-format on
