// The passes, each of which has a file of its own name. All keep a kernel's results bit for bit, with its
// first failure, and carry each instruction's site and fast flag along.
#pragma once
#include "ir/kernel.h"

namespace weft::passes {

/// Drops what no store, check or possibly endless loop depends on: values, vars, locals and whole regions.
[[nodiscard]] ir::Kernel remove_dead_code(const ir::Kernel& kernel);

/// Turns each snapshot into a local and a loop that fills it.
[[nodiscard]] ir::Kernel lower_snapshots(const ir::Kernel& kernel);

/// Turns each reduce into loops that visit its terms in order, and fold them as ir/sum_order.h says.
[[nodiscard]] ir::Kernel lower_reduces(const ir::Kernel& kernel);

}  // namespace weft::passes
