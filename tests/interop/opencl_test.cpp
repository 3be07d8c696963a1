// The user's own OpenCL code on Weft's arrays.
#include <weft/opencl.h>

#include "support/arrays.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

template <class Handle>
auto owned(Handle handle, cl_int (*release)(Handle)) {
  return std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>(handle, release);
}

auto buffer_in(cl_context context, cl_mem_flags flags = CL_MEM_READ_WRITE) {
  std::array<float, 3> data{1, 2, 3};
  return owned(clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, sizeof data, data.data(), nullptr),
               clReleaseMemObject);
}

TEST(Opencl, AUsersKernelRunsInOrderBetweenWeftsOwn) {
  const Device device = Device::current();
  const char* source = "kernel void turn(global float2* z) { size_t k = get_global_id(0); z[k] = z[k].yx; }";
  const auto program = owned(clCreateProgramWithSource(opencl_context(device), 1, &source, nullptr, nullptr),
                             clReleaseProgram);
  ASSERT_EQ(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
  const auto kernel = owned(clCreateKernel(program.get(), "turn", nullptr), clReleaseKernel);

  Array z = vector_of<std::complex<float>>({{1, 2}, {3, 4}}) * 2;
  Array between;
  {
    const Borrow<std::complex<float>> out(z);
    EXPECT_REFUSED(out.data(), unsupported, "use opencl_buffer");
    between = z;
    cl_mem buffer = opencl_buffer(out);
    const std::size_t count = out.size();
    ASSERT_EQ(clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<void*>(&buffer)), CL_SUCCESS);
    ASSERT_EQ(clEnqueueNDRangeKernel(opencl_queue(device), kernel.get(), 1, nullptr, &count, nullptr, 0,
                                     nullptr, nullptr),
              CL_SUCCESS);
  }
  EXPECT_THAT(values(real(z)), ElementsAre(4, 8));
  EXPECT_THAT(values(real(between)), ElementsAre(2, 6));
}

TEST(Opencl, AnAdoptedBufferIsSharedAndReleased) {
  const auto buffer = buffer_in(opencl_context(Device::current()));
  const auto references = [&] {
    cl_uint count = 0;
    clGetMemObjectInfo(buffer.get(), CL_MEM_REFERENCE_COUNT, sizeof count, &count, nullptr);
    return count;
  };
  {
    const Array a = adopt(buffer.get(), f32, {3});
    EXPECT_EQ(references(), 2);
    EXPECT_EQ(opencl_buffer(Borrow<const float>(a)), buffer.get());
    EXPECT_THAT(values(a), ElementsAre(1, 2, 3));
  }
  // The driver drops the references of finished commands on its own thread.
  for (int tries = 0; tries < 100'000 && references() > 1; ++tries) usleep(1000);
  EXPECT_EQ(references(), 1);
}

TEST(Opencl, RefusesBuffersThatItCannotUse) {
  cl_context context = opencl_context(Device::current());
  EXPECT_REFUSED(adopt(buffer_in(context).get(), f32, {4}), invalid_argument,
                 "12 bytes, and the shape needs 16");
  EXPECT_REFUSED(adopt(buffer_in(context, CL_MEM_READ_ONLY).get(), f32, {3}), invalid_argument, "flags");
  EXPECT_REFUSED(adopt(cl_mem{}, f32, {3}), invalid_argument, "not an OpenCL buffer");

  cl_device_id id = nullptr;
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), static_cast<void*>(&id), nullptr);
  const auto other = owned(clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr), clReleaseContext);
  EXPECT_REFUSED(adopt(buffer_in(other.get()).get(), f32, {3}), invalid_argument, "another context");

  const Array on_host = counting({2}).to(Device("reference"));
  EXPECT_REFUSED(opencl_buffer(Borrow<const double>(on_host)), device_mismatch, "reference, not opencl");
}

}  // namespace
}  // namespace weft::test
