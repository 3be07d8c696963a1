// Functions of real numbers that the IR lacks, composed from those that it has.
#pragma once
#include "ops/term.h"

namespace weft::detail {

// For f32 and f64. Outside the domain they give NaN.

[[nodiscard]] Term erfinv(const Term& p);
[[nodiscard]] Term erfcinv(const Term& q);
/// exp(x^2) erfc(x).
[[nodiscard]] Term erfcx(const Term& x);
/// The derivative of log(gamma(x)); -Inf at its poles.
[[nodiscard]] Term digamma(const Term& x);
/// The distance from |x| to the next larger number; NaN unless x is finite.
[[nodiscard]] Term spacing(const Term& x);

/// As in C: a fraction from 0.5 to 1 in magnitude, and the exponent of 2, both of the type of x.
[[nodiscard]] std::pair<Term, Term> frexp(const Term& x);

// For integer values that are finite and not negative, of any real type.

[[nodiscard]] Term gcd(const Term& a, const Term& b);
/// For k <= n. In a floating type, exact while the result is.
[[nodiscard]] Term binomial(const Term& n, const Term& k);

}  // namespace weft::detail
