// Where a back end keeps each local.
#pragma once
#include <cstdint>
#include <vector>

#include "ir/kernel.h"

namespace weft::analysis {

struct LocalSize {
  ir::Value local = ir::no_value;
  DType type = boolean;
  /// It lives in scratch memory, with room for Arguments::capacity values. A reserve of more than that
  /// ends the launch as outgrown.
  bool in_scratch = false;
  /// Otherwise: no reserve asks for more than this, which is at least 1, so reserves do nothing.
  std::int64_t size = 0;
};

/// Every local of a kernel without snapshots, in order. One that may exceed `largest_fixed` values is in
/// scratch.
[[nodiscard]] std::vector<LocalSize> find_local_sizes(const ir::Kernel& kernel,
                                                      std::int64_t largest_fixed = 1024);

}  // namespace weft::analysis
