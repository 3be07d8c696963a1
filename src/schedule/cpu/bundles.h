// Accesses that are strided one by one, but together cover consecutive places in each lane.
//
// `a(3 * i)`, `a(3 * i + 1)` and `a(3 * i + 2)` are such a family, and so are the loads of a transpose whose
// rows were jammed. Compilers call them interleaved access groups.
#pragma once
#include <map>
#include <vector>

#include "ir/kernel.h"

namespace weft::cpu {

struct Plan;

/// Loads whose lanes lie far apart, but which read neighbouring places in each lane. One contiguous load for
/// each lane and a transposition in registers serve them all.
struct Bundle {
  /// The first of the loads, and how far this one's place lies from the lowest.
  ir::Value leader = ir::no_value;
  unsigned column = 0;
};

/// By load. The plan needs its patterns too.
[[nodiscard]] std::map<ir::Value, Bundle> find_bundles(const ir::Kernel& kernel, const Plan& plan);

/// Stores that write a few consecutive places in each lane, as those of a small vector do. They all wait for
/// the last of them, and are then shuffled into whole vectors.
struct Record {
  /// In the order of their places.
  std::vector<ir::Value> stores;
  ir::Value last = ir::no_value;
  /// Each lane's places follow those of the lane before.
  bool is_packed = false;
};

/// By store. The plan needs its patterns too.
[[nodiscard]] std::map<ir::Value, Record> find_records(const ir::Kernel& kernel, const Plan& plan);

}  // namespace weft::cpu
