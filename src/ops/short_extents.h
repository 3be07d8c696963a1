#pragma once
#include "array/extent.h"

namespace weft::detail {

/// Makes a short extent part of a kernel's structure, if the kernel has enough `elements` to repay its own
/// compilation. As an argument it would stop being a constant, and its loop being unrolled, as soon as a
/// program used two sizes of window or of matrix.
[[nodiscard]] inline Extent fixed_if_short(const Extent& extent, const Extent& elements) {
  constexpr std::int64_t longest = 16;
  constexpr std::int64_t many = 1 << 12;
  const bool pays =
      extent.is_known() && extent.known() <= longest && elements.is_known() && elements.known() >= many;
  return pays ? Extent::fixed(extent.known()) : extent;
}

}  // namespace weft::detail
