// The limits of docs/limits.md: what lies within them works, and what lies beyond is refused.
#include <limits>

#include "array/limits.h"
#include "support/arrays.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using Longs = std::vector<std::int64_t>;

constexpr std::int64_t highest = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t lowest = std::numeric_limits<std::int64_t>::min();

template <class F>
Longs for_each_of(const Longs& numbers, F f) {
  return arrayfun(f, from_host(numbers)).template to_vector<std::int64_t>();
}

/// `make(n)` has `count` elements for n = 3, and too many for `excessive`, whether or not n is traced.
void expect_limited(const std::function<Array(const Array&)>& make, std::int64_t count,
                    std::int64_t excessive) {
  const auto measure = [&](const Array& n) { return numel(make(n)); };
  EXPECT_EQ(for_each_of({3}, measure), Longs{count});
  EXPECT_REFUSED(for_each_of({3, excessive}, measure), out_of_memory, "2^48 elements (element 1");
  EXPECT_REFUSED(make(excessive), out_of_memory, "");
}

TEST(Sizes, NoOperationMakesMoreThanTheMostElements) {
  constexpr std::int64_t root = std::int64_t{1} << 32;  // Its square wraps to 0.
  constexpr std::int64_t most = std::int64_t{1} << 48;
  expect_limited([](const Array& n) { return zeros({n, n}); }, 9, root);
  expect_limited([](const Array& n) { return zeros({n}) + zeros({1, n}); }, 9, root);
  expect_limited([](const Array& n) { return zeros({n}) + zeros({1, 1 << 20}); }, 3 << 20, most);
  expect_limited([](const Array& n) { return tile(zeros({n}), {n}); }, 9, root);
  expect_limited([](const Array& n) { return concatenate({zeros({n}), zeros({n})}); }, 6, most);
  expect_limited([](const Array& n) { return pad(zeros({1, 1}), {n, n}, {0, 0}, Border::edge); }, 16, root);
  expect_limited([](const Array& n) { return diag(zeros({n})); }, 9, root);
  expect_limited([](const Array& n) { return matmul(zeros({n, 1}), zeros({1, n})); }, 9, root);
}

TEST(Sizes, ALoopsResultsCannotWrapIntoASmallLocal) {
  const auto columns = [](const Array& n) {
    return numel(arrayfun([](const Array& k) { return full({1 << 16}, k); }, iota(n)));
  };
  EXPECT_EQ(for_each_of({2}, columns), Longs{2 << 16});
  EXPECT_REFUSED(for_each_of({std::int64_t{1} << 48}, columns), out_of_memory, "2^48 elements");
}

TEST(Sizes, BoundsThatLieFarApartDoNotWrap) {
  const Array table = counting({5});
  const auto length = [&](const Array& first, const Array& last) { return numel(table(range(first, last))); };
  const auto traced = [](const auto& f, const Longs& first, const Longs& last) {
    return values(arrayfun(f, from_host(first), from_host(last)));
  };
  EXPECT_THAT(traced(length, {1, highest, 1}, {4, -5, lowest}), ElementsAre(3, 0, 0));
  EXPECT_EQ(length(highest, -5).item<int>(), 0);
  EXPECT_REFUSED(traced(length, {-2}, {highest}), out_of_bounds, "index -2 is out of bounds");
  EXPECT_REFUSED(length(-2, highest), out_of_bounds, "index -2 is out of bounds");
  const auto backwards = [&](const Array& first, const Array& last) {
    return numel(table(range(first, last, -1)));
  };
  EXPECT_REFUSED(traced(backwards, {0}, {lowest}), out_of_bounds, "out of bounds");

  const auto steps = [](const Array& first, const Array& last) {
    Var count = 0;
    loop(first, last, [&](const Array&) {
      count += 1;
      break_if(count == 10);
    });
    return Array(count);
  };
  EXPECT_THAT(traced(steps, {2, highest, lowest, -1, highest - 2}, {5, -5, 5, highest, highest}),
              ElementsAre(3, 0, 10, 10, 2));
}

TEST(Sizes, WhatCannotBeStoredIsRefusedBeforeItIsSearched) {
  // A search for NaN in these would take hours.
  const Array vast = randu({1 << 22, 1 << 22});
  EXPECT_REFUSED(eval(sort(vast)), out_of_memory, "140737488355328 bytes");
  EXPECT_REFUSED(inv(vast), out_of_memory, "140737488355328 bytes");
  EXPECT_REFUSED(det(vast), out_of_memory, "140737488355328 bytes");
}

TEST(Scratch, HoldsTensOfThousandsOfValuesAndRefusesWhatNoMemoryCould) {
  const auto last_of_a_local = [](const Array& n) {
    Var local = iota(n);
    local(n - 1) += 1;
    return Array(local(n - 1));
  };
  EXPECT_EQ(for_each_of({1, 30'000}, last_of_a_local), (Longs{1, 30'000}));
  for (const int power : {38, 48}) {
    EXPECT_REFUSED(for_each_of({1, std::int64_t{1} << power}, last_of_a_local), out_of_memory, "local array");
  }
  EXPECT_EQ(for_each_of({2}, last_of_a_local), Longs{2});
}

/// Adds 1 to `depth` in each of `levels` nested branches, until one's level is `n`.
void descend(Var& depth, const Array& n, std::int64_t levels) {
  if (levels == 0) return;
  when(depth < n, [&] {
    depth += 1;
    descend(depth, n, levels - 1);
  });
}

TEST(Nesting, GoesHundredsDeepAndEndlessRecursionIsRefused) {
  const auto nested = [](std::int64_t levels) {
    return for_each_of({2, 1000}, [levels](const Array& n) {
      Var depth = std::int64_t{0};
      descend(depth, n, levels);
      return Array(depth);
    });
  };
  const bool from_source = Device::current().id() != "cpu" && Device::current().id() != "reference";
  const std::int64_t most = from_source ? 250 : detail::max_nesting - 1;
  EXPECT_EQ(nested(most), (Longs{2, most}));
  if (from_source) {
    EXPECT_REFUSED(nested(300), unsupported, "256 deep");
  }
  EXPECT_REFUSED(nested(highest), unsupported, "recursion that the data ends is traced for ever");
}

TEST(KernelLength, AnEndlessHostLoopIsRefused) {
  const auto unrolled = [](std::int64_t steps) {
    return for_each_of({1, 2}, [steps](const Array& n) {
      Array total = n;
      for (std::int64_t k = 0; k < steps; ++k) total = (total * n) ^ n;
      return total;
    });
  };
  EXPECT_REFUSED(unrolled(highest), unsupported, "too long for one kernel, which is traced");
  if (Device::current().id() != "reference") {
    EXPECT_REFUSED(unrolled(70'000), unsupported, "and the limit is 131072");
  }
  EXPECT_EQ(unrolled(2), (Longs{1, 14}));
}

TEST(KernelLength, TracingCanBeCancelled) {
  const auto interrupted = [](const Array& n) {
    Device::current().cancel();
    return n + 1;
  };
  EXPECT_REFUSED(for_each_of({1}, interrupted), cancelled, "cancelled");
  EXPECT_EQ(for_each_of({1}, [](const Array& n) { return n + 1; }), Longs{2});
}

}  // namespace
}  // namespace weft::test
