#include "runtime/nvidia_probe.h"

#include <dlfcn.h>

namespace weft::runtime {

bool has_nvidia_gpu() {
  // CUDA_ERROR_STUB_LIBRARY and CUDA_ERROR_NO_DEVICE, of a header that the library builds without.
  constexpr int stub_library = 34;
  constexpr int no_device = 100;
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  void* const init = driver != nullptr ? dlsym(driver, "cuInit") : nullptr;
  if (init == nullptr) return false;
  const int result = reinterpret_cast<int (*)(unsigned)>(init)(0);
  return result != stub_library && result != no_device;
}

}  // namespace weft::runtime
