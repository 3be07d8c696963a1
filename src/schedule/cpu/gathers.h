// Loads whose subscripts come from the data, as in a table lookup or an interpolation.
//
// Each index is split into a base, which all lanes share, and an offset for each lane. The checks that have
// been passed bound the offsets, which mostly then fit 32 bits. Loads that differ only by a small constant
// form a run, which each lane reads at once. For `a(k, j)` and `a(k + 1, j)` in a loop over j:
//
//   base 600 * j - 1, offset k from 1 to 600, a run of 2
#pragma once
#include <map>

#include "analysis/indices.h"
#include "schedule/cpu/plan.h"

namespace weft::cpu {

struct Gather {
  /// Of the run's first value.
  analysis::Affine base{};
  analysis::Affine offset{};
  /// Of the offsets of the active lanes.
  analysis::Range range{};
  unsigned length = 1;
  /// The loads that it serves, each with its place in the run.
  std::map<ir::Value, unsigned> loads{};
};

/// Each is filed under its first load.
[[nodiscard]] std::map<ir::Value, Gather> find_gathers(const ir::Kernel& kernel,
                                                       const analysis::Indices& indices, const Plan& plan);

}  // namespace weft::cpu
