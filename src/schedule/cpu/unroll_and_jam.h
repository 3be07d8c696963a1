#pragma once
#include <optional>

#include "ir/kernel.h"

namespace weft::cpu {

struct Jam {
  unsigned rows = 1;
  std::size_t axis = 1;
  /// Skews the loops over a window's columns, so that the window need not be small enough to unroll. There
  /// must be such a loop.
  bool skews = false;
  /// In straight-line code the rows take turns at every instruction, and not only at the end.
  bool in_lockstep = false;
};

/// Makes each element do the work of `rows` neighbours along an axis, which shrinks by that factor.
///
///   for j: for k: s += f(a(j + k))   =>   for j in steps of 2: for k: s0 += f(a(j + k)), s1 += f(a(j + k +
///   1))
///
/// The rows share each loop and branch that does not depend on the row, and have their own copies of the
/// others. Windows around neighbouring elements overlap, and what they have in common is then computed once.
///
///
/// The last rows may be computed twice, so this gives nothing for a kernel that reads what it writes. The
/// result needs at least `rows` rows, and where it fails, only the kernel as it was can say which element
/// failed first.
[[nodiscard]] std::optional<ir::Kernel> unroll_and_jam(const ir::Kernel& kernel, const Jam& jam);

}  // namespace weft::cpu
