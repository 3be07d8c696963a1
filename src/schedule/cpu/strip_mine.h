// Strip-mines an element's loops, and interchanges the strips with the loop over the elements of a tile.
//
//   for i in tile: for k < n: s += a(i, k)   =>   for strip: for i in tile: for k in strip: s(i) += a(i, k)
//
// In a sum along rows, a group of lanes reads a few cache lines of one column and then jumps to the next,
// which no prefetcher follows. After the interchange, a few columns are read side by side, in long runs.
#pragma once
#include <cstdint>
#include <set>

#include "ir/kernel.h"
#include "schedule/cpu/target.h"

namespace weft::cpu {

/// How to run a kernel that `strip_mine` made. It runs from the start for each strip.
struct Strips {
  /// The first of two appended params: the strip's number, and Frame::strip_shift.
  std::size_t first_param = 0;
  /// A uniform condition outside every region: the group needs another strip. Further ones do nothing.
  ir::Value unfinished = ir::no_value;
  /// The locals that each group keeps from one strip to the next.
  std::set<ir::Value> kept{};
  /// A buffer through which the loops take long strides.
  std::size_t buffer = 0;
};

/// In instructions. Longer kernels do not wait for memory.
inline constexpr ir::Value longest_strip_mined = 300;

/// Whether a buffer is too large for the caches, and each element reads more runs of it than the prefetchers
/// follow.
[[nodiscard]] bool strips_pay(const Target& target, double bytes, double steps);

/// Whether the kernel's loops and reduces can be strip-mined, and take long strides through memory.
[[nodiscard]] bool suits_strip_mining(const ir::Kernel& kernel, std::size_t lane_axis, const Target& target);

/// Rewrites a kernel that suits it. Its results keep their bits, and no reduce is left.
[[nodiscard]] Strips strip_mine(ir::Kernel& kernel, std::size_t lane_axis, const Target& target);

}  // namespace weft::cpu
