#include "backends/cuda/driver.h"

namespace weft::cuda {
namespace {

Driver open_driver() {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) fail(Code::device_unavailable, "no NVIDIA driver is installed ({})", dlerror());
  const Driver api{library};

  int version = 0;
  CUresult result = api.version(&version);
  // A cubin loads on any driver of its toolkit's major version, or a later one.
  if (result == CUDA_SUCCESS && version / 1000 < CUDA_VERSION / 1000) {
    fail(Code::device_unavailable,
         "the NVIDIA driver is too old: it supports CUDA {}.{}, and Weft needs {}.0", version / 1000,
         version % 1000 / 10, CUDA_VERSION / 1000);
  }
  if (result == CUDA_SUCCESS) result = api.init(0);
  if (result != CUDA_SUCCESS) {
    fail(Code::device_unavailable, "the NVIDIA driver did not start: {}", api.describe(result));
  }
  return api;
}

}  // namespace

std::string Driver::describe(CUresult result) const {
  const char* name = nullptr;
  const char* text = nullptr;
  if (error_name(result, &name) != CUDA_SUCCESS || error_string(result, &text) != CUDA_SUCCESS) {
    return fmt::format("error {}", static_cast<int>(result));
  }
  return fmt::format("{} ({})", text, name);
}

const Driver& driver() {
  static const Driver api = open_driver();
  return api;
}

void check(CUresult result, std::string_view doing) {
  if (result == CUDA_SUCCESS) return;
  fail(result == CUDA_ERROR_OUT_OF_MEMORY ? Code::out_of_memory : Code::device_failure,
       "CUDA failed while {}: {}", doing, driver().describe(result));
}

}  // namespace weft::cuda
