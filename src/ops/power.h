// Real powers that need no call of `pow`.
#pragma once
#include <optional>

#include "ops/term.h"

namespace weft::detail {

/// Whether `small_power` takes this exponent: a whole number up to 16 in size, or a half up to 3.5, but not
/// 0. Each gets a kernel of its own, so there are few.
[[nodiscard]] bool is_small_exponent(double exponent);

/// A real number to such a power, with the special cases of `pow`. It is exact if the true result is
/// representable, and otherwise nearly always correctly rounded; close to underflow, within 2 ULP.
[[nodiscard]] Term small_power(const Term& x, double exponent);
[[nodiscard]] Array small_power(const Array& a, double exponent);

}  // namespace weft::detail
