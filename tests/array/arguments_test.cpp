// Initial values count with their types, and the caller's functions may do whatever arrayfun's may.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/arrays.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST(InitialValues, WidenTheResult) {
  const Array big = vector_of({2'000'000'000, 2'000'000'000, 1});
  EXPECT_THAT(values(reduce(big, std::int64_t{0}, std::plus())), ElementsAre(4'000'000'001));
  EXPECT_THAT(values(exclusive_scan(big, std::int64_t{0}, std::plus())), ElementsAre(0, 2e9, 4e9));
  EXPECT_THAT(values(exclusive_scan_by_key(zeros({3}), big, std::int64_t{1}, std::multiplies())),
              ElementsAre(1, 2e9, 4e18));
  EXPECT_THAT(values(reduce(vector_of<std::uint8_t>({200, 100}), 1, std::multiplies())), ElementsAre(20'000));
  EXPECT_THAT(values(reduce(vector_of({0x1p24F, 1.0F}), 0.1)), ElementsAre(0.1 + (0x1p24 + 1)));
  EXPECT_EQ(reduce(vector_of({1.0F}), 0).dtype(), f32);
}

TEST(AddedIntegers, AccumulateIn64Bits) {
  const Array bytes = vector_of<std::uint8_t>({200, 100, 250, 250});
  const Array keys = vector_of({1, 1, 2, 2});
  EXPECT_THAT(values(reduce(bytes, 0)), ElementsAre(800));
  EXPECT_THAT(values(reduce(cast(bytes, u32), -1000)), ElementsAre(-200));
  EXPECT_THAT(values(reduce_by_key(keys, bytes).second), ElementsAre(300, 500));
  EXPECT_THAT(values(reduce_by_key(keys, bytes > 100).second), ElementsAre(1, 2));
  EXPECT_THAT(values(inclusive_scan(bytes)), ElementsAre(200, 300, 550, 800));
  EXPECT_THAT(values(inclusive_scan_by_key(keys, bytes)), ElementsAre(200, 300, 250, 500));
  EXPECT_THAT(values(exclusive_scan_by_key(keys, bytes, std::uint8_t{100})), ElementsAre(100, 300, 100, 350));
  const auto scaled = [](const Array& x) { return cast(x, i32) * 8'000'000; };
  EXPECT_THAT(values(transform_reduce(bytes, scaled, 0)), ElementsAre(6.4e9));
  EXPECT_THAT(values(matmul(vector_of({-1, 2}), vector_of({3U, 1U}))), ElementsAre(-1));
}

TEST(CallersArithmetic, StaysInRangeAsWeftsOwnDoes) {
  const Array counted = cast(iota(3000), f64);
  EXPECT_THAT(values(inclusive_scan(counted, std::multiplies())), Each(0));
  EXPECT_THAT(values(inclusive_scan_by_key(iota(3000) / 1500, counted % 1500, std::multiplies())), Each(0));
  EXPECT_THAT(values(reduce(counted + 1, 0.0, [](const Array& a, const Array& b) { return b * a; })),
              ElementsAre(0));
  EXPECT_THAT(values(reduce(vector_of({1e308, 1e308}), -1e308)), ElementsAre(1e308));
  const Array sparse = select(iota(3000) % 3 == 0, 1 / (counted + 1), 0);
  EXPECT_TRUE(std::ranges::is_sorted(values(inclusive_scan(sparse, std::plus()))));
  EXPECT_TRUE(std::ranges::is_sorted(values(inclusive_scan_by_key(zeros({3000}), sparse))));
}

TEST(ScatteredSums, StayInRange) {
  // A thread that starts in the second half meets the two positive terms first.
  Array terms = zeros({400'000});
  terms(vector_of({0, 399'997, 399'998})) = vector_of({-1e308, 1e308, 1e308});
  EXPECT_THAT(values(accumarray(zeros({400'000}, i32), terms, 1)), ElementsAre(1e308));
  const auto twice = [](const Array& x) { return scatter_add(x, vector_of({0, 0}), 1e308); };
  EXPECT_THAT(values(twice(vector_of({-1e308, 2.0}))), ElementsAre(1e308, 2));
  EXPECT_THAT(values(arrayfun(twice, vector_of({-1e308}))), ElementsAre(1e308));
}

TEST(CallersFunctions, MayIndexLoopAndBranch) {
  for (const int n : {3, 100}) {
    const Array key = eval(iota(n) * 37 % 101);
    const std::vector<int> keys = key.to_vector<int>();
    const auto digit_sum = [&](const Array& position) {
      Var rest = key(position);
      Var total = std::int64_t{0};
      loop_while([&] { return rest > 0; },
                 [&] {
                   when(rest % 10 > 0, [&] { total += rest % 10; });
                   rest /= 10;
                 });
      return Array(total);
    };
    const auto on_host = [&](int k) { return keys[k] % 10 + keys[k] / 10 % 10 + keys[k] / 100; };
    const auto less = [&](const Array& a, const Array& b) { return digit_sum(a) < digit_sum(b); };
    std::vector<int> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, on_host);

    EXPECT_EQ(sort(iota(n), 0, less).to_vector<int>(), order);
    const auto in_kernel = [&](const Array& zero) { return argsort(iota(n) + zero, 0, less); };
    EXPECT_EQ(arrayfun(in_kernel, iota(1)).to_vector<int>(), order);
    const auto least = [&](const Array& a, const Array& b) { return select(less(b, a), b, a); };
    EXPECT_EQ(reduce(flip(iota(n)), n - 1, least).item<int>(), 0);
    EXPECT_EQ(count_if(iota(n), [&](const Array& k) { return digit_sum(k) > 9; }).item<int>(),
              std::ranges::count_if(order, [&](int k) { return on_host(k) > 9; }));
    EXPECT_REFUSED(sort(iota(n + 1), 0, less), out_of_bounds, "is out of bounds");
  }
}

TEST(CallersFunctions, SeeOnlyRealElementsOfALongScan) {
  const Array key = eval(iota(3000) * 37 % 1009);
  const auto greatest = [&](const Array& a, const Array& b) { return select(key(a - 5) < key(b - 5), b, a); };
  const Array running = inclusive_scan(iota(3000) + 5, greatest);
  EXPECT_EQ(values(key(running - 5)), values(cummax(key)));
}

}  // namespace
}  // namespace weft::test
