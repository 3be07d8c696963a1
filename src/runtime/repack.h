#pragma once
#include "runtime/launch.h"

namespace weft::runtime {

/// The launch that makes a passes::Repack's copy.
struct Transposition {
  ir::Kernel kernel;
  Inputs inputs;
  BufferPtr copy;
  std::int64_t pitch = 0;
};

[[nodiscard]] Transposition plan_repack(const BufferPtr& source, DType type, std::int64_t stride,
                                        std::int64_t reach);

}  // namespace weft::runtime
