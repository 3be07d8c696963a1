// Interval analysis.
#pragma once
#include <cstdint>
#include <limits>
#include <vector>

#include "ir/kernel.h"

namespace weft::passes {

/// Bounds on an integer, both included.
struct Range {
  std::int64_t low = std::numeric_limits<std::int64_t>::min();
  std::int64_t high = std::numeric_limits<std::int64_t>::max();
};

/// One range for each instruction.
[[nodiscard]] std::vector<Range> find_ranges(const ir::Kernel& kernel);

}  // namespace weft::passes
