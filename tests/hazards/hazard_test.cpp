// Faults that array libraries commonly have, where no other test meets them. tests/README.md lists them all.
#include <fmt/core.h>

#include <numeric>

#include "array/operation.h"
#include "gpu/watched_device.h"
#include "runtime/library.h"
#include "support/arrays.h"
#include "support/environment.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

bool generates_source() {
  const std::string id = Device::current().id();
  return id.starts_with("opencl") || id.starts_with("cuda");
}

TEST(Overlap, WholeArraysReadTheRightSideFirst) {
  constexpr std::int64_t n = 37;
  Array x = counting({n, n});
  x += transpose(x);
  x(all, all) = flip(x);
  std::vector<double> expected(n * n);
  for (std::int64_t k = 0; k < n * n; ++k) {
    const std::int64_t diagonal = n - 1 - k % n + k / n;
    expected[k] = static_cast<double>(diagonal * (n + 1));
  }
  EXPECT_EQ(values(x), expected);

  Array a = counting({n * n});
  a(range(1, n * n)) = a(range(0, n * n - 1));
  a = flip(a);
  std::iota(expected.rbegin() + 1, expected.rend(), 0);
  expected.back() = 0;
  EXPECT_EQ(values(a), expected);
}

TEST(Overlap, LocalArraysDoToo) {
  const auto shuffle = [](const Array& k) {
    Var x = reshape(iota(4) + k, {2, 2});
    x += transpose(x);
    x(range(1, 4)) = x(range(0, 3));
    x = flip(x, 1);
    return Array(x);
  };
  EXPECT_THAT(values(arrayfun(shuffle, iota(2))), ElementsAre(3, 3, 0, 0, 5, 5, 2, 2));
}

TEST(Broadcast, AnExpandedScalarIsCopiedBeforeItChanges) {
  const Array one = vector_of({1.0});
  Array expanded = broadcast_to(one, {1000});
  expanded(all) += 1;
  expanded(range(0, 1000, 2)) += 1;
  EXPECT_EQ(sum(expanded).item<double>(), 2500);
  EXPECT_EQ(one.item<double>(), 1);
}

TEST(WithoutDoubles, SinglesWorkThroughoutAndADoubleIsRefused) {
  if (!generates_source()) GTEST_SKIP() << "this device has doubles";
  WatchedDevice& device = WatchedDevice::make([](simt::Target& target) { target.features = {}; });
  const DeviceScope scope{Device(*device.context)};
  const Array x = vector_of({4.0F, 1.0F, 7.0F});
  const auto singles = [](const Array& a) { return a.to_vector<float>(); };
  EXPECT_THAT(singles(x * 0.5), ElementsAre(2, 0.5, 3.5));
  EXPECT_THAT(singles(sort(x) / 2 + pow(x, 2)), ElementsAre(16.5, 3, 52.5));
  EXPECT_THAT(singles(concatenate({mean(x), var(x), median(x), vector_norm(x, 1)})),
              ElementsAre(4, 9, 4, 12));
  EXPECT_THAT(singles(interp1(linspace(0.0F, 2.0F, 3), x, vector_of({0.5F}))), ElementsAre(2.5));
  EXPECT_THAT(singles(isfinite(randn({1}, f32) + randu({1}, f32))), ElementsAre(1));
  const auto window = [&](const Array& k) { return sum(ones({k, k}, f32)) * 0.5 + mean(x(range(0, k + 1))); };
  EXPECT_THAT(singles(arrayfun(window, iota(3))), ElementsAre(4, 3, 6));
  EXPECT_REFUSED(eval(cast(x, f64) * 0.5), unsupported, "uses double precision");
}

TEST(Text, AFileNameReachesTheErrorAndNotTheKernel) {
  WatchedDevice* device = generates_source() ? &WatchedDevice::make() : nullptr;
  const DeviceScope scope(device != nullptr ? Device(*device->context) : Device::current());
  const char* const name = "awkward \"'*/\n#error {} {0:n} %n%s\\ $(false) \xff.cpp";
  const Array table = counting({3});
  const auto read_too_far = [&](const Array& k) {
    const detail::Operation operation(name, {name, 7});
    return table(k);
  };
  const std::string message = refusal(Code::out_of_bounds, [&] { eval(arrayfun(read_too_far, iota(4))); });
  EXPECT_EQ(
      message,
      fmt::format("{0}: index 3 is out of bounds for an array of 3 elements (element 3, at {0}:7)", name));
  if (device != nullptr) {
    EXPECT_THAT(device->last_source, testing::AllOf(HasSubstr("KERNEL"), Not(HasSubstr("awkward"))));
  }
}

constexpr std::int64_t past_32_bits = (std::int64_t{1} << 31) + 1;

/// Arrays with more elements than an int can count.
class Huge : public testing::Test {
 protected:
  static bool has_room(std::int64_t bytes_each) {
    return Device::current().available_memory() > past_32_bits * (bytes_each + 1);
  }

  void SetUp() override {
    const bool fast = Device::current().id() == "cpu" || Device::current().context().backend().is_gpu();
    if (!full_run() || !fast) GTEST_SKIP() << "slow";
  }
};

TEST_F(Huge, SumAndCopyIfReachTheLastElement) {
  if (!has_room(2)) GTEST_SKIP() << "needs 6 GiB";
  Array a = eval(ones({past_32_bits}, u8));
  a(5) = 2;
  a(past_32_bits - 2) = 3;
  a(past_32_bits - 1) = 4;
  EXPECT_EQ(sum(a).item<std::int64_t>(), past_32_bits + 6);
  EXPECT_EQ(argmax(a).item<std::int64_t>(), past_32_bits - 1);
  EXPECT_THAT(values(copy_if(a, [](const Array& x) { return x > 1; })), ElementsAre(2, 3, 4));
}

TEST_F(Huge, SortUndoesAPermutation) {
  if (!has_room(8)) GTEST_SKIP() << "needs 18 GiB";
  const Array sorted = sort(cast(iota(past_32_bits) * 1'000'003 % past_32_bits, u32));
  EXPECT_EQ(sum(sorted == iota(past_32_bits)).item<std::int64_t>(), past_32_bits);
}

TEST(Libraries, RefuseASizeThatTheyWouldTruncate) {
  runtime::Context& device = Device::current().context();
  if (device.id() != "cpu" || !runtime::has_plugin("openblas")) GTEST_SKIP() << "only for OpenBLAS";
  // The refusal comes before any element is touched.
  const runtime::Matrix one(device, f32, 1, 1);
  const runtime::Matrix tall(one.buffer, f32, 2 * past_32_bits - 1, 1);
  EXPECT_REFUSED(runtime::lapack_of(device).apply_q(tall, one, runtime::Use::plain, tall), unsupported, "32");
}

}  // namespace
}  // namespace weft::test
