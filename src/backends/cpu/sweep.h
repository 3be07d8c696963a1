// Interchanges an element's loops with the loop over the elements of a tile.
//
// In a sum along rows, a group of lanes reads a few cache lines of one column and then leaps to the next,
// which no prefetcher follows. So a tile is swept many times. In each sweep, every group takes a few more
// steps of its loops, and a few columns are read side by side in long runs.
#pragma once
#include <cstdint>
#include <set>

#include "ir/kernel.h"

namespace weft::cpu {

/// How to run a kernel that `cut_into_sweeps` made. Each sweep runs it from the start.
struct Sweeps {
  /// The first of two appended params: the sweep's number, and Frame::sweep_shift.
  std::size_t first_param = 0;
  /// A uniform condition outside every region: the group needs another sweep. Further ones do nothing.
  ir::Value unfinished = ir::no_value;
  /// The locals that each group keeps from one sweep to the next.
  std::set<ir::Value> kept{};
  /// A buffer through which the loops leap.
  std::size_t buffer = 0;
};

/// A smaller buffer stays in the caches, however it is read.
inline constexpr std::int64_t least_swept_bytes = 1 << 20;
/// Prefetchers follow this many runs of memory at once.
inline constexpr std::int64_t followed_runs = 16;

/// Whether the kernel's loops and reduces can be cut into sweeps, and leap through memory.
[[nodiscard]] bool suits_sweeps(const ir::Kernel& kernel, std::size_t lane_axis);

/// Rewrites a kernel that suits sweeps. Its results keep their bits, and no reduce is left.
[[nodiscard]] Sweeps cut_into_sweeps(ir::Kernel& kernel, std::size_t lane_axis);

}  // namespace weft::cpu
