// For CUDA code that borrows arrays.
#pragma once
#include <cuda_runtime_api.h>

#include "weft/interop.h"

namespace weft {

/// The stream to launch on. Throws unless the array is on a CUDA device, so that no kernel is given another
/// device's pointer.
template <class T>
[[nodiscard]] cudaStream_t cuda_stream(const Borrow<T>& borrowed) {
  detail::require_kind(borrowed.device(), "cuda", "cuda_stream");
  return static_cast<cudaStream_t>(borrowed.stream());
}

}  // namespace weft
