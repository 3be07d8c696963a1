// The opencl device is a good guest in its process, and agrees with the cpu device there.
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <random>

#include "runtime/processes.h"
#include "weft/weft.h"

namespace weft::test {
namespace {

void host_handler(int /*signal*/) {}

std::vector<void (*)(int)> signal_handlers() {
  std::vector<void (*)(int)> handlers;
  for (int signal = 1; signal < 32; ++signal) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    handlers.push_back(action.sa_handler);
  }
  return handlers;
}

/// These run in a new process, where the driver has not started yet.
class FreshProcess : public testing::Test {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(FreshProcess, SignalHandlersSurviveListingAndCompiling) {
  const auto use = [] {
    if (std::signal(SIGINT, host_handler) == SIG_ERR) std::exit(1);
    const auto before = signal_handlers();
    if (devices().empty() || signal_handlers() != before) std::exit(2);
    // No cache has this kernel, so the driver's compiler really runs.
    if (sum(iota(3) + getpid()).item<std::int64_t>() != 3 + 3LL * getpid()) std::exit(3);
    std::exit(signal_handlers() == before ? 0 : 4);
  };
  EXPECT_EXIT(use(), testing::ExitedWithCode(0), "");
}

TEST_F(FreshProcess, ExitIsCleanWithWorkStillQueued) {
  const auto use = [] {
    static Array global = zeros({1 << 20}, f32);
    for (int k = 0; k < 20; ++k) eval(global = sqrt(global + 1));
    std::exit(0);
  };
  EXPECT_EXIT(use(), testing::ExitedWithCode(0), "");
}

TEST(Fork, AChildIsRefusedPromptly) {
  const Array x = from_host(std::vector{1.0, 2.0});
  ASSERT_EQ(sum(x).item<double>(), 3);
  EXPECT_TRUE(all_succeed(1, [&] {
    try {
      static_cast<void>(sum(x).item<double>());
    } catch (const Error& error) {
      return error.code() == Code::device_unavailable;
    }
    return false;
  }));
  EXPECT_EQ(sum(x).item<double>(), 3);
}

template <class T>
std::vector<std::vector<T>> arithmetic_and_sums(const char* device) {
  const DeviceScope scope{Device(device)};
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): both devices get the same numbers
  std::vector<T> values(300 * 1001);
  for (T& value : values) value = std::lognormal_distribution<T>(0, 3)(random);
  const Array x = from_host(values, {300, 1001});
  const Array y = (x * x - x) / sqrt(x + 1) + x;
  const Array pairs = arrayfun(
      [&](const Array& k) { return sum(square(x(range(0, 49), k / 200) - x(range(0, 49), k % 200))); },
      iota(40000));
  return {y.to_vector<T>(), sum(y).template to_vector<T>(), sum(y, {0}).template to_vector<T>(),
          sum(y, {1}).template to_vector<T>(), pairs.to_vector<T>()};
}

// All the values are finite and not zero, so equal values have equal bits.
TEST(SameBitsAsCpu, InSingle) {
  EXPECT_EQ(arithmetic_and_sums<float>("opencl"), arithmetic_and_sums<float>("cpu"));
}
TEST(SameBitsAsCpu, InDouble) {
  EXPECT_EQ(arithmetic_and_sums<double>("opencl"), arithmetic_and_sums<double>("cpu"));
}

}  // namespace
}  // namespace weft::test
