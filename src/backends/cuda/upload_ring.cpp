#include "backends/cuda/upload_ring.h"

#include <cstring>

#include "backends/cuda/driver.h"

namespace weft::cuda {

bool UploadRing::takes(std::size_t bytes) {
  if (bytes > most_bytes) return false;
  const std::scoped_lock lock(mutex_);
  for (CUevent& event : drained_) {
    if (event == nullptr && driver().create_event(&event, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS)
      return false;
  }
  return memory_ != nullptr || driver().allocate_pinned(&memory_, 2 * half_bytes, 0) == CUDA_SUCCESS;
}

CUresult UploadRing::upload(CUdeviceptr to, const void* from, std::size_t bytes, CUstream stream) {
  const std::scoped_lock lock(mutex_);
  if (used_ + bytes > half_bytes) {
    if (const CUresult result = driver().record_event(drained_.at(half_), stream)) return result;
    // An event that was never recorded counts as done.
    if (const CUresult result = driver().wait_for_event(drained_.at(1 - half_))) return result;
    half_ = 1 - half_;
    used_ = 0;
  }
  std::byte* const staged = static_cast<std::byte*>(memory_) + half_ * half_bytes + used_;
  used_ += (bytes + 63) / 64 * 64;
  std::memcpy(staged, from, bytes);
  return driver().upload(to, staged, bytes, stream);
}

}  // namespace weft::cuda
