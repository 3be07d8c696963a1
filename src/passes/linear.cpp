#include "passes/linear.h"

#include <algorithm>

namespace weft::passes {

Linear Linear::plus(const Linear& other, std::int64_t scale) const {
  Linear sum = *this;
  sum.wrapped = wrapped || other.wrapped;
  const auto accumulate = [&](std::int64_t& total, std::int64_t number) {
    const __int128_t exact = total + __int128_t{number} * scale;
    total = static_cast<std::int64_t>(exact);
    sum.wrapped = sum.wrapped || total != exact;
  };
  accumulate(sum.constant, other.constant);
  for (const Term& term : other.terms) {
    auto place = std::ranges::lower_bound(sum.terms, term.atom, {}, &Term::atom);
    if (place == sum.terms.end() || place->atom != term.atom) place = sum.terms.insert(place, {term.atom, 0});
    accumulate(place->scale, term.scale);
    if (place->scale == 0) sum.terms.erase(place);
  }
  return sum;
}

std::pair<__int128_t, __int128_t> Linear::extremes(std::span<const Range> ranges) const {
  // Far beyond i64, with room left for one more product.
  constexpr __int128_t vast = __int128_t{1} << 120;
  __int128_t low = constant;
  __int128_t high = constant;
  for (const auto& [atom, scale] : terms) {
    low += __int128_t{scale} * (scale > 0 ? ranges[atom].low : ranges[atom].high);
    high += __int128_t{scale} * (scale > 0 ? ranges[atom].high : ranges[atom].low);
    if (low < -vast || high > vast) return {-vast, vast};
  }
  return {low, high};
}

}  // namespace weft::passes
