// Running a kernel that has more buffers than its device can pass. OpenCL 1.2 cannot keep pointers in
// memory, and a traced function cannot be cut in two, so buffers of one type are copied into one.
#pragma once
#include "runtime/launch.h"

namespace weft::runtime {

struct Packing {
  /// One of the original buffers, as a part of a pack.
  struct Part {
    BufferPtr original;
    BufferPtr pack;
    ir::BufferParam declared;
    /// In values.
    std::int64_t offset = 0;
  };
  ir::Kernel kernel;
  Inputs inputs;
  std::vector<Part> parts;
};

/// Leaves at most `most` buffers, by packing the smallest. The packs are allocated, but not filled.
[[nodiscard]] Packing plan_packing(const ir::Kernel& kernel, const Inputs& inputs, std::size_t most);

/// The kernel that copies a part into its pack, with its inputs.
[[nodiscard]] std::pair<ir::Kernel, Inputs> plan_filling(const Packing::Part& part);

}  // namespace weft::runtime
