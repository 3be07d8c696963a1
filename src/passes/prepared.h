// A kernel after the passes, with what the runtime must do before each launch.
#pragma once
#include <cstdint>
#include <vector>

#include "ir/kernel.h"

namespace weft::passes {

/// A transposed copy of a buffer, which the runtime makes before each launch so that neighbouring lanes
/// read neighbouring values: copy[i % stride * pitch + i / stride] = source[i].
struct Repack {
  std::uint32_t source = 0;
  /// The appended buffer that receives the copy.
  std::uint32_t copy = 0;
  /// A positive value that the host can compute, as it does the domain's extents.
  ir::Value stride = ir::no_value;
  /// The appended param that receives the pitch, which the runtime chooses.
  std::uint32_t pitch = 0;
  /// The kernel reads only so many of the source's values, from the first on.
  std::int64_t reach = ir::max_elements;
};

struct Prepared {
  ir::Kernel kernel;
  std::vector<Repack> repacks;
};

}  // namespace weft::passes
