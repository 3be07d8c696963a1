// What everyday operations cost a GPU: launches, waits, bytes moved, and accesses that are not coalesced.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "gpu/watched_device.h"
#include "weft/explain.h"
#include "weft/interop.h"
#include "weft/weft.h"

namespace weft::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::vector<double> uneven(std::int64_t count) {
  std::vector<double> values(count);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = 1 / static_cast<double>(k * 7 % 97 + 3);
  return values;
}

class Traffic : public testing::Test {
 protected:
  using Work = std::function<Array(const Array&)>;

  /// Runs `work`, notes its cost, and checks that it is coalesced.
  std::vector<double> run(const std::vector<double>& values, const Shape& shape, const Work& work) {
    const DeviceScope scope{Device(*device.context)};
    const Array a = from_host(values, shape);
    device.slices.clear();
    device.waits = 0;
    const Array result = eval(work(a));
    launches = std::ssize(device.slices);
    waits = device.waits;
    for (const Explanation::Step& step : explain([&] { return work(a); }).steps)
      EXPECT_THAT(step.notes,
                  testing::Each(testing::Not(testing::ContainsRegex("^(gather|scatter|strided)"))));
    return cast(result, f64).to_vector<double>();
  }

  void expect_bits_of_host(const std::vector<double>& values, const Shape& shape, const Work& work) {
    const std::vector<double> actual = run(values, shape, work);
    // The interpreter sums and scans as a GPU does, so it is the oracle only where there is no other.
    const DeviceScope scope{Device(runtime::has_plugin("cpu") ? "cpu" : "reference")};
    const auto expected = cast(work(from_host(values, shape)), f64).to_vector<double>();
    EXPECT_THAT(actual, testing::Pointwise(testing::Truly([](const auto& pair) {
                                             const auto [x, y] = pair;
                                             return x == y || (std::isnan(x) && std::isnan(y));
                                           }),
                                           expected));
  }

  WatchedDevice& device = WatchedDevice::make([](simt::Target& target) { target.gpu = true; });
  std::int64_t launches = 0;
  int waits = 0;
};

TEST_F(Traffic, ASumTakesAtMostThreeLaunchesAndNoWait) {
  const std::vector<std::pair<Shape, int>> cases{{{3000}, 0},    {{(1 << 21) + 5}, 0}, {{600, 40}, 0},
                                                 {{40, 600}, 1}, {{300, 5000}, 1},     {{3, 100000}, 1}};
  for (const auto& [shape, axis] : cases) {
    const auto count = std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
    expect_bits_of_host(uneven(count), shape, [along = axis](const Array& a) { return sum(a, {along}); });
    EXPECT_LE(launches, 3) << count;
    EXPECT_EQ(waits, 0) << count;
  }
}

TEST_F(Traffic, SumsOfShortColumnsAndOfTransposesAreCoalesced) {
  // From the second on, the kernel is for any length.
  for (const std::int64_t rows : {100, 101, 17, 128, 129})
    expect_bits_of_host(uneven(rows * 300), {rows, 300}, [](const Array& a) { return sum(a, {0}); });
  for (const int axis : {0, 1}) {
    expect_bits_of_host(uneven(70 * 600), {70, 600},
                        [=](const Array& a) { return sum(transpose(a), {axis}); });
    EXPECT_EQ(
        run(uneven(70 * 600), {70, 600}, [=](const Array& a) { return sum(transpose(a), {axis}); }),
        run(uneven(70 * 600), {70, 600}, [=](const Array& a) { return sum(eval(transpose(a)), {axis}); }));
  }
}

TEST_F(Traffic, ASumThatLeavesTheRangeIsRepairedOnTheDevice) {
  constexpr std::int64_t length = 70000;
  const std::vector<std::vector<std::pair<std::int64_t, double>>> oddities{
      {{0, 1e308}, {1, -1e308}, {32, 1e308}, {33, -1e308}},
      {{0, 1e308}, {1, -1e308}, {32, 1e308}, {33, -1e308}, {69999, -infinity}},
      {{0, 1e308}, {1, 1e308}, {32, -1e308}, {50000, -infinity}},
      {{5, 1e308}, {40000, 1e308}},
      {{9, infinity}},
      {{9, std::nan("")}, {10, 1e308}},
      {}};
  std::vector<double> values = uneven(length * std::ssize(oddities));
  for (std::int64_t column = 0; column < std::ssize(oddities); ++column) {
    for (const auto& [row, value] : oddities[column]) values[row + column * length] = value;
  }
  const Shape shape{length, std::ssize(oddities)};
  expect_bits_of_host(values, shape, [](const Array& a) { return sum(a, {0}); });
  EXPECT_EQ(waits, 0);
  std::vector<double> rows = uneven(20 * 3000);
  for (const auto& [column, value] : oddities[0]) rows[3 + 20 * column] = value;
  expect_bits_of_host(rows, {20, 3000}, [](const Array& a) { return sum(a, {1}); });
}

