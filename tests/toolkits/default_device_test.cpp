// The choice of the default device, with the OpenCL device made to look like a GPU.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstring>

#include "hazards/fresh_process.h"
#include "support/arrays.h"

namespace {
bool hides_doubles = false;
}

// The plug-in finds this one before the loader's.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info which, std::size_t room, void* value,
                       std::size_t* size) {
  void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
  const auto real = reinterpret_cast<decltype(&clGetDeviceInfo)>(dlsym(loader, "clGetDeviceInfo"));
  const cl_int status = real(device, which, room, value, size);
  if (status != CL_SUCCESS || value == nullptr) return status;
  if (which == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  if (which == CL_DEVICE_EXTENSIONS && hides_doubles) {
    if (char* const extension = std::strstr(static_cast<char*>(value), "cl_khr_fp64")) *extension = '_';
  }
  return status;
}

namespace weft::test {
namespace {

void leave_the_choice_to_weft() {
  unsetenv("WEFT_DEVICE");
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
}

TEST(DefaultDevice, IsAnOpenclGpuWithDoubles) {
  in_fresh_process([] {
    leave_the_choice_to_weft();
    EXPECT_EQ(Device::current().id(), "opencl:0");
  });
}

TEST(DefaultDevice, PassesOverAGpuWithoutDoublesWhichCanStillBeNamed) {
  in_fresh_process([] {
    leave_the_choice_to_weft();
    hides_doubles = true;
    EXPECT_EQ(Device::current().id(), "cpu");
    EXPECT_THAT(values(vector_of({0.25}) * 2), testing::ElementsAre(0.5));

    const DeviceScope scope{Device("opencl")};
    EXPECT_THAT((vector_of({0.25F, 1.0F}) * 2).to_vector<float>(), testing::ElementsAre(0.5, 2));
    EXPECT_REFUSED(eval(vector_of({0.25, 1.0}) * 2), unsupported, "double");
  });
}

}  // namespace
}  // namespace weft::test
