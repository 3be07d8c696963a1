#pragma once
#include "ops/fold.h"

namespace weft::detail {

enum class Nans : std::uint8_t { included, skipped };

/// The sum of floating terms divided by their count, except where that would be wrong: equal terms give
/// their own value, and a sum that overflows is scaled.
[[nodiscard]] Array average(const Array& a, const Folding& folding, Nans nans = Nans::included);

}  // namespace weft::detail
