// What work asks of the driver, and what ptxas makes of its kernels. The driver has an H100's limits, and
// runs no kernel.
#include <gmock/gmock.h>

#include "gpu/cuda_sources.h"
#include "gpu/mock_driver.h"
#include "runtime/context.h"
#include "runtime/pool.h"
#include "weft/explain.h"
#include "weft/weft.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

TEST(CudaCost, SmallUploadsNeverWaitForTheStream) {
  MockDriver& mock = mock_driver();
  const std::vector values(1000, 1.0);
  // Giving idle memory back would wait too.
  Device::current().context().pool().trim();
  Array a = from_host(values);
  const MockCounts before = mock.counts;
  const int waits = mock.calls["cuStreamSynchronize"];
  for (int k = 0; k < 100; ++k) {
    a(k) = 2;
    static_cast<void>(from_host(values));
  }
  EXPECT_EQ(mock.calls["cuStreamSynchronize"], waits);
  // For an upload of four mebibytes earlier, if the ring has turned.
  EXPECT_LE(mock.counts.waits - before.waits, 1);
  EXPECT_EQ(mock.counts.uploaded_bytes - before.uploaded_bytes, 100 * (8 + 8000));
}

TEST(CudaCost, AnUploadArrivesThoughNoMemoryCanBeLocked) {
  const auto upload = [] {
    mock_driver().faults["cuMemHostAlloc"] = CUDA_ERROR_OUT_OF_MEMORY;
    const bool arrived = from_host(std::vector{3.0, 4.0}).to_vector<double>() == std::vector{3.0, 4.0};
    std::exit(arrived && mock_driver().faults.empty() ? 0 : 1);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(upload(), testing::ExitedWithCode(0), "");
}

TEST(CudaCost, ASumOfAnyLengthTakesThreeLaunchesAndNoTransfer) {
  MockDriver& mock = mock_driver();
  for (const int power : {24, 30}) {
    const MockCounts before = mock.counts;
    eval(sum(sin(cast(iota(std::int64_t{1} << power), f32))));
    EXPECT_EQ(mock.counts.launches - before.launches, 3);
    EXPECT_EQ(mock.counts.waits, before.waits);
    EXPECT_EQ(mock.counts.downloaded_bytes, before.downloaded_bytes);
  }
}

TEST(CudaCost, TiledSumsStayInRegistersWhenTheirSizesVary) {
  // The first is compiled for its own sizes, and the rest for any.
  for (const auto& [terms, entry] :
       {std::pair(500, "weft_long_tiles"), std::pair(700, "weft_long_tiles"), std::pair(49, "weft_tiles")}) {
    const std::int64_t n = 1000 + terms;
    const Array a = from_host(std::vector(terms * n, 1.0), {terms, n});
    const auto distance = [&](const Array& i, const Array& j) { return sum(square(a(all, i) - a(all, j))); };
    const Explanation::Step step =
        explain([&] { return arrayfun(distance, iota(n), transpose(iota(n))); }, {.code = true}).steps.at(0);
    EXPECT_EQ(mock_driver().launches.back().entry, entry);
    expect_no_local_memory(step.code, "weft_long_tiles");
  }
}

TEST(CudaCost, RowSumsScansAndTransposesAreCoalescedAndStayInRegisters) {
  const Array a = from_host(std::vector(2048 * 2048, 1.0), {2048, 2048});
  const Explanation explanation =
      explain([&] { return std::tuple(sum(a, {1}), cumsum(reshape(a, {2048 * 2048})), eval(transpose(a))); },
              {.code = true});
  EXPECT_EQ(explanation.steps.size(), 2 + 5 + 1);
  for (const Explanation::Step& step : explanation.steps) {
    EXPECT_THAT(step.notes,
                testing::Each(testing::Not(testing::AnyOf(HasSubstr("strided"), HasSubstr("gather")))));
    expect_no_local_memory(step.code);
  }
}

}  // namespace
}  // namespace weft::test
