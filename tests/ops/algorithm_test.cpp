// Sizes at which scans and sorts change their method, against the standard library.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "ops/accumulate.h"
#include "ops/generate.h"
#include "ops/scan.h"
#include "ops/sort.h"
#include "ops/special.h"
#include "support/environment.h"
#include "weft/counters.h"
#include "weft/weft.h"

namespace weft::detail {
namespace {

using Numbers = std::vector<double>;
using Positions = std::vector<std::int64_t>;

/// Small whole numbers, so there are ties and sums are exact.
Numbers numbers(std::int64_t count, bool with_nan) {
  std::mt19937 engine(static_cast<unsigned>(count));
  Numbers values(static_cast<std::size_t>(count));
  for (double& x : values)
    x = with_nan && engine() % 16 == 0 ? NAN : static_cast<double>(engine() % 101) - 50;
  return values;
}

Positions stable_order(const Numbers& values, bool descending) {
  Positions order(values.size());
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](std::int64_t k) {
    const double x = values[static_cast<std::size_t>(k)];
    return (descending ? -1 : 1) * (std::isnan(x) ? INFINITY : x);
  };
  std::ranges::stable_sort(order, {}, key);
  return order;
}

/// The middle axis of {2, length, 3}, whose lines have neighbours on both sides.
Numbers line_of(const Numbers& values, std::size_t line) {
  const std::size_t length = values.size() / 6;
  Numbers result(length);
  for (std::size_t k = 0; k < length; ++k) result[k] = values[line % 2 + 2 * (k + length * (line / 2))];
  return result;
}

std::int64_t longest() { return test::full_run() ? 1'000'003 : 20'011; }

TEST(Scan, LongVectorsTakeAFewLaunches) {
  for (const std::int64_t n : {std::int64_t{0}, std::int64_t{1024}, std::int64_t{1025}, longest()}) {
    Numbers values = numbers(n, false);
    const Array a = from_host(values);
    const experimental::Counters counters;
    const Numbers actual = scan(ir::Op::add, a, 0).to_vector<double>();
    std::partial_sum(values.begin(), values.end(), values.begin());
    EXPECT_EQ(actual, values) << n;
    if (detail::is_offloaded(a.device().context())) {
      // One pass finds the totals of blocks of 64 and one adds the carries, with one for each level between.
      const int between = n <= 64 * 64 ? 1 : n <= 64 * 64 * 64 ? 2 : 3;
      EXPECT_EQ(counters.launches(), n <= 1024 ? 1 : 2 + between) << n;
      continue;
    }
    EXPECT_EQ(counters.launches(), 1) << n;
  }
}

TEST(Scan, RunsAlongAnInnerAxisAndSkipsNaN) {
  for (const std::int64_t n : {5, 1240, 1241}) {
    Numbers values = numbers(6 * n, true);
    for (std::size_t k = 0; k < values.size(); ++k) values[k] += std::floor(static_cast<double>(k) / 16);
    const Numbers actual = scan(ir::Op::max, from_host(values, {2, n, 3}), 1).to_vector<double>();
    for (std::size_t line = 0; line < 6; ++line) {
      Numbers expected = line_of(values, line);
      std::partial_sum(expected.begin(), expected.end(), expected.begin(),
                       [](double a, double b) { return std::fmax(a, b); });
      EXPECT_THAT(line_of(actual, line), testing::Pointwise(testing::NanSensitiveDoubleEq(), expected));
    }
  }
}

TEST(Sort, IsStableWithNaNAtTheLargeEnd) {
  for (const std::int64_t n : Positions{0, 32, 33, 64, 65, 1000, longest()}) {
    const Numbers values = numbers(n, true);
    for (const bool descending : {false, true}) {
      const Sorted sorted = sort(from_host(values), 0, descending, true);
      const Positions order = stable_order(values, descending);
      EXPECT_EQ(sorted.positions.to_vector<std::int64_t>(), order) << n;
      Numbers expected;
      for (const std::int64_t k : order) expected.push_back(values[static_cast<std::size_t>(k)]);
      EXPECT_THAT(sorted.values.to_vector<double>(),
                  testing::Pointwise(testing::NanSensitiveDoubleEq(), expected));
    }
  }
}

TEST(Sort, RunsAlongAnInnerAxis) {
  constexpr std::int64_t n = 150;
  const Numbers values = numbers(6 * n, true);
  const Numbers actual = sort(from_host(values, {2, n, 3}), 1, false, true).positions.to_vector<double>();
  for (std::size_t line = 0; line < 6; ++line) {
    EXPECT_THAT(line_of(actual, line), testing::ElementsAreArray(stable_order(line_of(values, line), false)));
  }
}

TEST(Sort, InAKernelEachElementHasItsOwnLength) {
  constexpr std::int64_t n = 140;
  const Numbers values = numbers(n, true);
  const Array a = from_host(values);
  const Array orders = arrayfun(
      [&](const Array& k) {
        Var order = full({n}, std::int64_t{-1});
        order(range(0, k)) = sort(a(range(0, k)), 0, false, true).positions;
        return Array(order);
      },
      iota(n + 1));
  Positions expected;
  for (std::int64_t k = 0; k <= n; ++k) {
    Positions order = stable_order({values.begin(), values.begin() + k}, false);
    order.resize(n, -1);
    expected.insert(expected.end(), order.begin(), order.end());
  }
  EXPECT_EQ(orders.to_vector<std::int64_t>(), expected);
}

TEST(Accumulate, ManyValuesMeetInFewPlaces) {
  const std::int64_t n = longest();
  const Array counts = accumulate(ir::Op::add, iota(n) % 2, 1.0, 3, 0.0);
  EXPECT_THAT(counts.to_vector<std::int64_t>(), testing::ElementsAre((n + 1) / 2, n / 2, 0));
}

// A swap that starts from a guess of 0 must not stop there, on either side of it.
TEST(Accumulate, ExtremesOfManyValuesMeetInFewPlaces) {
  const std::int64_t n = longest();
  for (const DType type : {i16, i64, f64}) {
    const Array place = iota(n) % 2;
    const Array x = cast((1 + iota(n) / 2 % 1000) * (1 - 2 * place), type);
    const auto extremes = [&](ir::Op op, int initial) {
      return accumulate(op, place, x, 2, cast(Array(initial), type)).to_vector<std::int64_t>();
    };
    EXPECT_THAT(extremes(ir::Op::min, 5000), testing::ElementsAre(1, -1000)) << name_of(type);
    EXPECT_THAT(extremes(ir::Op::max, -5000), testing::ElementsAre(1000, -1)) << name_of(type);
  }
}

TEST(Special, InverseErrorFunctionsHoldFromTheCentreToTheFarTail) {
  Numbers small;
  for (double x = 0.999; x > 1e-300; x *= x > 1e-3 ? 0.97 : 0.01) small.push_back(x);
  const auto apply = [&](Term (*f)(const Term&)) {
    return map_terms(f64, function_work, f, from_host(small)).to_vector<double>();
  };
  const Numbers centre = apply(erfinv);
  const Numbers tail = apply(erfcinv);
  for (std::size_t k = 0; k < small.size(); ++k) {
    // The distance to the root, by a step of Newton's method in higher precision.
    const auto error = [](long double residual, long double x) {
      return static_cast<double>(std::abs(residual * std::exp(x * x) / (1.1283791671L * x)));
    };
    EXPECT_LT(error(std::erf(static_cast<long double>(centre[k])) - small[k], centre[k]), 4e-15) << small[k];
    EXPECT_LT(error(std::erfc(static_cast<long double>(tail[k])) - small[k], tail[k]), 4e-15) << small[k];
  }
}

}  // namespace
}  // namespace weft::detail
