// What every device owes the runtime's users.
#include <numeric>
#include <thread>

#include "processes.h"
#include "support/errors.h"
#include "support/kernels.h"
#include "weft/counters.h"
#include "weft/device.h"

namespace weft::test {
namespace {

using experimental::Counters;
using ir::Op;
using ir::Value;

/// Expects `scale * i` for each of `count` elements.
void expect_multiples(std::int64_t count, double scale) {
  TestKernel k;
  const std::uint32_t result = k.output<double>(count);
  const Value i = k.axis(k.argument(count));
  k.store(result, i, k.mul(k.cast(i, f64), k.argument(scale)));
  ASSERT_FALSE(k.launch());
  std::vector<double> expected(count);
  for (std::int64_t j = 0; j < count; ++j) expected[j] = static_cast<double>(j) * scale;
  EXPECT_EQ(k.contents<double>(result), expected);
}

TEST(Launch, CompilesAStructureAtMostThreeTimes) {
  const Counters counters;
  for (int call = 0; call < 300; ++call)
    expect_multiples(call % 50 + 1, call < 100 ? call : 100 - call * 0.5);
  EXPECT_LE(counters.compilations(), 3);
  EXPECT_EQ(counters.launches(), 300);
}

TEST(Launch, DoesNothingOverAnEmptyDomain) {
  const Counters counters;
  expect_multiples(0, 1);
  EXPECT_EQ(counters.launches() + counters.compilations(), 0);
}

TEST(Launch, ServesManyThreads) {
  const Counters counters;
  {
    std::vector<std::jthread> threads;
    for (int t = 1; t <= 8; ++t) {
      threads.emplace_back([t] {
        for (int call = 0; call < 20; ++call) expect_multiples(t + call, t);
      });
    }
  }
  EXPECT_LE(counters.compilations(), 3);
}

TEST(Launch, ReportsTheLowestFailingElement) {
  TestKernel k;
  const Value i = k.axis(k.integer(5000));
  const Value square = k.mul(i, i);
  k.emit(Op::check, boolean, {k.op(Op::lt, square, k.integer(1000)), square}, 7);
  const auto failure = k.launch().value_or(runtime::Failure{});
  EXPECT_EQ(failure.element, 32);
  EXPECT_EQ(failure.check, 7);
  EXPECT_EQ(failure.values[0], 1024);
}

/// Each element fills a local of its own size, and adds the last value to one total.
std::int64_t total_of_lasts(const std::vector<std::int64_t>& sizes) {
  TestKernel k;
  const std::uint32_t total = k.output<std::int64_t>(1);
  const Value size = k.load(k.input(sizes), k.axis(k.argument(std::ssize(sizes), {.bakeable = false})));
  const Value local = k.local(i64, size);
  const Value position = k.begin_for(size);
  k.store_local(local, position, position);
  k.end();
  k.atomic(Op::add, total, k.integer(0), k.load_local(local, k.sub(size, k.integer(1))));
  EXPECT_FALSE(k.launch());
  return k.contents<std::int64_t>(total)[0];
}

TEST(Launch, GrowsScratchWithoutRepeatingAtomics) {
  std::vector<std::int64_t> sizes(3000);
  std::iota(sizes.begin(), sizes.end(), 1);
  EXPECT_EQ(total_of_lasts(sizes), 3000 * 2999 / 2);
}

TEST(Launch, WorksAfterRunningOutOfMemory) {
  EXPECT_THAT([] { return total_of_lasts({1LL << 60}); },
              fails_with(Code::out_of_memory, "a local array of"));
  for (const std::size_t bytes : {std::size_t{1} << 55, ~std::size_t{0}}) {
    EXPECT_THAT([bytes] { runtime::Buffer(runtime::current_context(), bytes); },
                fails_with(Code::out_of_memory, "out of memory on " + Device::current().id()));
  }
  EXPECT_EQ(total_of_lasts({3, 4}), 5);
}

TEST(Launch, IsCancelledFromAnotherThread) {
  TestKernel k;
  const std::uint32_t result = k.output<float>(1 << 22);
  const Value i = k.axis(k.integer(1 << 22));
  const Value x = k.var(k.cast(i, f32));
  k.begin_for(k.integer(100000));
  k.write(x, k.op(Op::sqrt, k.add(k.read(x), k.number(f32, 2))));
  k.end();
  k.store(result, i, k.read(x));
  {
    const Counters counters;
    const std::jthread canceller([&counters, device = Device::current()](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        if (counters.launches() > 0) device.cancel();
      }
    });
    EXPECT_THAT([&] { return k.launch(); }, fails_with(Code::cancelled, "cancelled"));
  }
  expect_multiples(3, 2);
}

TEST(Process, AForkedChildWorksOrFailsPromptly) {
  expect_multiples(5, 2);
  EXPECT_TRUE(all_succeed(1, [] {
    try {
      return total_of_lasts({2, 200}) == 200;
    } catch (const Error& error) {
      return error.code() == Code::device_unavailable &&
             std::string(error.what()).find("forked") != std::string::npos;
    }
  }));
  expect_multiples(5, 2);
}

TEST(Process, ExitsCleanlyWithALiveBuffer) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leave = [] {
    // Made before the runtime starts, so it is destroyed after anything that the runtime might register.
    static runtime::BufferPtr global;
    global = std::make_shared<runtime::Buffer>(runtime::current_context(), 1000);
    expect_multiples(5, 2);
    std::exit(0);
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(0), "");
}

TEST(Devices, AScopeHoldsOnItsOwnThread) {
  const Device outer = Device::current();
  {
    const DeviceScope scope(Device("reference"));
    EXPECT_EQ(Device::current().id(), "reference");
    const std::jthread other([&] { EXPECT_EQ(Device::current(), outer); });
  }
  EXPECT_EQ(Device::current(), outer);
  EXPECT_EQ(Device(outer.id()), outer);
  EXPECT_THAT(outer.available_memory(), testing::AllOf(testing::Gt(0), testing::Le(outer.total_memory())));
}

TEST(Devices, AnAbsentOneSaysWhy) {
  for (const char* id : {"", "gpu", "cpu:0", "cuda:", "cuda:-1", "opencl:1x", "../cpu"}) {
    EXPECT_THAT([id] { Device{id}; },
                fails_with(Code::device_unavailable, "use cpu, cuda[:N], opencl[:N] or reference"));
  }
  for (const runtime::BackendStatus& status : runtime::survey_backends()) {
    EXPECT_NE(status.devices.empty(), status.problem.empty());
    if (status.kind == "cpu") continue;
    EXPECT_THAT([&] { Device(status.kind + ":99"); },
                fails_with(Code::device_unavailable, status.devices.empty() ? status.problem : "the last"));
  }
}

}  // namespace
}  // namespace weft::test
