#pragma once
#include <vector>

#include "ir/kernel.h"

namespace weft::cpu {

/// The two loops that one became.
struct Unrolled {
  ir::Value main;
  ir::Value remainder;
  /// The if_ around them that leaves them few steps, or no_value.
  ir::Value guard;
  /// The loads of the main loop's first step that advance with the counter.
  std::vector<ir::Value> streams;
};

/// For scalar code. Each light loop of unknown length becomes a main loop that takes four steps at a time,
/// and a remainder loop. The main loop does not check subscripts that advance with the counter, and runs only
/// if their first and last values are in range.
[[nodiscard]] std::vector<Unrolled> unroll_scalar_loops(ir::Kernel& kernel);

}  // namespace weft::cpu
