// The launch logic that cuda and opencl share: devices' limits, slices and waiting.
#include <gmock/gmock.h>

#include <limits>
#include <thread>

#include "backends/simt/signature.h"
#include "gpu/draft.h"
#include "gpu/watched_device.h"
#include "support/environment.h"
#include "support/errors.h"
#include "support/kernels.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Divisor, IsExactUpToTheLargestDomain) {
  constexpr std::uint64_t top = std::numeric_limits<std::int64_t>::max();
  for (const std::uint64_t d :
       {1UL, 2UL, 3UL, 7UL, 641UL, (1UL << 31) + 1, 1UL << 32, (1UL << 62) + 1, top}) {
    const simt::Divisor divisor(d);
    for (const std::uint64_t n : {0UL, 1UL, d - 1, d, top / d * d - 1, top / d * d, top}) {
      EXPECT_EQ(static_cast<std::uint64_t>(__uint128_t{2 * n} * divisor.magic >> 64) >> divisor.shift, n / d);
    }
  }
}

TEST(Limits, ScalarsBeyondTheArgumentsGoThroughABuffer) {
  Draft b;
  const Value i = b.axis(b.size(9, false));
  const Value j = b.axis(b.size(2, false));
  Value total = j;
  for (int k = 0; k < 200; ++k) total = b.add(b.mul(total, i), b.size(k, false));
  b.store(b.output(i64, 18), b.add(i, b.mul(j, b.integer(9))), total);
  WatchedDevice& device = WatchedDevice::make([](simt::Target& target) { target.argument_bytes = 1024; });
  EXPECT_TRUE(agrees_with_reference(*device.context, b.program()));
  EXPECT_THAT(device.last_source, HasSubstr("spill["));
}

TEST(Limits, BuffersBeyondTheArgumentsArePacked) {
  WatchedDevice& device = WatchedDevice::make([](simt::Target& target) { target.argument_bytes = 128; });
  TestKernel b(*device.context);
  const Value i = b.axis(b.integer(2));
  std::vector<std::uint32_t> outputs;
  for (std::int64_t k = 0; k < 20; ++k) {
    const Value narrow = b.cast(b.load(b.input(std::vector<std::int8_t>{1, 2, 3}), i), i64);
    const Value product = b.mul(narrow, b.load(b.input(std::vector<std::int64_t>(2 + k % 3, k)), i));
    outputs.push_back(b.input(std::vector<std::int64_t>{100, 200, k}, true));
    k % 2 == 0 ? b.store(outputs.back(), i, product) : b.atomic(Op::add, outputs.back(), i, product);
  }
  EXPECT_FALSE(b.launch());
  for (std::int64_t k = 0; k < 20; ++k) {
    EXPECT_THAT(b.contents<std::int64_t>(outputs[k]),
                testing::ElementsAre(k % 2 * 100 + k, k % 2 * 200 + 2 * k, k));
  }

  for (const DType type : {i16, i32, u8, u16, u32, u64, f32, f64}) {
    b.input(std::vector<std::int64_t>{0});
    b.kernel.buffers.back().type = type;
  }
  EXPECT_THAT([&] { b.launch(); }, fails_with(Code::unsupported, "arrays of 11 types"));
}

template <class T>
T halved_root(runtime::Context& device, T x) {
  TestKernel b(device);
  const std::uint32_t output = b.output<T>(1);
  const Value root = b.op(Op::sqrt, b.load(b.input(std::vector{x}), b.integer(0)));
  b.store(output, b.integer(0), b.mul(root, b.number(dtype_of<T>, 0.5)));
  EXPECT_FALSE(b.launch());
  return b.contents<T>(output)[0];
}

TEST(Limits, WithoutDoublesSingleWorksAndDoubleIsRefused) {
  WatchedDevice& device = WatchedDevice::make([](simt::Target& target) { target.features = {}; });
  EXPECT_THAT([&] { halved_root(*device.context, 9.0); },
              fails_with(Code::unsupported, "uses double precision"));
  EXPECT_EQ(halved_root(*device.context, 9.0F), 1.5F);
  EXPECT_THAT(device.last_source, AllOf(Not(HasSubstr("double")), Not(HasSubstr("fp64"))));

  TestKernel b(*device.context);
  b.atomic(Op::add, b.output<std::int64_t>(1), b.integer(0), b.integer(1));
  EXPECT_THAT([&] { b.launch(); }, fails_with(Code::unsupported, "cl_khr_int64_base_atomics"));
}

TEST(Limits, ACompilerErrorComesWithItsLog) {
  WatchedDevice& device = WatchedDevice::make();
  device.edit = [](std::string& source) { source += "\n#error planted\n"; };
  EXPECT_THAT([&] { halved_root(*device.context, 4.0F); }, fails_with(Code::device_failure, "planted"));
  device.edit = {};
  EXPECT_EQ(halved_root(*device.context, 4.0F), 1.0F);
}

