// Splits a kernel into code for the interior of its domain and code for the border.
//
// Shifts, stencils, concatenations and slice assignments test the element's position, which costs masks, and
// turns contiguous loads into gathers. But nearly every group of lanes lies wholly on one side of each test:
//
//   a(max(i - 1, 0)) + (i < n ? b(i) : 0)
//
//   test:       first >= 1, and n > last or n <= first        for the group's first and last i
//   interior:   a(i - 1) + (last < n ? b(i) : 0)
//
// A test with a usual outcome, such as a clamp's, is replaced by that outcome. Another is replaced by its
// outcome for the whole group, which is uniform. A test in a loop must come out the same in every step.
#pragma once
#include <optional>

#include "ir/kernel.h"

namespace weft::cpu {

/// Both kernels have two more params, for the group's first and last position along axis 0.
struct Interior {
  /// Scalar operations and checks, which all pass if `kernel` does for the group what the original would.
  ir::Kernel test;
  ir::Kernel kernel;
};

/// Gives nothing if the kernel has no test of the position along axis 0 that decides what it accesses.
[[nodiscard]] std::optional<Interior> split_interior(const ir::Kernel& kernel);

/// For the border: loads each side of a choice of subscripts in a branch of its own, where it is contiguous.
///
///   a(i < 1 ? i + n - 1 : i - 1)   =>   if (i < 1) a(i + n - 1) else a(i - 1)
[[nodiscard]] ir::Kernel branch_on_subscripts(const ir::Kernel& kernel);

}  // namespace weft::cpu
