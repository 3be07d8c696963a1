// The host's side of sharing memory with CUDA code, on the stand-in driver. It has an sm_90 and an sm_80.
#include <cuComplex.h>
#include <weft/cuda.h>
#include <weft/dlpack.h>

#include <thread>

#include "gpu/mock_driver.h"
#include "support/arrays.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

class CudaInterop : public testing::Test {
  void TearDown() override {
    EXPECT_THAT(mock_driver().violations, testing::IsEmpty());
    EXPECT_EQ(mock_context_depth(), 0);
  }
};

TEST_F(CudaInterop, TheLentStreamAndContextServeTheUsersCalls) {
  Array z = vector_of<std::complex<float>>({{1, 2}, {3, 4}}).to(Device("cuda:1"));
  const cuComplex value{5, 6};
  {
    const Borrow<cuComplex> out(z);
    EXPECT_EQ(mock_current_architecture(), 80);
    EXPECT_EQ(
        cuMemcpyHtoDAsync(std::bit_cast<CUdeviceptr>(out.data() + 1), &value, sizeof value, cuda_stream(out)),
        CUDA_SUCCESS);
    EXPECT_REFUSED(out.span(), device_mismatch, "cuda:1");
  }
  EXPECT_EQ(z.to_vector<std::complex<float>>()[1], std::complex<float>(5, 6));
  EXPECT_REFUSED(Borrow<cuDoubleComplex>(z), type_mismatch, "holds c64");
}

TEST_F(CudaInterop, TheNewestLivingBorrowsDeviceIsCurrent) {
  const Array a = counting({2});
  const Array b = a.to(Device("cuda:1"));
  std::optional<Borrow<const double>> first(a);
  std::optional<Borrow<const double>> second(b);
  first.reset();
  EXPECT_EQ(mock_current_architecture(), 80);
  std::thread([&] { second.reset(); }).join();
  first.emplace(a);
  EXPECT_EQ(mock_current_architecture(), 90);
  EXPECT_EQ(mock_context_depth(), 1);
}

TEST_F(CudaInterop, AdoptedMemoryIsCheckedAndFreedAfterQueuedWork) {
  const Borrow<const double> current(counting({1}));
  CUdeviceptr address = 0;
  ASSERT_EQ(cuMemAlloc(&address, 2 * sizeof(double)), CUDA_SUCCESS);
  const std::array<double, 2> data{1, 2};
  cuMemcpyHtoDAsync(address, data.data(), sizeof data, cuda_stream(current));
  const auto* const pointer = std::bit_cast<const double*>(address);
  const auto release = [](const double* memory) { cuMemFree(std::bit_cast<CUdeviceptr>(memory)); };

  EXPECT_REFUSED(adopt(data.data(), {2}, release), invalid_argument, "CUDA did not allocate it");
  EXPECT_REFUSED(adopt(pointer, {3}, release), invalid_argument, "16 bytes, and the shape needs 24");
  EXPECT_REFUSED(adopt(pointer, {2}, release, Device("cuda:1")), invalid_argument, "on CUDA's device 0");

  Array a = adopt(pointer, {2}, release);
  static_cast<void>(Borrow<double>(a));  // Queues a copy, and drops the original.
  EXPECT_FALSE(mock_driver().allocations.contains(address));
  EXPECT_THAT(values(a), ElementsAre(1, 2));
}

TEST_F(CudaInterop, ATensorNamesItsGpuAndWaitsForOtherStreams) {
  DLManagedTensor* const tensor = to_dlpack(counting({2}).to(Device("cuda:1")));
  EXPECT_EQ(tensor->dl_tensor.device.device_type, kDLCUDA);
  EXPECT_EQ(tensor->dl_tensor.device.device_id, 1);
  const int waits = mock_driver().calls["cuCtxSynchronize"];
  EXPECT_EQ(from_dlpack(tensor).device().id(), "cuda:1");
  EXPECT_EQ(mock_driver().calls["cuCtxSynchronize"], waits + 2);
}

}  // namespace
}  // namespace weft::test
