// Costly work that depends on one axis alone is done once for each position along it, by a kernel of its own.
//
//   over (m, n): z(i, j) = y(j) - x(i)^e   =>   over (m): t(i) = x(i)^e
//                                               over (m, n): z(i, j) = y(j) - t(i)
//
// The kernel that fills a table is the start of the original, run at position 0 of the other axes. It keeps
// the checks, which guard its loads. If one fails then so does the original, but perhaps at a lower element
// too, so the runtime runs the original to find the first failure.
#pragma once
#include <cstddef>
#include <optional>
#include <vector>

#include "ir/kernel.h"

namespace weft::passes {

struct Table {
  DType type;
  /// Which kernel fills it. It has one value for each element of that kernel.
  std::size_t filler;
};

/// All the kernels have the original's params, and its buffers followed by the tables.
struct Tabulated {
  ir::Kernel kernel;
  std::vector<ir::Kernel> fillers;
  std::vector<Table> tables;
};

/// A quick test of whether `tabulate_axes` could find anything.
[[nodiscard]] bool suits_tables(const ir::Kernel& kernel);

/// Takes a specialised kernel that suits tables. Gives nothing if no table would repay its launch.
[[nodiscard]] std::optional<Tabulated> tabulate_axes(const ir::Kernel& kernel, std::size_t most_buffers);

}  // namespace weft::passes
