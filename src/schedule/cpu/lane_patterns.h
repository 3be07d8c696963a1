// Subscripts that are not consecutive across a group's lanes, but whose distances are known when compiling.
//
// In a product of 4 x 4 pages, the lanes of a group hold whole pages, so the left factor's subscript
// `16 * page + i` is that of lane 0 plus {0, 1, 2, 3, 0, 1, 2, 3, ...}. Such a load is a few contiguous
// loads, its *windows*, and a shuffle. In `i * n + j`, with n unknown, only the lanes with equal i are a
// known distance apart, so each lane names an *anchor*: the first lane whose subscript differs by a constant.
#pragma once
#include <cstdint>
#include <map>
#include <vector>

#include "ir/kernel.h"

namespace weft::cpu {

struct Plan;

/// Lanes of one vector that a contiguous access serves.
struct Window {
  unsigned anchor = 0;
  /// Its first place, counted from the anchor's, and how many places it needs.
  std::int64_t start = 0;
  unsigned length = 0;
  /// Counted from the vector's first.
  std::vector<unsigned> lanes{};
};

/// Each lane's subscript is that of its anchor plus its offset.
struct LanePattern {
  std::vector<unsigned> anchors;
  std::vector<std::int64_t> offsets;
  /// The subscript is a formula of the lane, so it keeps to the offsets in inactive lanes too.
  bool is_exact = true;
  /// For an average vector.
  double windows = 0;
  double runs = 0;

  /// Covers the lanes from `first` up to `last` with windows of at most `width` places.
  [[nodiscard]] std::vector<Window> windows_of(unsigned first, unsigned last, unsigned width) const;
  /// Cuts those lanes wherever their places stop being consecutive.
  [[nodiscard]] std::vector<Window> runs_of(unsigned first, unsigned last) const;
};

/// The values that follow from constants and the folded axes alone, with their bits in the lanes of one
/// period. They become constant vectors, which hold the right numbers in inactive lanes too.
[[nodiscard]] std::map<ir::Value, std::vector<ir::Bits>> find_periodic(const ir::Kernel& kernel,
                                                                       const Plan& plan);

/// The patterns that are cheaper than going lane by lane, by subscript. The plan needs its width and periodic
/// values.
[[nodiscard]] std::map<ir::Value, LanePattern> find_patterns(const ir::Kernel& kernel, const Plan& plan);

}  // namespace weft::cpu
