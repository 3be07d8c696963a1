// Variances, medians and norms of floating arrays, for every front end.
#pragma once
#include "ops/fold.h"

namespace weft::detail {

[[nodiscard]] Array squared_magnitude(const Array& a);
/// By two passes, which lose nothing to a large mean. One value has no spread, and none gives NaN.
[[nodiscard]] Array variance(const Array& a, const Folding& folding, bool of_population);
enum class Spread : std::uint8_t { variance, deviation };
/// The same, or its root. Terms are scaled, so only a result that is out of range overflows or vanishes.
[[nodiscard]] Array scaled_spread(Spread kind, const Array& a, const Folding& folding, bool of_population);
/// Of real lines that are not empty; NaN if any element is. Integers are sorted as they are, and give f64.
[[nodiscard]] Array median_along(const Array& a, std::size_t axis);
/// For `p` from 0 to infinity. Terms are scaled, so only a result that is too large overflows.
[[nodiscard]] Array p_norm(const Array& a, const Folding& folding, double p);

}  // namespace weft::detail
