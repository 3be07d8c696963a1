// The loops that list the positions which a mask selects, as `find` and `x(mask)` do inside a kernel:
//
//   n = 0; for p < size { if (mask(p)) list[n] = p; n += mask(p) }
#pragma once
#include <vector>

#include "analysis/indices.h"

namespace weft::passes {

struct Selection {
  ir::Value loop;
  ir::Value branch;
  ir::Value condition;
  /// The local and the var that the loop fills. Nothing else writes them.
  ir::Value list;
  ir::Value count;
  /// The loop's read of `count`.
  ir::Value rank;
};

/// In the order of their loops.
[[nodiscard]] std::vector<Selection> find_selections(const ir::Kernel& kernel,
                                                     const analysis::Indices& indices);

}  // namespace weft::passes
