// Searches among knots, which guess the place on a regular grid and must find the same on any other.
#include <algorithm>
#include <cmath>
#include <limits>

#include "support/arrays.h"

namespace weft::test {
namespace {

using Numbers = std::vector<double>;
constexpr double infinity = std::numeric_limits<double>::infinity();

Numbers tabulated(int count, double (*knot)(double)) {
  Numbers knots;
  knots.reserve(count);
  for (int k = 0; k < count; ++k) knots.push_back(knot(k));
  return knots;
}

/// Regular but for rounding, nearly regular, far from it, regular only at its ends and middle, and too wide
/// for its width to be a number.
std::vector<Numbers> grids() {
  return {tabulated(41, [](double k) { return k * 0.1 - 1; }),
          tabulated(41, [](double k) { return k + 0.45 * std::sin(k); }),
          tabulated(41, [](double k) { return std::exp(k); }),
          tabulated(41, [](double k) { return k * 3 + (k - 20) * (k - 40) * k / 500; }),
          {-1e308, -1, 0, 1, 1e308},
          {2, 3}};
}

/// Each knot, its nearest neighbours, and points between and beyond.
Numbers points_around(const Numbers& knots) {
  Numbers points{-infinity, -1e300, 1e300, infinity};
  for (const double x : knots)
    points.insert(points.end(),
                  {x, std::nextafter(x, -infinity), std::nextafter(x, infinity), x + 0.03, x * 1.7});
  return points;
}

TEST(Search, BoundsAreThoseOfBisection) {
  std::vector<Numbers> tables = grids();
  tables.insert(tables.end(), {{}, {1}, {1, 1}, {0, 1, 1, 1, 4}, {-infinity, 0, 1, infinity}});
  for (const Numbers& table : tables) {
    const Numbers points = points_around(table);
    Numbers below;
    Numbers up_to;
    for (const double x : points) {
      below.push_back(static_cast<double>(std::ranges::lower_bound(table, x) - table.begin()));
      up_to.push_back(static_cast<double>(std::ranges::upper_bound(table, x) - table.begin()));
    }
    EXPECT_EQ(values(lower_bound(from_host(table), from_host(points))), below);
    EXPECT_EQ(values(upper_bound(from_host(table), from_host(points))), up_to);
  }
}

TEST(Search, InterpolationTakesThePieceThatHoldsThePoint) {
  for (const Numbers& knots : grids()) {
    Numbers points = points_around(knots);
    std::erase_if(points, [&](double x) { return x < knots.front() || x > knots.back(); });
    const auto found = [&](Interpolation method) {
      return values(interp1(from_host(knots), counting({std::ssize(knots)}), from_host(points), method));
    };
    const Numbers previous = found(Interpolation::previous);
    const Numbers next = found(Interpolation::next);
    const Numbers nearest = found(Interpolation::nearest);
    const Numbers linear = found(Interpolation::linear);
    for (std::size_t k = 0; k < points.size(); ++k) {
      const double x = points[k];
      const auto left = std::ranges::upper_bound(knots, x) - knots.begin() - 1;
      const auto right = std::ranges::lower_bound(knots, x) - knots.begin();
      EXPECT_EQ(previous[k], left) << x;
      EXPECT_EQ(next[k], right) << x;
      EXPECT_EQ(nearest[k], x >= knots[left] / 2 + knots[right] / 2 ? right : left) << x;
      const double fraction = left == right ? 0 : (x - knots[left]) / (knots[right] - knots[left]);
      EXPECT_NEAR(linear[k], static_cast<double>(left) + fraction, 1e-12) << x;
    }
  }
}

// Bisection needs all the knots in order, so only a direct lookup can find these.
TEST(Search, ARegularGridIsReadOnlyAtItsEndsItsMiddleAndThePoint) {
  Numbers table(1001, 2000);
  for (const int k : {0, 500, 700, 701, 1000}) table[k] = k;
  EXPECT_THAT(values(upper_bound(from_host(table), vector_of({700.0, 700.2, 700.9}))), testing::Each(701));
}

}  // namespace
}  // namespace weft::test
