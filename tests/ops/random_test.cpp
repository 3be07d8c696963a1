#include "ops/random.h"

#include <Random123/philox.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "ops/generate.h"
#include "weft/weft.h"

namespace weft::detail {
namespace {

using testing::ElementsAre;
using Words = std::vector<std::uint32_t>;

/// Each column of `blocks` is a counter and a key.
Words encrypt(const Words& blocks) {
  const auto count = static_cast<std::int64_t>(blocks.size() / 6);
  const auto body = [](const Term& k, const Inputs& in, const Outputs& out) {
    const auto word = [&](int j) { return in[0][6 * k + j]; };
    const auto result = philox({word(0), word(1), word(2), word(3)}, {word(4), word(5)});
    for (int j = 0; j < 4; ++j) out[0].set(4 * k + j, result.at(static_cast<std::size_t>(j)));
  };
  return run_tasks(count, {from_host(blocks)}, {{u32, {4 * count}}}, body)[0].to_vector<std::uint32_t>();
}

std::size_t distinct(const Array& a) {
  const auto values = a.to_vector<double>();
  return std::set(values.begin(), values.end()).size();
}

/// Five draws for each element: some in a loop, some in a branch.
Array draws_in_a_kernel(const Array& elements) {
  return arrayfun(
      [](const Array& k) {
        Var values = zeros({5});
        loop(0, 3, [&](const Array& j) { values(j) = random_uniform({}, f64); });
        when(
            k % 2 == 0, [&] { values(range(3, 5)) = random_uniform({2}, f64); },
            [&] { values(range(3, 5)) = random_uniform({2}, f64); });
        return Array(values);
      },
      elements);
}

TEST(Philox, GivesTheKnownAnswerForZeros) {
  EXPECT_THAT(encrypt(Words(6, 0)), ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
}

TEST(Philox, AgreesWithRandom123) {
  Words blocks(std::size_t{6} * 100, 0xffffffff);
  std::generate(blocks.begin() + 6, blocks.end(), std::mt19937(1));
  Words expected;
  for (std::size_t k = 0; k < blocks.size(); k += 6) {
    const philox4x32_ctr_t result = philox4x32_R(
        10, {{blocks[k], blocks[k + 1], blocks[k + 2], blocks[k + 3]}}, {{blocks[k + 4], blocks[k + 5]}});
    expected.insert(expected.end(), result.begin(), result.end());
  }
  EXPECT_EQ(encrypt(blocks), expected);
}

TEST(Random, ASeedGivesTheSameUniformStreamOnEveryDevice) {
  const auto stream = [](Device device) {
    const DeviceScope scope(device);
    seed_random(7);
    const Array whole = random_uniform({100}, f64);
    const Array narrow = cast(random_uniform({100}, f32), f64);
    return concatenate({whole, narrow, reshape(draws_in_a_kernel(zeros({7, 9}, i64)), {-1})})
        .to_vector<double>();
  };
  EXPECT_EQ(stream(Device::current()), stream(Device("reference")));
}

TEST(Random, CallsAndSeedsDiffer) {
  seed_random(1);
  const Array first = random_uniform({100}, f64);
  const Array second = random_uniform({100}, f64);
  seed_random(2);
  EXPECT_EQ(distinct(concatenate({first, second, random_uniform({100}, f64)})), 300);
}

TEST(Random, EachElementAndEachStepDrawsItsOwn) {
  EXPECT_EQ(distinct(draws_in_a_kernel(iota(7) + zeros({7, 9}, i64))), 5 * 63);
}

TEST(Random, AnArrayKeepsItsValuesHoweverOftenItIsRead) {
  const Array gaps = arrayfun(
      [](const Array& k) {
        const Array x = random_uniform({Extent(k + 1)}, f64);
        const Array before = sum(x);
        (void)random_uniform({}, f64);
        return sum(x) - before;
      },
      iota(20));
  EXPECT_THAT(gaps.to_vector<double>(), testing::Each(0.0));
}

TEST(Random, DistributionsHaveTheirMoments) {
  constexpr std::int64_t n = 40'000;
  const auto average = [](const std::vector<double>& values, const std::function<double(double)>& f) {
    return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), f) / n;
  };
  seed_random(3);
  // Each tolerance is five standard errors.
  for (const DType type : {f32, f64}) {
    const auto u = random_uniform({n}, type).to_vector<double>();
    EXPECT_THAT(u, testing::Each(testing::AllOf(testing::Gt(0), testing::Lt(1))));
    EXPECT_NEAR(average(u, std::identity()), 0.5, 0.0073);
    const auto z = random_normal({n}, type).to_vector<double>();
    EXPECT_NEAR(average(z, std::identity()), 0, 0.025);
    EXPECT_NEAR(average(z, [](double x) { return x * x; }), 1, 0.036);
    EXPECT_NEAR(average(z, [](double x) { return x > 2; }), 0.02275, 0.0038);
  }
  const auto dice = random_below({n}, std::int64_t{6}).to_vector<double>();
  EXPECT_EQ(std::set(dice.begin(), dice.end()), (std::set<double>{0, 1, 2, 3, 4, 5}));
  for (int face = 0; face < 6; ++face) {
    EXPECT_NEAR(average(dice, [face](double x) { return x == face; }), 1.0 / 6, 0.0094);
  }
}

}  // namespace
}  // namespace weft::detail
