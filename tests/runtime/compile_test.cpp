// Cancelling a compilation.
#include <future>

#include "mock_device.h"
#include "support/errors.h"
#include "support/kernels.h"

namespace weft::test {
namespace {

double count_to(const MockDevice& device, int last) {
  TestKernel k(*device.context);
  const std::uint32_t result = k.output<double>(1);
  ir::Value total = k.number(f64, 0);
  for (int step = 0; step < last; ++step) total = k.add(total, k.number(f64, 1));
  k.store(result, k.integer(0), total);
  EXPECT_FALSE(k.launch());
  return k.contents<double>(result)[0];
}

TEST(Compiling, IsCancelledWithoutWaitingForTheCompiler) {
  MockDevice& device = MockDevice::make();
  std::promise<void> release;
  const auto stuck = std::make_shared<std::atomic<int>>(0);
  device.before_compiling = [&device, stuck, released = release.get_future().share()](const ir::Kernel&) {
    if (++*stuck > 1) return;
    ++device.context->cancellations();
    EXPECT_EQ(released.wait_for(std::chrono::seconds(60)), std::future_status::ready);
    fail(Code::device_failure, "nobody hears of this");
  };
  EXPECT_THAT([&] { count_to(device, 1000); }, fails_with(Code::cancelled, "was cancelled"));
  // The first compiler is still at work.
  EXPECT_EQ(count_to(device, 3), 3);
  EXPECT_EQ(count_to(device, 1000), 1000);
  release.set_value();
}

TEST(Compiling, PassesOnTheErrorOfALongCompilation) {
  MockDevice& device = MockDevice::make();
  device.before_compiling = [](const ir::Kernel&) { fail(Code::device_failure, "the compiler refused"); };
  EXPECT_THAT([&] { count_to(device, 1000); }, fails_with(Code::device_failure, "the compiler refused"));
}

}  // namespace
}  // namespace weft::test