TEST_F(Traffic, ATransposeIsOneCoalescedLaunch) {
  expect_bits_of_host(uneven(200 * 300), {200, 300}, [](const Array& a) { return transpose(a) + 1; });
  EXPECT_EQ(launches, 1);
  expect_bits_of_host(uneven(40 * 3 * 50), {40, 3, 50}, [](const Array& a) { return permute(a, {2, 1, 0}); });
  EXPECT_EQ(launches, 1);
}

TEST_F(Traffic, ScansAreCoalescedAlongAnyAxis) {
  std::vector<double> whole(3 * 100000);
  for (std::size_t k = 0; k < whole.size(); ++k) whole[k] = static_cast<double>(k * 7 % 97);
  for (const auto& [shape, axis] : std::vector<std::pair<Shape, int>>{
           {{300000}, 0}, {{100000, 3}, 0}, {{100, 3000}, 0}, {{100, 3000}, 1}, {{50, 2000, 3}, 1}}) {
    expect_bits_of_host(whole, shape, [along = axis](const Array& a) { return cumsum(a, along); });
    EXPECT_LE(launches, 5);
    EXPECT_LE(waits, 1);
  }
  expect_bits_of_host(whole, {100, 3000}, [](const Array& a) { return cumsum(transpose(a)); });
  expect_bits_of_host(whole, {300000}, [](const Array& a) { return cumsum(cast(a, i64)); });
  EXPECT_EQ(launches, 5);
  EXPECT_EQ(waits, 0);
}

TEST_F(Traffic, ARunningSumNeverFallsAtAnyLevel) {
  std::vector<double> terms = uneven(600000);
  // Zeros at the start of each block show a carry that differs from the result before it.
  for (std::size_t k = 64; k < terms.size(); k += 64) terms[k] = 0;
  const std::vector<double> sums = run(terms, {600000}, [](const Array& a) { return cumsum(cast(a, f32)); });
  EXPECT_TRUE(std::ranges::is_sorted(sums));
  for (std::size_t k = 64; k < terms.size(); k += 64) ASSERT_EQ(sums[k], sums[k - 1]);
  EXPECT_NEAR(sums.back() / std::accumulate(terms.begin(), terms.end(), 0.0), 1, 1e-5);
}

TEST_F(Traffic, OneElementCostsAFewKibibytesAndALoopAFewTransfers) {
  const DeviceScope scope{Device(*device.context)};
  const std::vector<double> values = uneven(1 << 20);
  const Array a = from_host(values);
  EXPECT_EQ(a(500000).item<double>(), values[500000]);
  EXPECT_LE(device.downloaded_bytes, 8192);
  for (std::int64_t k = std::ssize(values) - 1; k >= 0; k -= 501) ASSERT_EQ(a(k).item<double>(), values[k]);
  EXPECT_LE(device.waits, 4);
  EXPECT_LE(device.downloaded_bytes, 11 << 20);
}

TEST_F(Traffic, VectorsMoveOnlyMemoryThatIsAlignedForThem) {
  if (!device.has_pointers()) GTEST_SKIP() << "this device's buffers are always aligned";
  const DeviceScope scope{Device(*device.context)};
  const Array whole = eval(cast(iota(1 << 16), f32) * from_host(std::vector{1.0F}));
  const Borrow<const float> lent(whole);
  for (const int offset : {1, 2, 4}) {
    const Array part = adopt(lent.data() + offset, {1 << 15}, [](const float*) {});
    device.slices.clear();
    EXPECT_EQ((part + 1).to_vector<float>().back(), (1 << 15) + offset);
    EXPECT_THAT(device.slices, testing::ElementsAre(offset == 4 ? "weft_wide" : "weft_threads"));
  }
}

TEST_F(Traffic, UploadsArriveInOrderThoughTheirSourceChanges) {
  const DeviceScope scope{Device(*device.context)};
  std::vector<double> values(50000);
  std::vector<Array> arrays;
  for (int k = 0; k < 60; ++k) {
    std::ranges::fill(values, k);
    arrays.push_back(from_host(values));
  }
  for (int k = 0; k < 60; ++k) ASSERT_EQ(std::ranges::count(arrays[k].to_vector<double>(), k), 50000);
}

}  // namespace
}  // namespace weft::test
