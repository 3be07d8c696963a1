#include <complex>

#include "support/arrays.h"

namespace weft::test {
namespace {

using experimental::Counters;
using testing::ElementsAre;
using testing::HasSubstr;

/// Expects `f` to give the same inside arrayfun as when it is called directly on each element.
template <class F>
Array traced_and_direct(F f, const Array& x) {
  const Array traced = arrayfun(f, x);
  std::vector<double> direct;
  for (std::int64_t k = 0; k < x.numel(); ++k) {
    for (const double y : values(f(x(k)))) direct.push_back(y);
  }
  EXPECT_EQ(values(traced), direct);
  return traced;
}

Array patch_distance(const Array& p, const Array& q) { return sum(square(p - q)) / numel(p); }

TEST(Arrayfun, AllPairsOfCapturedColumnsAreOneKernel) {
  const int n = 3;
  const Array patches = from_host(std::vector{1.0, 2.0, 4.0, 6.0, 0.0, 0.0}, {2, n});
  const Counters counters;
  const Array d = arrayfun(
      [&](const Array& k) { return patch_distance(patches(all, k / n), patches(all, k % n)); }, iota(n * n));
  EXPECT_THAT(values(d), ElementsAre(0, 12.5, 2.5, 12.5, 0, 26, 2.5, 26, 0));
  EXPECT_EQ(counters.launches(), 1);
}

TEST(Arrayfun, ArgumentsBroadcastAndWindowsHaveKnownShapes) {
  const Array image = counting({6, 5});
  const Array sums = arrayfun(
      [&](const Array& r, const Array& c, const Array& scale) {
        const Array window = image(range(r - 1, r + 2), range(2 * (c / 2) - 2, c / 2 * 2 + 1));
        EXPECT_THAT(window.shape(), ElementsAre(3, 3));
        return sum(window) / window.numel() * scale;
      },
      cast(iota(2), i32) + 1, transpose(iota(2) * 2 + 2), 10);
  EXPECT_THAT(sums.shape(), ElementsAre(2, 2));
  EXPECT_THAT(values(sums), ElementsAre(70, 80, 190, 200));
}

TEST(Arrayfun, ReturnsTuplesAndArraysWithTheirAxesFirst) {
  const auto [flag, powers, z] =
      arrayfun([](const Array& x) { return std::tuple{x > 1, stack({x, x * x}), make_complex(x, 1)}; },
               counting({1, 3}));
  EXPECT_EQ(flag.dtype(), boolean);
  EXPECT_THAT(values(flag), ElementsAre(0, 0, 1));
  EXPECT_THAT(powers.shape(), ElementsAre(2, 1, 3));
  EXPECT_THAT(values(powers), ElementsAre(0, 0, 1, 1, 2, 4));
  EXPECT_EQ(z(2).item<std::complex<double>>(), std::complex(2.0, 1.0));
  EXPECT_THAT(values(arrayfun([](const Array&) { return 2.5; }, iota(2))), ElementsAre(2.5, 2.5));
}

TEST(Arrayfun, NestsAsALoop) {
  const Array x = counting({4});
  const Counters counters;
  const auto outer = [&](const Array& n) {
    const auto [pairs, z] =
        arrayfun([&](const Array& j) { return std::pair{stack({x(j), n}), make_complex(j, n)}; }, iota(n));
    return sum(pairs(0, all) * pairs(1, all)) + imag(sum(z));
  };
  EXPECT_THAT(values(arrayfun(outer, iota(5))), ElementsAre(0, 1, 6, 18, 40));
  EXPECT_EQ(counters.launches(), 1);
}

TEST(Arrayfun, SlicesAndMasksMayDependOnTheData) {
  const Array starts = vector_of({0, 2, 2, 5});
  const Array columns = vector_of({1, 3, 0, 1, 2});
  const Array x = vector_of({1.0, 10.0, 100.0, 1000.0});
  const auto row = [&](const Array& r) {
    const Array entries = x(columns(range(starts(r), starts(r + 1))));
    return stack({sum(entries), numel(entries(entries > 5)),
                  sum(entries * entries(range(numel(entries) - 1, -1, -1)))});
  };
  EXPECT_THAT(values(traced_and_direct(row, iota(3))), ElementsAre(1010, 2, 20'000, 0, 0, 0, 111, 2, 300));
}

TEST(Arrayfun, LocalArraysOutgrowTheirFirstScratch) {
  const auto f = [](const Array& n) {
    Var squares = zeros({n}, i64);
    loop(0, n, [&](const Array& j) { squares(n - 1 - j) = j * j; });
    return squares(0) + sum(squares(squares < 10));
  };
  EXPECT_THAT(values(arrayfun(f, vector_of({1, 20'000, 3}))), ElementsAre(0, 19'999.0 * 19'999 + 14, 9));
}

TEST(Arrayfun, AReductionOfCapturedDataIsDoneOnce) {
  const Array w = counting({100'000});
  EXPECT_EQ(arrayfun([&](const Array& x) { return x / max(w + 1); }, w)(50'000).item<double>(), 0.5);
}

TEST(Arrayfun, AnUnrolledStencilStaysSmall) {
  const auto f = [](const Array& x) {
    Array v = x + cast(iota(30), f64);
    for (int n = 29; n > 0; --n) v = (v(range(0, n)) + v(range(1, n + 1))) / 2;
    return v(0);
  };
  EXPECT_THAT(values(arrayfun(f, counting({2}))), ElementsAre(14.5, 15.5));
}

TEST(Arrayfun, ChangingCapturesCompileAtMostThreeTimes) {
  const Counters counters;
  for (int k = 2; k < 50; ++k) {
    const Array w = counting({k});
    const double gain = 0.25 * k;
    const Array y =
        arrayfun([&](const Array& x) { return sum(w * x) * gain + w(k / 2); }, counting({60 - k}));
    EXPECT_EQ(values(y)[1], k * (k - 1) / 2.0 * gain + std::floor(k / 2.0));
  }
  EXPECT_LE(counters.compilations(), 3);
}

TEST(ControlFlow, RunsTracedAndDirectlyAlike) {
  const Array w = vector_of({0.5F, 0.25F, 0.5F, 4.0F});
  const auto f = [&](const Array& x) {
    Var total = 0.0F;
    loop(0, abs(x), [&](const Array& j) {
      total += w(j);
      break_if(total > 1);
    });
    when(x < 0, [&] { total = -total; }, [&] { total += 1; });
    loop_while([&] { return abs(total) < 10; }, [&] { total *= 2; });
    return total;
  };
  EXPECT_THAT(values(traced_and_direct(f, vector_of({0, 2, -1, -4, 100}))),
              ElementsAre(16, 14, -16, -10, 18));
}

TEST(ControlFlow, BreakLeavesOnlyTheInnermostLoopEvenFromABranch) {
  const auto f = [](const Array& n) {
    Var count = 0;
    loop(0, 3, [&](const Array&) {
      loop(0, 10, [&](const Array& j) {
        when(j >= n, [&] { break_if(true); });
        count += 1;
      });
    });
    return count;
  };
  EXPECT_THAT(values(traced_and_direct(f, iota(3) * 6)), ElementsAre(0, 18, 30));
}

TEST(Var, IsAWritableLocalArray) {
  const Array data = vector_of({0, 2, 2, 1, 2, 0});
  const auto histogram = [&](const Array& n) {
    Var counts = zeros({3}, i32);
    loop(0, n, [&](const Array& j) { counts(data(j)) += 1; });
    counts(counts == 0) = -1;
    return counts;
  };
  EXPECT_THAT(values(traced_and_direct(histogram, vector_of({3, 6}))), ElementsAre(1, -1, 2, 2, 1, 3));
}

TEST(Var, EarlierReadsKeepTheirValues) {
  const auto f = [](const Array& x) {
    Var v = x + counting({4});
    const Array before = v * 10;
    Var other = v;
    loop(0, 2, [&](const Array&) { v(range(1, 4)) = v(range(0, 3)); });
    other = other(range(3, -1, -1));
    Array plain = other;
    plain(vector_of({1, 1})) = stack({-1, -2});
    return concatenate({before, v, other, plain});
  };
  EXPECT_THAT(values(traced_and_direct(f, counting({2}))(all, 1)),
              ElementsAre(10, 20, 30, 40, 1, 1, 1, 2, 4, 3, 2, 1, 4, -2, 2, 1));
}

TEST(Bounds, TheErrorGivesIndexExtentLowestElementAndLine) {
  const Array a = counting({10});
  const std::string line = "arrayfun_test.cpp:" + std::to_string(__LINE__ + 1);
  const auto f = [&](const Array& k) { return a(k / 2001 * 5); };
  const std::string message = refusal(Code::out_of_bounds, [&] { (void)arrayfun(f, iota(100'000)); });
  EXPECT_THAT(message, HasSubstr("index 10 is out of bounds for an array of 10 elements (element 4002, at "));
  EXPECT_THAT(message, HasSubstr(line));
  EXPECT_EQ(arrayfun(f, iota(4002))(4001).item<double>(), 5);
}

TEST(Bounds, AreCheckedOnlyForAccessesThatHappen) {
  const Array a = counting({3});
  const Array wild = vector_of({0, 1 << 30});
  const auto guarded = [&](const Array& k) {
    Var y = -1.0;
    when(k < 3, [&] { y = a(k); });
    when(k < 0, [&] { y = a(1LL << 40) + sum(a(wild)) + sum(a(range(0, 1 << 30))); });
    return y + sum(a(range(k + 100, 50)));
  };
  EXPECT_THAT(values(arrayfun(guarded, iota(5))), ElementsAre(0, 1, 2, -1, -1));
  EXPECT_REFUSED(arrayfun([&](const Array& k) { return select(k < 3, a(k), 0); }, iota(5)), out_of_bounds,
                 "element 3");
}

TEST(Bounds, CoverUnusedElementsLocalsAndTracedSizes) {
  const Array a = counting({4});
  EXPECT_REFUSED(arrayfun([&](const Array& k) { return a(range(k, k + 3))(0); }, iota(3)), out_of_bounds,
                 "index 4");
  EXPECT_REFUSED(arrayfun([&](const Array& k) { return a(stack({0, k}))(0); }, iota(6)), out_of_bounds,
                 "element 4");
  const auto write = [](const Array& k) {
    Var v = zeros({2});
    v(k) = 1;
    return v;
  };
  EXPECT_REFUSED(arrayfun(write, iota(3)), out_of_bounds, "index 2");
  EXPECT_REFUSED(arrayfun([&](const Array& k) { return sum(a + iota(k + 1)); }, iota(3)), size_mismatch,
                 "extents 4 and 2 along axis 0 do not broadcast (element 1");
  EXPECT_REFUSED(arrayfun([&](const Array& k) { return min(iota(1 - k)); }, iota(2)), invalid_argument,
                 "no elements");
  EXPECT_REFUSED(arrayfun([&](const Array& k) { return sum(ones({-k})); }, iota(2)), invalid_argument,
                 "negative");
  const auto endless = [&](const Array& k) { return sum(a(range(k, INT64_MAX, 2))); };
  EXPECT_REFUSED(arrayfun(endless, iota(2)), out_of_bounds, "element 0");
  const auto wraps = [&](const Array& k) { return sum(a(range(k - 1, k + 1))); };
  EXPECT_REFUSED(arrayfun(wraps, vector_of({1U, 0U})), out_of_bounds, "wrapped around");
}

TEST(Misuse, AssigningAnOuterArrayNamesVar) {
  const auto f = [](const Array& x) {
    Array total = x;
    loop(0, 3, [&](const Array& j) { total = total + j; });
    return total;
  };
  EXPECT_REFUSED(arrayfun(f, iota(2)), tracing, "declare it as a Var");
  Array outside = zeros({2});
  EXPECT_REFUSED(arrayfun([&](const Array& k) { return outside(k) = 1, k; }, iota(2)), tracing,
                 "declared outside");
  Var shared = 0.0;
  EXPECT_REFUSED(arrayfun([&](const Array& k) { return shared += k, k; }, iota(2)), tracing,
                 "run in parallel");
  EXPECT_THAT(values(outside + shared), ElementsAre(0, 0));
}

TEST(Misuse, AVarKeepsItsTypeAndShape) {
  const auto f = [](const Array& x) {
    Var total = 0.0F;
    total += x;
    return total;
  };
  EXPECT_REFUSED(arrayfun(f, counting({2})), type_mismatch, "holds f32 and cannot be given f64");
  EXPECT_REFUSED(f(1.0), type_mismatch, "arrayfun_test.cpp");
  Var count = 0;
  EXPECT_REFUSED(count = 0.5, type_mismatch, "holds i32");
  EXPECT_REFUSED(count = zeros({2}, i32), size_mismatch, "shape {2} does not broadcast to shape {}");
}

TEST(Misuse, TracedValuesDoNotEscape) {
  std::vector<Array> kept;
  (void)arrayfun([&](const Array& x) { return kept.emplace_back(x + 1); }, iota(2));
  EXPECT_REFUSED(kept[0] + 1, tracing, "escaped");
  EXPECT_REFUSED(kept[0].item<int>(), tracing, "escaped");
  EXPECT_REFUSED(arrayfun([&](const Array& x) { return x + kept[0]; }, iota(2)), tracing, "escaped");
  const auto from_loop = [&](const Array& x) {
    loop(0, 2, [&](const Array& j) { kept.push_back(x + j); });
    return kept.back();
  };
  EXPECT_REFUSED(arrayfun(from_loop, iota(2)), tracing, "Var declared before the loop");
}

TEST(ControlFlow, AnEndlessLoopMayStartBelowZero) {
  const auto steps_to_three = [](const Array& first) {
    Var steps = 0;
    loop(first, INT64_MAX, [&](const Array& j) {
      break_if(j == 3);
      steps += 1;
    });
    return Array(steps);
  };
  EXPECT_THAT(values(arrayfun(steps_to_three, iota(4) - 2)), ElementsAre(5, 4, 3, 2));
  EXPECT_THAT(values(arrayfun([&](const Array&) { return steps_to_three(-2); }, iota(2))), ElementsAre(5, 5));
}

TEST(Misuse, TheHostCannotSeeTracedValuesOrSizes) {
  EXPECT_REFUSED(arrayfun([](const Array& x) { return x.item<int>(); }, iota(2)), tracing,
                 "use when, select or loop");
  EXPECT_REFUSED(arrayfun([](const Array& n) { return iota(n).numel(); }, iota(2)), tracing, "use numel(a)");
  EXPECT_REFUSED(arrayfun([](const Array& n) { return iota(n); }, iota(2)), tracing,
                 "depends on the element");
  EXPECT_REFUSED(break_if(true), tracing, "no loop");
  EXPECT_REFUSED(when(iota(2) > 0, [] {}), size_mismatch, "use any_of");
}

TEST(Misuse, AnErrorCaughtInsideTheFunctionLeavesTheTraceWhole) {
  const auto f = [](const Array& x) {
    Var y = x;
    EXPECT_REFUSED(loop(0, 3, [&](const Array&) { y += 1, y = 0.5; }), type_mismatch, "holds i64");
    return y + 1;
  };
  EXPECT_THAT(values(arrayfun(f, iota(2))), ElementsAre(1, 2));
}

}  // namespace
}  // namespace weft::test
