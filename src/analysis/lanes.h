// Divergence analysis: how a kernel's values and control flow differ between elements that are neighbours
// along one axis.
#pragma once
#include <vector>

#include "analysis/stride.h"

namespace weft::analysis {

/// One entry for each instruction.
struct Lanes {
  /// Of a value, or of what a variable or a local holds. A local is never affine.
  std::vector<Stride> strides;
  /// Of a region: some lanes may sit out while others run it, so it needs a mask of its own.
  /// Of an exit: some lanes may stay in its target while others leave.
  /// Of a write or store_local: lanes that are sitting out will read the old value.
  std::vector<bool> divergent;
  /// Of a region: a divergent exit inside it leaves an enclosing region too.
  std::vector<bool> escaped;
  /// The innermost enclosing region, or no_value. That of an else_ is that of its if_.
  std::vector<ir::Value> parent;
};

/// Classifies a kernel without snapshots, for lanes that hold consecutive positions along `axis`.
/// All lanes of a loop are on the same step, so its counter is uniform.
[[nodiscard]] Lanes classify_lanes(const ir::Kernel& kernel, std::size_t axis);
/// For lanes that hold consecutive elements, and so differ along `axis` and all before it.
[[nodiscard]] Lanes classify_folded_lanes(const ir::Kernel& kernel, std::size_t axis);

}  // namespace weft::analysis
