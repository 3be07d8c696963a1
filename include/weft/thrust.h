// Thrust's iterators over a borrowed array.
#pragma once
#include <thrust/device_ptr.h>

#include "weft/interop.h"

namespace weft {

// These are static because the files of one program may choose different systems.

/// Throws unless Thrust's device system can reach the array: CUDA a `cuda` array, and OpenMP, TBB or plain
/// C++ one in the host's memory.
template <class T>
[[nodiscard]] static thrust::device_ptr<T> thrust_begin(const Borrow<T>& borrowed) {
#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
  detail::require_kind(borrowed.device(), "cuda", "thrust_begin");
  return thrust::device_ptr<T>(borrowed.data());
#else
  return thrust::device_ptr<T>(borrowed.span().data());
#endif
}

template <class T>
[[nodiscard]] static thrust::device_ptr<T> thrust_end(const Borrow<T>& borrowed) {
  return thrust_begin(borrowed) + static_cast<std::ptrdiff_t>(borrowed.size());
}

}  // namespace weft
