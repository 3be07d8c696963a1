#include "backends/cuda/driver.h"

#include "backends/cuda/installation.h"

namespace weft::cuda {
namespace {

Driver open_driver() {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) fail(Code::device_unavailable, "no NVIDIA driver is installed ({})", dlerror());

  // Before the other functions, which an old driver may lack.
  int version = 0;
  CUresult result = find_function<decltype(cuDriverGetVersion)>(library, "cuDriverGetVersion")(&version);
  if (result == CUDA_SUCCESS && version / 1000 < oldest_major) {
    fail(Code::device_unavailable,
         "the NVIDIA driver is too old: it supports CUDA {}, and Weft needs {}.0, which came with driver 525",
         version_text(version), oldest_major);
  }
  const Driver api{library};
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

int driver_version() {
  int version = 0;
  check(driver().version(&version), "querying the driver");
  return version;
}

CUdevice device_at(int ordinal) {
  CUdevice device = 0;
  check(driver().get_device(&device, ordinal), "querying a device");
  return device;
}

int attribute(CUdevice device, CUdevice_attribute which) {
  int value = 0;
  check(driver().device_attribute(&value, which, device), "querying a device");
  return value;
}

int architecture_of(CUdevice device) {
  return 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

}  // namespace weft::cuda
