// What whole programs cost between their kernels: launches, copies, compilations and IR.
#include <ranges>
#include <thread>

#include "array/replay.h"
#include "support/arrays.h"

namespace weft::test {
namespace {

using experimental::Counters;
using testing::Each;
using testing::ElementsAre;

/// The launches of one turn, once a loop has settled.
std::int64_t settled_launches(const std::function<void()>& turn) {
  constexpr int turns = 8;
  for (int k = 0; k < turns; ++k) turn();
  const Counters counters;
  for (int k = 0; k < turns; ++k) turn();
  EXPECT_EQ(counters.compilations(), 0);
  return counters.launches() / turns;
}

/// Its temporaries are gone when it returns, as they are in an Octave statement.
Array next_column(const Array& a, int j) { return a(all, j) + 2 * a(all, j - 1); }

TEST(InPlace, ASliceThatReadsItselfAndItsNeighbourIsOneKernel) {
  Array a = eval(counting({3, 3000}) * 0 + 1);
  const Counters counters;
  for (int j = 1; j < 4; ++j) a(all, j) = next_column(a, j);
  EXPECT_EQ(counters.launches(), 3);
  EXPECT_EQ(counters.allocated_bytes(), 0);
  EXPECT_THAT(values(a(1, range(0, 5))), ElementsAre(1, 3, 7, 15, 1));
}

TEST(InPlace, TheRightSideKeepsItsValues) {
  Array a = counting({2, 5000});
  const Array side = next_column(a, 1);
  a(all, 1) = side;
  const Counters counters;
  a(all, 1) = 0.0;
  EXPECT_THAT(values(side), ElementsAre(2, 5));
  EXPECT_LT(counters.allocated_bytes(), 100);
}

TEST(InPlace, TemporariesThatLingerCostOnlyTheirSlices) {
  Array a = counting({4, 5000});
  const Counters counters;
  a(all, 1) = a(all, 1) + 2 * a(all, 0);
  EXPECT_THAT(values(a(all, 1)), ElementsAre(4, 7, 10, 13));
  EXPECT_LT(counters.allocated_bytes(), 200);
}

TEST(InPlace, InterleavedPointsDoNotOverlap) {
  Array u = counting({10'001});
  const auto averages = [](const Array& x) { return (x(range(0, 9999, 2)) + x(range(2, 10'001, 2))) * 2; };
  const Counters counters;
  u(range(1, 10'000, 2)) = averages(u);
  EXPECT_EQ(counters.allocated_bytes(), 0);
  EXPECT_THAT(values(u(range(0, 5))), ElementsAre(0, 4, 2, 12, 4));
}

TEST(InPlace, AnOverlappingStencilIsOnePass) {
  Array u = counting({10'000});
  const Counters counters;
  u(range(1, 9999)) = u(range(0, 9998)) + u(range(2, 10'000));
  EXPECT_EQ(u(9999).item<double>(), 9999);
  EXPECT_EQ(counters.launches(), 1);
  EXPECT_EQ(counters.allocated_bytes(), 10'000 * 8);
  EXPECT_THAT(values(u(range(0, 4))), ElementsAre(0, 2, 4, 6));
}

TEST(InPlace, AnotherThreadNeverSeesTheRightSideChange) {
  for (int round = 0; round < 50; ++round) {
    Array a = eval(counting({500, 20}) * 0 + 1);
    const Array side = next_column(a, 1);
    const std::jthread reader([&] { EXPECT_THAT(values(side), Each(3)); });
    a(all, 1) = side;
  }
}

TEST(MaskedUpdate, OfManyElementsNeedsNoGatherOrScatter) {
  Array a = counting({3, 2});
  const Array b = eval(a * 10);
  const Array scale = sum(b) / 75;
  const Array mask = eval(a != 1 && a != 4);
  a(mask) = scale * a(mask) - b(mask) + 0.5;
  const Counters counters;
  EXPECT_THAT(values(a * 2), ElementsAre(1, 2, -31, -47, 8, -79));
  EXPECT_EQ(counters.launches(), 1);
  // Elements that another mask or a shift selects are in other places.
  Array c = counting({4});
  c(c > 1) = c(c < 2) + 10;
  EXPECT_THAT(values(c), ElementsAre(0, 1, 10, 11));
  const Array large = eval(c > 0);
  c(large) = circshift(c(large), 1) + iota(3);
  EXPECT_THAT(values(c), ElementsAre(0, 11, 2, 12));
}

TEST(Appending, TakesAmortisedConstantMemoryAlongEitherAxis) {
  constexpr int turns = 400;
  for (const int axis : {0, 1}) {
    const Array piece = counting(axis == 0 ? Shape{1, 3} : Shape{3, 1});
    Array history = piece;
    Array halfway;
    const Counters counters;
    for (int k = 1; k < turns; ++k) {
      history = concatenate({history, piece + k}, axis);
      if (k == turns / 2) halfway = history;
    }
    EXPECT_LT(counters.allocated_bytes(), 6 * turns * 3 * 8);
    EXPECT_LE(counters.compilations(), 6);
    // A second branch from an earlier value must not write over the first.
    const Array branch = concatenate({halfway, piece - 5}, axis);
    EXPECT_THAT(values(axis == 0 ? history(201, all) : history(all, 201)), ElementsAre(201, 202, 203));
    EXPECT_THAT(values(axis == 0 ? branch(201, all) : branch(all, 201)), ElementsAre(-5, -4, -3));
    history(0) = 9.0;
    EXPECT_EQ(halfway(0).item<double>(), 0);
    EXPECT_EQ(sum(history).item<double>(), 3 * (turns * (turns - 1) / 2 + turns) + 9);
  }
}

TEST(Steps, StoreAValueThatIsUsedAgainInTheKernelThatFirstComputesIt) {
  Array x = counting({50});
  Array y;
  EXPECT_EQ(settled_launches([&] {
              x = x / 2 + 1;
              y = eval(x * x);
            }),
            1);
  EXPECT_EQ(values(y), values(square(x)));
}

TEST(Steps, DoNotStoreANamedValueThatIsUsedOnce) {
  const Array x = counting({50});
  const Counters counters;
  for (int k = 0; k < 10; ++k) {
    const Array once = exp(x / 100);
    (void)eval(once + x);
  }
  EXPECT_EQ(counters.allocated_bytes(), 10 * 50 * 8);
}

TEST(Steps, StopStoringAValueThatIsNoLongerUsedAgain) {
  const Array x = counting({50});
  const auto bytes_of_turn = [&](bool reuses) {
    const Array shared = exp(x / 100);
    const Counters counters;
    (void)eval(shared + x);
    const std::int64_t bytes = counters.allocated_bytes();
    if (reuses) (void)eval(shared - x);
    return bytes / 400;
  };
  EXPECT_THAT(
      (std::vector{bytes_of_turn(true), bytes_of_turn(true), bytes_of_turn(false), bytes_of_turn(false)}),
      ElementsAre(1, 2, 2, 1));
}

TEST(Steps, GiveResultsThatShareTheirInputsOneKernel) {
  Array u = counting({60});
  Array v = eval(u * 0 + 1);
  const auto turn = [](Array& a, Array& b) {
    const Array next = circshift(a, 1) - circshift(b, -1) + a / 2 - b / 4;
    b = circshift(b, 1) + circshift(a, -1) - a / 4 + b / 2;
    a = next;
  };
  Array p = u;
  Array q = v;
  EXPECT_EQ(settled_launches([&] { turn(u, v); }), 1);
  for (int k = 0; k < 16; ++k) {
    turn(p, q);
    p = from_host(values(p));
    q = from_host(values(q));
  }
  EXPECT_EQ(values(u), values(p));
  EXPECT_EQ(values(v), values(q));
}

TEST(Steps, OfCoupledArraysSettleWithNoEval) {
  Array x = counting({4}) / 8;
  Array y = x + 1;
  std::array<double, 2> last{3.0 / 8, 11.0 / 8};
  const Counters counters;
  for (int t = 0; t < 1000; ++t) {
    const Array force = x * (1 - x * x) - y / 8;
    x += y / 64;
    y += force / 64;
    last = {last[0] + last[1] / 64, last[1] + (last[0] * (1 - last[0] * last[0]) - last[1] / 8) / 64};
  }
  EXPECT_THAT(last, ElementsAre(x(3).item<double>(), y(3).item<double>()));
  EXPECT_LE(counters.compilations(), 6);
  EXPECT_LE(counters.launches(), 200);
}

TEST(Steps, StoreAnAccumulatorBesideTheArrayThatItFollows) {
  Array u = counting({40});
  Array peak = u;
  const auto turn = [&] {
    u = eval(circshift(u, 1) / 2 + 15);
    peak = maximum(peak, u);
  };
  for (int k = 0; k < 150; ++k) turn();
  const Counters counters;
  for (int k = 0; k < 150; ++k) turn();
  EXPECT_EQ(counters.compilations(), 0);
  EXPECT_EQ(counters.launches(), 150);
  EXPECT_THAT(values(peak(range(0, 40, 39))), ElementsAre(34.5, 39));
}

TEST(Steps, ComputeALargeCheapFluxAtBothFacesOfACell) {
  if (Device::current().id() == "reference") GTEST_SKIP() << "slow";
  const Array u = counting({40'000});
  const Array squares = u * u;
  const Counters counters;
  const Array change = eval(diff((squares(range(0, 39'999)) + squares(range(1, 40'000))) / 2));
  EXPECT_EQ(counters.launches(), 1);
  EXPECT_THAT(values(change(range(0, 3))), ElementsAre(2, 4, 6));
}

TEST(Steps, DoNotKeepDeadArraysAlive) {
  if (Device::current().id() == "reference") GTEST_SKIP() << "slow";
  constexpr std::int64_t count = 1 << 20;
  const Array start = eval(ones({count}) + counting({1}));
  Array total = start;
  const Counters counters;
  for (int k = 0; k < 12; ++k) {
    total += eval(start * 2);
    ASSERT_LE(counters.allocated_bytes() - counters.temporary_bytes(), 4 * count * 8);
  }
  EXPECT_EQ(total(5).item<double>(), 25);
}

TEST(Steps, SplitAnExpressionWhoseSizeWasUnderestimated) {
  const Array x = counting({3});
  std::vector<Array> terms(8, x);
  for (Array& term : terms) {
    for (int k = 0; k < 50; ++k) term = term + x;
    for (int k = 0; k < 10; ++k) term = term * 1;
  }
  Array total = x;
  for (const Array& term : terms | std::views::reverse) total += term;
  EXPECT_THAT(values(total), ElementsAre(0, 409, 818));
}

TEST(Replay, ServesOtherSizesSubscriptsAndNumbers) {
  Array a = counting({20, 20});
  const auto turn = [&](int k) { a(range(k, 20), k) = eval(a(range(k, 20), k - 1) * (k + 0.5)); };
  turn(3);
  const std::int64_t before = detail::replayed_launches();
  for (int k = 4; k < 9; ++k) turn(k);
  EXPECT_EQ(detail::replayed_launches() - before, 10);
  EXPECT_EQ(a(19, 8).item<double>(), 59 * 3.5 * 4.5 * 5.5 * 6.5 * 7.5 * 8.5);
  EXPECT_EQ(a(7, 8).item<double>(), 167);
}

TEST(Replay, TellsApartSizesThatWereEqualByChance) {
  const Array x = counting({40});
  const auto slice = [&](int first, int count) { return values(x(range(first, first + count)) + 0.5); };
  EXPECT_THAT(slice(3, 3), ElementsAre(3.5, 4.5, 5.5));
  EXPECT_THAT(slice(5, 2), ElementsAre(5.5, 6.5));
  EXPECT_THAT(slice(2, 3), ElementsAre(2.5, 3.5, 4.5));
}

TEST(Replay, TellsApartArraysThatWereTheSame) {
  const Array x = counting({2});
  const Array y = eval(x + 10);
  const auto difference = [](const Array& a, const Array& b) { return values(2 * a - b); };
  EXPECT_THAT(difference(x, x), ElementsAre(0, 1));
  EXPECT_THAT(difference(x, y), ElementsAre(-10, -9));
  EXPECT_THAT(difference(x, reshape(reshape(x, {1, 2}), {2})), ElementsAre(0, 1));
  EXPECT_THAT(difference(y, x), ElementsAre(20, 21));
}

TEST(Replay, ReportsACheckThatFailsLater) {
  const Array x = counting({5});
  const auto pick = [&](std::int64_t k) { return values(x(vector_of<std::int64_t>({0, k}))); };
  EXPECT_THAT(pick(3), ElementsAre(0, 3));
  EXPECT_REFUSED(pick(7), out_of_bounds, "7");
}

}  // namespace
}  // namespace weft::test
