// Interval analysis, of integers and of floats that hold whole numbers.
#pragma once
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "ir/kernel.h"

namespace weft::analysis {

/// Bounds on a value, both included. The default says nothing.
struct Range {
  std::int64_t low = std::numeric_limits<std::int64_t>::min();
  std::int64_t high = std::numeric_limits<std::int64_t>::max();

  /// Whether it says anything. A float with a known range is a whole number, perhaps -0, small enough for
  /// its arithmetic to be exact. A u64 with one is below 2^63.
  [[nodiscard]] bool known() const { return *this != Range{}; }
  [[nodiscard]] bool within(Range outer) const { return low >= outer.low && high <= outer.high; }
  [[nodiscard]] bool contains(std::int64_t number) const { return low <= number && number <= high; }
  friend bool operator==(const Range&, const Range&) = default;
};

/// The whole numbers that both a type and i64 hold without gaps.
[[nodiscard]] Range exact_range(DType type);
/// Unknown unless both bounds fit in i64.
[[nodiscard]] Range range_between(__int128_t low, __int128_t high);
[[nodiscard]] Range hull(Range a, Range b);
/// The result of an operation on i64 operands, or unknown if it may wrap.
[[nodiscard]] Range range_of_arithmetic(ir::Op op, Range a, Range b);

/// The range of an instruction's value, given those of the values before it. A read gets its var's.
[[nodiscard]] Range range_of(const ir::Kernel& kernel, const ir::Inst& inst, std::span<const Range> ranges);

/// Gives the value that a param has in one launch.
using Arguments = std::function<ir::Bits(std::uint64_t param)>;

/// The range of one value in one launch, from the last few steps that compute it. The kernel may be
/// unfinished.
[[nodiscard]] Range range_in_launch(const ir::Kernel& kernel, ir::Value value, const Arguments& arguments);

/// One range for each instruction; a var's covers all that it ever holds. Vars that count are bounded by
/// their loops' trips, taking it that one element never runs an instruction 2^50 times, which takes days.
[[nodiscard]] std::vector<Range> find_ranges(const ir::Kernel& kernel);

}  // namespace weft::analysis
