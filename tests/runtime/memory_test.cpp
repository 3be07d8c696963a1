#include "mock_device.h"
#include "runtime/pool.h"
#include "support/errors.h"
#include "support/kernels.h"
#include "weft/counters.h"
#include "weft/device.h"

namespace weft::test {
namespace {

using runtime::Buffer;

TEST(Pool, ReusesMemoryOfTheSameSizeClass) {
  const MockDevice& device = MockDevice::make();
  for (std::size_t bytes = 100000; bytes < 101000; ++bytes) const Buffer buffer(*device.context, bytes);
  EXPECT_EQ(device.allocations, 1);
  EXPECT_EQ(Device(*device.context).available_memory(), MockDevice::total);
}

TEST(Pool, IsBoundedInBytesAndInBlocks) {
  const MockDevice& device = MockDevice::make();
  for (std::size_t bytes = 1000; bytes < 30000000; bytes += bytes / 5)
    const Buffer buffer(*device.context, bytes);
  EXPECT_LE(device.used, MockDevice::total / 4);

  std::deque<Buffer> small;
  for (int k = 0; k < 10000; ++k) small.emplace_back(*device.context, 8);
  small.clear();
  EXPECT_LE(device.used, runtime::Pool::max_idle_blocks * 256);
}

TEST(Pool, TrimsBeforeGivingUp) {
  const MockDevice& device = MockDevice::make();
  {
    const Buffer idle(*device.context, MockDevice::total / 4);
  }
  const Buffer everything(*device.context, MockDevice::total);
  EXPECT_THAT([&] { Buffer(*device.context, 1); },
              fails_with(Code::out_of_memory, "0 of its 67108864 are free"));
}

TEST(Counters, CountOnlyTheirOwnBuffersAsTemporary) {
  const MockDevice& device = MockDevice::make();
  auto older = std::make_unique<Buffer>(*device.context, 1000);
  const experimental::Counters counters;
  const Buffer kept(*device.context, 200);
  {
    const Buffer temporary(*device.context, 30);
  }
  older.reset();
  EXPECT_EQ(counters.allocated_bytes(), 230);
  EXPECT_EQ(counters.temporary_bytes(), 30);
}

std::int64_t peek(const Buffer& buffer, std::size_t index) {
  std::int64_t value = 0;
  buffer.peek(&value, index * sizeof value, sizeof value);
  return value;
}

TEST(Peek, CostsOneDownloadUntilTheBufferIsWritten) {
  TestKernel k;
  const std::uint32_t target = k.output<std::int64_t>(1000);
  const ir::Value i = k.axis(k.integer(1000));
  k.store(target, i, i);
  Buffer& buffer = *k.inputs.buffers[target];
  EXPECT_EQ(peek(buffer, 5), 0);
  ASSERT_FALSE(k.launch());

  const experimental::Counters counters;
  for (std::int64_t j = 0; j < 1000; ++j) ASSERT_EQ(peek(buffer, j), j);
  EXPECT_EQ(counters.downloads(), 1);

  const std::int64_t changed = -1;
  buffer.upload(5 * sizeof changed, &changed, sizeof changed);
  EXPECT_EQ(peek(buffer, 5), -1);
  buffer.copy_from(*k.inputs.buffers[k.output<std::int64_t>(1000)], 0);
  EXPECT_EQ(peek(buffer, 5), 0);
}

TEST(Peek, FetchesOnlyPartOfAHugeBuffer) {
  const MockDevice& device = MockDevice::make();
  Buffer buffer(*device.context, MockDevice::total);
  const std::int64_t last = 42;
  buffer.upload(buffer.bytes() - sizeof last, &last, sizeof last);
  EXPECT_EQ(peek(buffer, buffer.bytes() / sizeof last - 1), 42);
  EXPECT_LE(device.downloaded, buffer.bytes() / 4);
}

}  // namespace
}  // namespace weft::test
