#pragma once
#include <set>
#include <vector>

#include "ir/kernel.h"

namespace weft::cpu {

/// A loop's counter, and the values in it that add something fixed to the counter.
[[nodiscard]] std::set<ir::Value> find_advancing(const ir::Kernel& kernel, ir::Value loop);

/// The two loops that one became.
struct Unrolled {
  ir::Value copy;
  ir::Value rest;
  /// The if_ around them that leaves them few steps, or no_value.
  ir::Value guard;
  /// The loads of the copy's first step that advance with the counter.
  std::vector<ir::Value> walks;
};

/// For scalar code. Before each light loop of unknown length goes a copy that takes four steps at a time, and
/// the loop takes those that are left. The copy does not check subscripts that advance with the counter, and
/// runs only if their first and last values are in range.
[[nodiscard]] std::vector<Unrolled> unroll_walks(ir::Kernel& kernel);

}  // namespace weft::cpu
