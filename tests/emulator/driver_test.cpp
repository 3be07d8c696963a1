// Each planted fault is shown beside its correct form, which must work.
#include <numeric>
#include <thread>

#include "emulator/fixture.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using Words = std::vector<unsigned>;

Words counting_to(std::size_t count) {
  Words values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST_F(Emulated, AMissingBarrierGivesAWrongResultInEitherDirection) {
  for (const std::string neighbour : {"t < 63 ? t + 1 : t", "t > 0 ? t - 1 : t"}) {
    CUfunction compare = kernel(
        "__shared__ unsigned s[64]; s[t] = t; if (n) __syncthreads();"
        "const unsigned other = " +
        neighbour +
        ";"
        "if (s[other] != other) atomicAdd(x, 1);");
    for (const bool barrier : {true, false}) {
      const CUdeviceptr wrong = upload(Words{0});
      ASSERT_EQ(run(compare, wrong, barrier, 64, 2), CUDA_SUCCESS);
      EXPECT_EQ(download<unsigned>(wrong, 1)[0] == 0, barrier) << neighbour;
    }
  }
}

TEST_F(Emulated, ABarrierThatSomeThreadsMissIsAFault) {
  for (const char* body :
       {"if (t >= n) return; __syncthreads();", "if (t < n) __syncthreads();\nelse __syncthreads();"}) {
    change_gpu();
    CUfunction meet = kernel(body);
    EXPECT_EQ(run(meet, 0, 64, 64), CUDA_SUCCESS);
    EXPECT_VIOLATION(run(meet, 0, 40, 64), CUDA_ERROR_LAUNCH_FAILED,
                     "a barrier is missed at line 2, in thread 40");
  }
}

TEST_F(Emulated, AMisalignedVectorLoadIsAFaultThatEndsTheContext) {
  CUfunction load = kernel("const uint4 v = *(const uint4*)(x + n); x[0] = v.w;");
  const CUdeviceptr x = upload(counting_to(16));
  EXPECT_EQ(run(load, x, 4), CUDA_SUCCESS);
  EXPECT_THAT(download<unsigned>(x, 1), ElementsAre(7));
  EXPECT_VIOLATION(run(load, x, 2), CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned at line 2");
  EXPECT_EQ(run(load, x, 4), CUDA_ERROR_MISALIGNED_ADDRESS);
}

TEST_F(Emulated, AnOverrunIsAFault) {
  struct Case {
    const char* body;
    std::size_t words;
    long long inside;
    long long outside;
  };
  for (const Case& each :
       {Case{"x[0] = x[n];", 64, 63, 64}, Case{"x[n] = 1;", 64, 63, 64}, Case{"x[n] = 1;", 3, 2, 3},
        Case{"x[n] = 1;", 64, 0, -1}, Case{"__shared__ unsigned s[8]; s[n] = 1; x[0] = s[0];", 1, 7, 8},
        Case{"unsigned v[8] = {}; v[n] = 1; x[0] = v[0];", 1, 7, 8}}) {
    SCOPED_TRACE(each.body);
    change_gpu();
    CUfunction access = kernel(each.body);
    const CUdeviceptr x = upload(Words(each.words));
    EXPECT_EQ(run(access, x, each.inside), CUDA_SUCCESS);
    EXPECT_VIOLATION(run(access, x, each.outside), CUDA_ERROR_ILLEGAL_ADDRESS, "out of bounds");
  }
}

TEST_F(Emulated, AKernelCannotUsePageableFreedOrAnotherGpusMemory) {
  Words pageable(1);
  const CUdeviceptr foreign = upload(pageable);
  const CUdeviceptr freed = upload(pageable);
  cuMemFree(freed);
  for (const CUdeviceptr x : {std::bit_cast<CUdeviceptr>(pageable.data()), foreign, freed}) {
    change_gpu();
    EXPECT_VIOLATION(run(kernel("x[n] = 1;"), x, 0), CUDA_ERROR_ILLEGAL_ADDRESS, "out of bounds");
  }
}

TEST_F(Emulated, AHostReadOfDeviceMemoryCrashes) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const CUdeviceptr x = upload(Words{1});
  ASSERT_EQ(run(kernel("x[n] = 1;"), x, 0), CUDA_SUCCESS);
  EXPECT_EXIT(std::exit(*std::bit_cast<volatile int*>(x)), testing::KilledBySignal(SIGSEGV), "");
}

TEST_F(Emulated, AMissingWaitReadsTheOldValue) {
  const CUdeviceptr x = upload(Words{0});
  unsigned value = 5;
  launch(kernel("x[n] = 1;"), x, 0);
  cuMemcpyDtoHAsync(&value, x, sizeof value, stream);
  EXPECT_EQ(value, 5);
  EXPECT_VIOLATION(cuMemFree(x), CUDA_ERROR_INVALID_VALUE, "queued work still uses the memory");
  cuStreamSynchronize(stream);
  EXPECT_EQ(value, 1);
  EXPECT_EQ(cuMemFree(x), CUDA_SUCCESS);
}

TEST_F(Emulated, AMissingContextIsRefused) {
  CUfunction store = kernel("x[n] = 1;");
  const CUdeviceptr x = upload(Words{0});
  std::jthread([&] {
    EXPECT_VIOLATION(run(store, x, 0), CUDA_ERROR_INVALID_CONTEXT, "no context is current");
  }).join();
  EXPECT_EQ(run(store, x, 0), CUDA_SUCCESS);
  change_gpu();
  EXPECT_VIOLATION(run(store, x, 0), CUDA_ERROR_INVALID_HANDLE, "not a module of this context");
}

TEST_F(Emulated, ALaunchMustKeepToItsLimits) {
  const CUdeviceptr x = upload(Words{0});
  CUfunction count = kernel("atomicAdd(x, 1);", "__launch_bounds__(512)");
  EXPECT_EQ(run(count, x, 0, 512, 3), CUDA_SUCCESS);
  EXPECT_THAT(download<unsigned>(x, 1), ElementsAre(1536));
  EXPECT_VIOLATION(run(count, x, 0, 513), CUDA_ERROR_INVALID_VALUE, "the block is out of range");
  EXPECT_VIOLATION(run(count, x, 0, 1, 0), CUDA_ERROR_INVALID_VALUE, "the grid is out of range");
  EXPECT_VIOLATION(run(count, x, 0, 1, 1U << 31), CUDA_ERROR_INVALID_VALUE, "the grid is out of range");
}

TEST_F(Emulated, NewMemoryHoldsJunkUntilItIsFilled) {
  CUdeviceptr x = 0;
  cuMemAlloc(&x, 12);
  cuMemsetD8Async(x, 1, 4, stream);
  cuMemsetD32Async(x + 4, 2, 1, stream);
  EXPECT_THAT(download<unsigned>(x, 3), ElementsAre(0x01010101, 2, testing::Gt(1U << 30)));
  EXPECT_VIOLATION(cuMemsetD32Async(x + 4, 2, 3, stream), CUDA_ERROR_INVALID_VALUE, "beyond the allocation");
}

TEST_F(Emulated, PageLockedMemoryIsReadAndWrittenOnlyAsTheStreamRuns) {
  void* memory = nullptr;
  CUdeviceptr mapped = 0;
  cuMemHostAlloc(&memory, sizeof(unsigned), CU_MEMHOSTALLOC_DEVICEMAP);
  cuMemHostGetDevicePointer(&mapped, memory, 0);
  unsigned& word = *static_cast<unsigned*>(memory);
  const CUdeviceptr x = upload(Words{0});
  CUevent copied = nullptr;
  cuEventCreate(&copied, CU_EVENT_DISABLE_TIMING);
  const MockCounts before = mock_driver().counts;

  word = 1;
  cuMemcpyHtoDAsync(x, memory, sizeof word, stream);
  cuEventRecord(copied, stream);
  launch(kernel("x[n] += 10; __threadfence();"), mapped, 0);
  word = 2;
  EXPECT_EQ(cuEventQuery(copied), CUDA_ERROR_NOT_READY);
  cuEventSynchronize(copied);
  EXPECT_EQ(cuEventQuery(copied), CUDA_SUCCESS);
  EXPECT_EQ(word, 2);
  EXPECT_VIOLATION(cuMemFreeHost(memory), CUDA_ERROR_INVALID_VALUE, "queued work");
  EXPECT_THAT(download<unsigned>(x, 1), ElementsAre(2));
  EXPECT_EQ(word, 12);
  cuMemFreeHost(memory);
  cuEventDestroy(copied);

  const MockCounts& after = mock_driver().counts;
  EXPECT_EQ(after.launches - before.launches, 1);
  EXPECT_EQ(after.waits - before.waits, 2);
  EXPECT_EQ(after.uploaded_bytes - before.uploaded_bytes, 4);
  EXPECT_EQ(after.downloaded_bytes - before.downloaded_bytes, 4);
}

TEST_F(Emulated, StreamsAreOrderedOnlyByEventsAndTheDefaultStream) {
  const CUdeviceptr x = upload(Words{0, 0, 0});
  std::array<CUstream, 2> others{};
  for (CUstream& other : others) cuStreamCreate(&other, CU_STREAM_NON_BLOCKING);
  CUevent filled = nullptr;
  cuEventCreate(&filled, 0);
  cuMemsetD32Async(x, 1, 1, nullptr);
  cuMemsetD32Async(x + 4, 1, 1, others[0]);
  cuMemsetD32Async(x + 8, 1, 1, others[1]);
  cuEventRecord(filled, others[0]);
  cuStreamWaitEvent(stream, filled, 0);
  EXPECT_THAT(download<unsigned>(x, 3), ElementsAre(1, 1, 0));
  cuCtxSynchronize();
  EXPECT_THAT(download<unsigned>(x, 3), Each(1));
}

TEST_F(Emulated, WarpsShuffleAndBlocksVote) {
  const CUdeviceptr x = upload(Words(256));
  CUfunction exchange = kernel(R"(double all = t;
    #pragma unroll
    for (int gap = 16; gap > 0; gap /= 2) all += __shfl_xor_sync(0xffffffffu, all, gap);
    x[t] = (unsigned)all;
    x[64 + t] = __shfl_down_sync(0xffffffffu, t, 3);
    x[128 + t] = __syncthreads_or(t == 63) != 0;
    x[192 + t] = __syncthreads_or(t == 64) != 0;
    if (t < n) __shfl_down_sync(0xffffffffu, t, 1);
    __syncthreads();)");
  ASSERT_EQ(run(exchange, x, 32, 64, 2), CUDA_SUCCESS);
  const Words found = download<unsigned>(x, 256);
  for (unsigned t = 0; t < 64; ++t) {
    EXPECT_THAT((Words{found[t], found[64 + t], found[128 + t], found[192 + t]}),
                ElementsAre(t < 32 ? 496 : 1520, t % 32 < 29 ? t + 3 : t, 1, 0));
  }
  EXPECT_VIOLATION(run(exchange, x, 16, 64), CUDA_ERROR_LAUNCH_FAILED, "a shuffle is missed");
}

TEST_F(Emulated, WideAtomicsKeepTheirSigns) {
  const CUdeviceptr x = upload(std::vector<long long>{0, 0, 0});
  CUfunction extremes = kernel(R"(const long long v = ((long long)t - 2) * n;
    atomicMin((long long*)x, v);
    atomicMax((long long*)x + 1, v);
    atomicMax((unsigned long long*)x + 2, (unsigned long long)v);)");
  constexpr long long unit = 1LL << 40;
  ASSERT_EQ(run(extremes, x, unit, 4), CUDA_SUCCESS);
  EXPECT_THAT(download<long long>(x, 3), ElementsAre(-2 * unit, unit, -unit));
}

// The script must fail this, although the test passes.
TEST(Swallowed, DISABLED_Violation) {
  CUdeviceptr x = 0;
  cuInit(0);
  EXPECT_EQ(cuMemAlloc(&x, 8), CUDA_ERROR_INVALID_CONTEXT);
}

}  // namespace
}  // namespace weft::test
