// Scattered accumulation without atomic operations, where each thread can have buffers of its own.
#pragma once
#include <vector>

#include "runtime/backend.h"

namespace weft::cpu {

/// A buffer that a kernel only updates, and always in one way.
struct Accumulator {
  std::size_t buffer = 0;
  DType type = f64;
  ir::Op combine = ir::Op::add;
};

/// Empty unless every atomic of the kernel updates one.
[[nodiscard]] std::vector<Accumulator> find_accumulators(const ir::Kernel& kernel);

/// One thread's buffers for a launch, with an empty copy in place of each accumulator.
class PrivateBuffers {
 public:
  PrivateBuffers(std::span<const Accumulator> accumulators, const runtime::Arguments& arguments);

  [[nodiscard]] const runtime::Memory* buffers() const { return buffers_.data(); }
  /// Adds the copies into the launch's own buffers. Only one thread at a time may.
  void merge() const;

 private:
  std::span<const Accumulator> accumulators_;
  const runtime::Arguments& arguments_;
  std::vector<runtime::Memory> buffers_;
  std::vector<std::vector<std::byte>> copies_;
};

}  // namespace weft::cpu
