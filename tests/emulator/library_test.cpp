// What the stand-ins for NVIDIA's libraries refuse. linalg-test checks what they compute.
#include <cublas_v2.h>
#include <cufftXt.h>
#include <cusolverDn.h>

#include <complex>

#include "emulator/fixture.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

double* doubles_at(CUdeviceptr address) { return std::bit_cast<double*>(address); }

TEST_F(Emulated, CublasChecksItsOperandsAndItsContext) {
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  cublasSetStream(handle, stream);
  std::vector<double> on_host{2, 0, 0, 4};
  const CUdeviceptr a = upload(on_host);
  const CUdeviceptr b = upload(std::vector<double>{6, 8});
  const auto solve = [&](const double* matrix, int leading) {
    const double one = 1;
    return cublasDtrsm_64(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT,
                          2, 1, &one, matrix, leading, doubles_at(b), 2);
  };
  EXPECT_EQ(solve(doubles_at(a), 2), CUBLAS_STATUS_SUCCESS);
  EXPECT_THAT(download<double>(b, 2), ElementsAre(3, 2));
  EXPECT_VIOLATION(solve(doubles_at(a), 1), CUBLAS_STATUS_INVALID_VALUE, "leading dimension");
  EXPECT_VIOLATION(solve(doubles_at(a), 3), CUBLAS_STATUS_INVALID_VALUE, "beyond the allocation");
  EXPECT_VIOLATION(solve(on_host.data(), 2), CUBLAS_STATUS_INVALID_VALUE, "not device memory");
  change_gpu();
  EXPECT_VIOLATION(cublasSetStream(handle, stream), CUBLAS_STATUS_INVALID_VALUE, "another context");
}

TEST_F(Emulated, CusolverChecksItsWorkspaces) {
  cusolverDnHandle_t handle = nullptr;
  cusolverDnCreate(&handle);
  const CUdeviceptr a = upload(std::vector<double>{9});
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  cusolverDnXpotrf_bufferSize(handle, nullptr, CUBLAS_FILL_MODE_UPPER, 1, CUDA_R_64F, doubles_at(a), 1,
                              CUDA_R_64F, &device_bytes, &host_bytes);
  std::vector<char> on_host(host_bytes);
  const CUdeviceptr work = upload(std::vector<char>(device_bytes));
  auto* const info = std::bit_cast<int*>(upload(std::vector{0}));
  const auto factor = [&](std::size_t bytes, int* status) {
    return cusolverDnXpotrf(handle, nullptr, CUBLAS_FILL_MODE_UPPER, 1, CUDA_R_64F, doubles_at(a), 1,
                            CUDA_R_64F, doubles_at(work), bytes, on_host.data(), host_bytes, status);
  };
  EXPECT_EQ(factor(device_bytes, info), CUSOLVER_STATUS_SUCCESS);
  EXPECT_THAT(download<double>(a, 1), ElementsAre(3));
  EXPECT_VIOLATION(factor(device_bytes - 1, info), CUSOLVER_STATUS_INVALID_VALUE, "workspace is too small");
  int status = 0;
  EXPECT_VIOLATION(factor(device_bytes, &status), CUSOLVER_STATUS_INVALID_VALUE, "not device memory");
}

TEST_F(Emulated, CufftTakesOnlyAHermitianSpectrumAndSpoilsIt) {
  using Spectrum = std::vector<std::complex<double>>;
  cufftHandle plan = 0;
  long long length = 4;
  std::size_t work_bytes = 0;
  cufftCreate(&plan);
  cufftMakePlanMany64(plan, 1, &length, nullptr, 1, 1, nullptr, 1, 1, CUFFT_Z2D, 1, &work_bytes);
  const Spectrum spectrum{1, {0, 1}, 2};
  const CUdeviceptr in = upload(spectrum);
  const CUdeviceptr out = upload(std::vector<double>(5));
  EXPECT_EQ(cufftXtExec(plan, doubles_at(in), doubles_at(out), CUFFT_INVERSE), CUFFT_SUCCESS);
  EXPECT_THAT(download<double>(out, 4), ElementsAre(3, -3, 3, 1));
  EXPECT_NE(download<std::complex<double>>(in, 3), spectrum);
  EXPECT_VIOLATION(cufftXtExec(plan, doubles_at(in), doubles_at(out) + 1, CUFFT_INVERSE), CUFFT_INVALID_VALUE,
                   "alignment");

  cufftXtExec(plan, doubles_at(upload(Spectrum{1, {0, 1}, {2, 1}})), doubles_at(out), CUFFT_INVERSE);
  EXPECT_VIOLATION(cuCtxSynchronize(), CUDA_ERROR_INVALID_VALUE, "not Hermitian");
}

}  // namespace
}  // namespace weft::test
