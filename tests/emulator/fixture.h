// For tests of the emulator itself, which call the driver as any CUDA program would.
#pragma once
#include <gmock/gmock.h>

#include <bit>
#include <cstdlib>
#include <utility>

#include "backends/cuda/compiler.h"
#include "gpu/mock_driver.h"

namespace weft::test {

/// A fault ends all work in a context, so each test gets a GPU of its own. It must account for every
/// violation.
class Emulated : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(mock_runs_kernels()) << "run this under ./dev emulate-cuda";
    std::string gpus;
    for (int k = 0; k < 100; ++k) gpus += "90 ";
    setenv("MOCK_CUDA_GPUS", gpus.c_str(), 1);
    unsetenv("MOCK_CUDA_LOG");
    ASSERT_EQ(cuInit(0), CUDA_SUCCESS);
    change_gpu();
  }

  void TearDown() override {
    cuCtxPopCurrent(nullptr);
    EXPECT_EQ(violations(), "");
  }

  void change_gpu() {
    static CUdevice next = 0;
    if (mock_context_depth() > 0) cuCtxPopCurrent(nullptr);
    CUcontext context = nullptr;
    gpu = next++;
    cuDevicePrimaryCtxRetain(&context, gpu);
    cuCtxPushCurrent(context);
    cuStreamCreate(&stream, CU_STREAM_DEFAULT);
  }

  /// Those since the last call.
  static std::string violations() {
    std::string all;
    for (const std::string& violation : std::exchange(mock_driver().violations, {})) all += violation + "\n";
    return all;
  }

  template <class T>
  CUdeviceptr upload(const std::vector<T>& values) {
    CUdeviceptr address = 0;
    cuMemAlloc(&address, values.size() * sizeof(T));
    cuMemcpyHtoDAsync(address, values.data(), values.size() * sizeof(T), stream);
    cuStreamSynchronize(stream);
    return address;
  }

  template <class T>
  std::vector<T> download(CUdeviceptr address, std::size_t count) {
    std::vector<T> values(count);
    cuMemcpyDtoHAsync(values.data(), address, count * sizeof(T), stream);
    cuStreamSynchronize(stream);
    return values;
  }

  /// A kernel with this body, of `unsigned* x` and `long long n`. `t` is the thread's number in its block.
  static CUfunction kernel(const std::string& body, const std::string& attributes = "") {
    const std::string source = "extern \"C\" __global__ void " + attributes +
                               " f(unsigned* x, long long n) { const unsigned t = threadIdx.x;\n" + body +
                               "}";
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    cuModuleLoadData(&module, cuda::compile(source, cuda::compiler_options(90)).cubin.data());
    cuModuleGetFunction(&function, module, "f");
    return function;
  }

  CUresult launch(CUfunction function, CUdeviceptr x, long long n, unsigned threads = 1,
                  unsigned blocks = 1) {
    std::array<void*, 2> parameters{&x, &n};
    return cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, 0, stream, parameters.data(), nullptr);
  }

  /// Launches, and waits.
  CUresult run(CUfunction function, CUdeviceptr x, long long n, unsigned threads = 1, unsigned blocks = 1) {
    const CUresult result = launch(function, x, n, threads, blocks);
    return result != CUDA_SUCCESS ? result : cuStreamSynchronize(stream);
  }

  CUdevice gpu = 0;
  CUstream stream = nullptr;
};

}  // namespace weft::test

#define EXPECT_VIOLATION(call, result, text) \
  EXPECT_EQ(call, result);                   \
  EXPECT_THAT(violations(), testing::HasSubstr(text))
