// Queues small uploads without waiting for the stream. From pageable memory the driver may wait, so they go
// through page-locked memory, whose two halves take turns.
#pragma once
#include <cuda.h>

#include <array>
#include <cstddef>
#include <mutex>

namespace weft::cuda {

class UploadRing {
 public:
  /// For both, the stream's context is current. It takes nothing if the system will not lock its memory.
  [[nodiscard]] bool takes(std::size_t bytes);
  /// It has finished with `from` when it returns.
  [[nodiscard]] CUresult upload(CUdeviceptr to, const void* from, std::size_t bytes, CUstream stream);

 private:
  static constexpr std::size_t most_bytes = std::size_t{1} << 20;
  static constexpr std::size_t half_bytes = 4 * most_bytes;

  std::mutex mutex_;
  void* memory_ = nullptr;
  /// Each follows the last upload from its half.
  std::array<CUevent, 2> drained_{};
  std::size_t half_ = 0;
  std::size_t used_ = 0;
};

}  // namespace weft::cuda
