// The scan of long lines on a GPU, where one thread that found every block's carry would be too slow.
//
// Lines are cut into blocks of 64, the blocks' totals into blocks of 64 again, and so on. Each level is
// scanned within its blocks alone, and a result is
//
//   carry3 + (carry2 + (carry1 + running))
//
// Rounding is monotonic, and a block's last result is built just as the next block's carries are. So a
// running sum of terms that are not negative never falls.
#pragma once
#include <optional>

#include "ops/scan.h"

namespace weft::detail {

/// Gives nothing for a floating product, or for a sum with terms so large that the order could overflow.
[[nodiscard]] std::optional<Array> scan_by_levels(const Combine& combine, const Array& a, std::size_t axis);

}  // namespace weft::detail