/// Counts the Collatz steps of each number from 1 on, which takes a time that no analysis can bound.
std::uint32_t add_collatz(TestKernel& b, std::int64_t count) {
  const Value i = b.axis(b.argument(count, {.bakeable = false}));
  const Value one = b.integer(1);
  const Value n = b.var(b.add(i, one));
  const Value steps = b.var(b.integer(0));
  const Value loop = b.begin_loop();
  const Value x = b.read(n);
  b.exit(loop, b.op(Op::eq, x, one));
  const Value odd = b.op(Op::eq, b.op(Op::bit_and, x, one), one);
  b.write(n, b.select(odd, b.add(b.mul(x, b.integer(3)), one), b.op(Op::shr, x, one)));
  b.write(steps, b.add(b.read(steps), one));
  b.end();
  const std::uint32_t output = b.output<std::int64_t>(count);
  b.store(output, i, b.read(steps));
  return output;
}

TEST(Slices, ABoundedKernelThatCannotFailIsNotWaitedFor) {
  WatchedDevice& device = WatchedDevice::make();
  TestKernel b(*device.context);
  const Value i = b.axis(b.integer(1 << 20));
  const std::uint32_t output = b.output<std::int64_t>(1 << 20);
  b.store(output, i, i);
  EXPECT_FALSE(b.launch());
  EXPECT_EQ(device.slices.size(), 1);
  EXPECT_EQ(device.waits, 0);
  EXPECT_EQ(b.contents<std::int64_t>(output).back(), (1 << 20) - 1);
}

TEST(Slices, AnUnboundedKernelCanBeCancelledBetweenThem) {
  WatchedDevice& device = WatchedDevice::make();
  TestKernel b(*device.context);
  const std::uint32_t output = add_collatz(b, 100000);
  device.before_slice = [&] { ++device.context->cancellations(); };
  EXPECT_THAT([&] { b.launch(); }, fails_with(Code::cancelled, "cancelled"));
  EXPECT_EQ(device.slices.size(), 1);

  device.before_slice = {};
  EXPECT_FALSE(b.launch());
  EXPECT_GT(device.slices.size(), 3);
  const std::vector<std::int64_t> steps = b.contents<std::int64_t>(output);
  EXPECT_EQ(steps[77031 - 1], 350);
  EXPECT_EQ(std::ranges::count(steps, 0), 1);
}

/// Each of 2048 elements squares a number `steps` times, which it learns only at the launch.
std::vector<std::int64_t> slices_of_squaring(DType type, std::int64_t steps, double double_cost) {
  WatchedDevice& device =
      WatchedDevice::make([&](simt::Target& target) { target.double_cost = double_cost; });
  Draft b;
  const Value i = b.axis(b.size(2048));
  const Value x = b.var(b.load(b.noise(type, 2048), i));
  b.begin_for(b.size(steps, false));
  b.write(x, b.mul(b.read(x), b.read(x)));
  b.end();
  b.store(b.output(type, 2048), i, b.read(x));
  EXPECT_TRUE(agrees_with_reference(*device.context, b.program()));
  return device.slice_threads;
}

TEST(Slices, AreSizedFromTheWorkOfTheLaunch) {
  constexpr double slow = 1 << 14;
  EXPECT_THAT(slices_of_squaring(f64, 40, 1), testing::ElementsAre(2048));
  EXPECT_THAT(slices_of_squaring(f32, 40, slow), testing::ElementsAre(2048));
  EXPECT_THAT(slices_of_squaring(f64, 4, slow), testing::ElementsAre(2048));
  EXPECT_EQ(slices_of_squaring(f64, 40, slow).front(), 1024);
  // One group for the one unit.
  EXPECT_EQ(slices_of_squaring(f64, 400, slow).front(), 256);
}

TEST(Slices, OfUnknownLengthStartSmallAgainUnderAWatchdog) {
  WatchedDevice& device = WatchedDevice::make([](simt::Target& target) { target.watchdog = true; });
  for (int launch = 0; launch < 2; ++launch) {
    device.slice_threads.clear();
    TestKernel b(*device.context);
    add_collatz(b, 1000);
    EXPECT_FALSE(b.launch());
    EXPECT_EQ(device.slice_threads.front(), 256);
  }
}

TEST(Slices, ReachElementsBeyond32Bits) {
  if (!full_run() && !runtime::current_context().backend().is_gpu()) GTEST_SKIP() << "takes seconds on a CPU";
  constexpr std::int64_t rows = 70001;
  TestKernel b;
  const Value i = b.axis(b.argument(rows, {.bakeable = false}));
  const Value j = b.axis(b.argument(rows, {.bakeable = false}));
  const Value sum = b.add(i, j);
  b.emit(Op::check, boolean, {b.op(Op::lt, sum, b.integer(2 * rows - 3)), i, j}, 0);
  const runtime::Failure failure = b.launch().value_or(runtime::Failure{});
  EXPECT_EQ(failure.element, rows * (rows - 1) - 1);
  EXPECT_THAT(failure.values, testing::ElementsAre(rows - 1, rows - 2, 0));
}

TEST(Slices, ThreadsThatShareAKernelEachGetTheirOwnFailure) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (std::int64_t number = 0; number < 4; ++number) {
    threads.emplace_back([number] {
      for (std::int64_t limit = 100 * number; limit < 100 * number + 50; ++limit) {
        TestKernel b;
        const Value i = b.axis(b.integer(320));
        b.emit(Op::check, boolean, {b.op(Op::lt, i, b.argument(limit, {.bakeable = false})), i}, 0);
        EXPECT_EQ(b.launch().value_or(runtime::Failure{.element = 320}).element,
                  std::min<std::int64_t>(limit, 320));
      }
    });
  }
}

}  // namespace
}  // namespace weft::test
