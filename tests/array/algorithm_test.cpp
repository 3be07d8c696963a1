#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <limits>
#include <numeric>
#include <random>
#include <set>

#include "support/arrays.h"
#include "support/environment.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsNan;
using Longs = std::vector<std::int64_t>;

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

Longs longs(const Array& a) { return a.to_vector<std::int64_t>(); }

Longs scrambled(std::size_t count, std::int64_t limit) {
  std::mt19937_64 random(count);
  Longs data(count);
  std::ranges::generate(
      data, [&] { return static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(limit)); });
  return data;
}

/// Composes maps x -> m x + c modulo 251, packed as 256 m + c: associative, but not commutative.
const auto compose = [](const auto& f, const auto& g) {
  return (f / 256 * (g / 256) % 251) * 256 + (f % 256 * (g / 256) + g % 256) % 251;
};

Longs random_maps(std::size_t count) {
  Longs maps = scrambled(count, 250 * 251);
  for (std::int64_t& x : maps) x = (x / 251 + 1) * 256 + x % 251;
  return maps;
}

TEST(Transform, TakesSeveralInputsOfOneLength) {
  const Array a = counting({2, 2});
  const Array y =
      transform(a, iota(4), a, [](const Array& p, const Array& q, const Array& r) { return p * q + r; });
  EXPECT_THAT(y.shape(), ElementsAre(2, 2));
  EXPECT_THAT(values(y), ElementsAre(0, 2, 6, 12));
  EXPECT_REFUSED(transform(a, iota(3), std::plus<Array>()), size_mismatch,
                 "transform: the inputs have 4 and 3 elements");
  EXPECT_REFUSED(transform(a, iota(1), std::plus<Array>()), size_mismatch, "4 and 1 elements");
}

TEST(UserOperators, NeedNotCommute) {
  for (const std::size_t n : {0, 2, 300'001}) {
    const Longs maps = random_maps(n);
    const Array a = from_host(maps);
    Longs expected(n);
    std::partial_sum(maps.begin(), maps.end(), expected.begin(), compose);
    EXPECT_EQ(longs(inclusive_scan(a, compose)), expected);
    EXPECT_EQ(reduce(a, 700, compose).item<std::int64_t>(),
              std::accumulate(maps.begin(), maps.end(), 700L, compose));
    std::exclusive_scan(maps.begin(), maps.end(), expected.begin(), 700L, compose);
    EXPECT_EQ(longs(exclusive_scan(a, 700, compose)), expected);
  }
}

TEST(Scan, OfLongLinesAlongEitherAxis) {
  const std::int64_t n = Device::current().id() == "cpu" ? 1'100'000 : 1240;
  const Array k = iota(n);
  const Array lines = stack({k, 2 * k}, 1);
  const Array expected = stack({k * (k + 1) / 2, k * (k + 1)}, 1);
  EXPECT_TRUE(all_of(cumsum(lines) == expected).item<bool>());
  EXPECT_TRUE(all_of(cumsum(transpose(lines), 1) == transpose(expected)).item<bool>());
}

TEST(UserOperators, NeverSeePadding) {
  // Any value but 1 and 2 would be out of bounds.
  const Array table = vector_of({1L, 2L});
  const auto larger = [&](const Array& a, const Array& b) { return maximum(table(a - 1), table(b - 1)); };
  const Array a = 1 + cast(iota(5003) == 4000, i64);
  EXPECT_EQ(reduce(a, 1, larger).item<int>(), 2);
  EXPECT_EQ(sum(inclusive_scan(a, larger)).item<int>(), 5003 + 1003);
  EXPECT_REFUSED(reduce(a, 0, larger), out_of_bounds, "index -1");
}

TEST(UserOperators, KeepTheirTypeAndMayNotWriteOutside) {
  const Array a = cast(iota(4), f32);
  EXPECT_EQ(transform_reduce(a, [](const Array& x) { return x * x; }, 1.0).item<double>(), 15);
  EXPECT_EQ(reduce(a, 0.5).item<float>(), 6.5F);
  EXPECT_REFUSED(transform_reduce(
                     a, [](const Array& x) { return x; }, 0),
                 type_mismatch, "returns f32 where i64 is needed");
  Array outside = 0.0F;
  EXPECT_REFUSED(reduce(a, 0, [&](const Array& x, const Array&) { return outside = x; }), tracing,
                 "declared outside");
  EXPECT_REFUSED(inclusive_scan(a > 0, std::plus<Array>()), type_mismatch,
                 "returns i32 where bool is needed");
  EXPECT_REFUSED(count_if(a, {}), invalid_argument, "empty");
  EXPECT_REFUSED(transform_reduce(a, {}, 0), invalid_argument, "empty");
  EXPECT_EQ(transform_reduce(vector_of({5, -1}), std::identity(), std::uint64_t{0}).item<int>(), 4);
}

TEST(UserOperators, OfTheStandardLibraryDoNotDivertTheCall) {
  Array a = vector_of({1.0, 2.0, 4.0});
  const Array one = 1.0;
  const UnaryFunction negate = std::negate<>();
  const BinaryFunction add = std::plus<>();
  const std::function three = [](const Array& x, const Array& y, const Array& z) { return x + y * z; };
  const std::function four = [](const Array& x, const Array& y, const Array& z, const Array& w) {
    return x * y + z * w;
  };
  EXPECT_EQ(reduce(a, one, add).item<double>(), 8);
  EXPECT_EQ(reduce(a(all), a(1), std::multiplies<>()).item<double>(), 16);
  EXPECT_EQ(transform_reduce(a, negate, one, add).item<double>(), -6);
  EXPECT_THAT(values(transform(a, a, add)), ElementsAre(2, 4, 8));
  EXPECT_THAT(values(transform(a, a, a, three)), ElementsAre(2, 6, 20));
  EXPECT_THAT(values(transform(a, a, a, a, four)), ElementsAre(2, 8, 32));
  EXPECT_THAT(values(inclusive_scan(a, add) + exclusive_scan(a, one, add)), ElementsAre(2, 5, 11));
  EXPECT_THAT(values(sort(a, 0, std::greater<>())), ElementsAre(4, 2, 1));
  EXPECT_EQ(count_if(copy_if(partition(a, negate).first, negate), negate).item<int>(), 3);
  EXPECT_EQ(pow(one, std::complex(2.0, 0.0)).item<std::complex<double>>(), 1.0);
}

TEST(ByKey, StartsAfreshAtEachRun) {
  const Longs maps = random_maps(70'000);
  Longs keys = scrambled(maps.size(), 400);
  for (std::int64_t run = 0; std::int64_t& key : keys) key = (run += key < 2 ? 1 : 0) % 3;
  Longs inclusive;
  Longs exclusive;
  Longs totals;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const bool head = k == 0 || keys[k] != keys[k - 1];
    exclusive.push_back(head ? 700 : compose(700L, inclusive.back()));
    inclusive.push_back(head ? maps[k] : compose(inclusive.back(), maps[k]));
    (head ? totals.emplace_back() : totals.back()) = inclusive.back();
  }
  const Array key_array = from_host(keys);
  EXPECT_EQ(longs(inclusive_scan_by_key(key_array, from_host(maps), compose)), inclusive);
  EXPECT_EQ(longs(exclusive_scan_by_key(key_array, from_host(maps), 700, compose)), exclusive);
  const auto [runs, reduced] = reduce_by_key(key_array, from_host(maps), compose);
  EXPECT_EQ(longs(reduced), totals);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  EXPECT_EQ(longs(runs), keys);
  EXPECT_EQ(longs(unique_consecutive(key_array)), keys);
  EXPECT_REFUSED(reduce_by_key(iota(3), iota(2)), size_mismatch, "3 and 2 elements");
}

TEST(Selection, KeepsTheOrder) {
  const Array a = vector_of({5L, 2L, 0L, 7L, 4L});
  const auto odd = [](const Array& x) { return x % 2; };
  EXPECT_EQ(count_if(a, odd).item<int>(), 2);
  EXPECT_THAT(longs(copy_if(a, odd)), ElementsAre(5, 7));
  EXPECT_THAT(longs(partition(a, odd).second), ElementsAre(2, 0, 4));
  EXPECT_THAT(longs(find(a)), ElementsAre(0, 1, 3, 4));
  EXPECT_THAT(longs(copy_if(iota(0), odd)), IsEmpty());
}

TEST(Scatter, CombinesRepeatedPositions) {
  const Array a = vector_of({1.0, 2.0, 3.0});
  const Array at = vector_of({2, 0, 2});
  const Array x = vector_of({7.0, -1.0, 5.0});
  EXPECT_THAT(values(gather(a, at)), ElementsAre(3, 1, 3));
  EXPECT_THAT(values(scatter(a, at, x)), ElementsAre(-1, 2, 5));
  EXPECT_THAT(values(scatter_add(a, at, x)), ElementsAre(0, 2, 15));
  EXPECT_THAT(values(scatter_min(a, at, x)), ElementsAre(-1, 2, 3));
  EXPECT_THAT(values(scatter_max(a, at, 2.5)), ElementsAre(2.5, 2, 3));
  EXPECT_THAT(values(scatter_add(zeros({3}, u8), at, 200)), ElementsAre(200, 0, 144));
  EXPECT_THAT(values(accumarray(iota(90'001) % 3, 1, 4)), ElementsAre(30'001, 30'000, 30'000, 0));
  EXPECT_REFUSED(scatter_add(a, at + 1, x), out_of_bounds, "index 3 is out of bounds for an array of 3");
  EXPECT_REFUSED(scatter(a, at, counting({2})), size_mismatch, "3 and 2 elements");
}

template <class T>
void expect_stable_sort(const std::vector<T>& data, Order order) {
  const auto less = [](T x, T y) { return x < y || (x == x && y != y); };
  Longs expected(data.size());
  std::iota(expected.begin(), expected.end(), 0);
  std::ranges::stable_sort(
      expected, [&](T x, T y) { return order == Order::ascending ? less(x, y) : less(y, x); },
      [&](std::int64_t k) { return data[static_cast<std::size_t>(k)]; });
  const Array a = from_host(data);
  EXPECT_EQ(longs(argsort(a, 0, order)), expected);
  const std::vector<T> sorted = sort(a, 0, order).template to_vector<T>();
  for (std::size_t k = 0; k < data.size(); ++k) {
    using Bytes = std::array<char, sizeof(T)>;
    ASSERT_EQ(std::bit_cast<Bytes>(sorted[k]),
              std::bit_cast<Bytes>(data[static_cast<std::size_t>(expected[k])]))
        << k;
  }
}

template <class T>
std::vector<T> sample_of(std::size_t count, std::initializer_list<T> special) {
  std::vector<T> data;
  for (const std::int64_t x : scrambled(count, 200)) {
    data.push_back(x < std::ssize(special) ? special.begin()[x]
                                           : static_cast<T>(x - (std::is_signed_v<T> ? 100 : 0)));
  }
  return data;
}

TEST(Sort, IsStableWithNanLastAndKeepsEveryBit) {
  const std::string device = Device::current().id();
  const std::size_t n = device == "reference" ? 700 : 70'001;
  const double inf = std::numeric_limits<double>::infinity();
  expect_stable_sort(sample_of(n, {missing, -missing, -0.0, inf, -inf}), Order::ascending);
  expect_stable_sort(sample_of(n, {1e-40F, -3e38F, static_cast<float>(-inf)}), Order::descending);
  // The other types differ only in their keys, which OpenCL's merge sort does not use.
  if (device.starts_with("opencl") && !full_run()) return;
  expect_stable_sort(sample_of(n, {1e-320, -1e308, inf}), Order::ascending);
  expect_stable_sort(sample_of(n, {static_cast<float>(missing), -0.0F}), Order::descending);
  expect_stable_sort(sample_of<std::int8_t>(n, {-128, 127}), Order::ascending);
  expect_stable_sort(sample_of<std::int64_t>(n, {INT64_MIN, INT64_MAX}), Order::descending);
  expect_stable_sort(sample_of<std::uint32_t>(n, {UINT32_MAX}), Order::ascending);
}

TEST(Sort, AlongAnyAxisAndOfNothing) {
  const Array a = (counting({3, 100}) * 7) % 100;
  EXPECT_EQ(values(sort(a, 1)), values(broadcast_to(counting({1, 100}), {3, 100})));
  EXPECT_THAT(values(sort(zeros({0}))), IsEmpty());
  EXPECT_THAT(sort(zeros({50, 0})).shape(), ElementsAre(50, 0));
}

TEST(Sort, ByKeyByComparisonAndTheTopFew) {
  const Array a = vector_of({3.0, missing, -4.0, 3.0, 1.0});
  EXPECT_THAT(longs(sort_by_key(a, iota(5) * 10).second), ElementsAre(20, 40, 0, 30, 10));
  EXPECT_THAT(longs(top_k(a, 3).second), ElementsAre(0, 3, 4));
  EXPECT_THAT(values(top_k(a, 1, Order::ascending).first), ElementsAre(-4));
  EXPECT_REFUSED(top_k(a, 6), invalid_argument, "cannot take 6 of 5");

  Longs data = scrambled(500, 1000);
  const Array b = from_host(data);
  const auto by_last_digit = [](const auto& x, const auto& y) { return x % 10 < y % 10; };
  std::ranges::stable_sort(data, by_last_digit);
  EXPECT_EQ(longs(sort(b, 0, by_last_digit)), data);
  EXPECT_REFUSED(sort(a, 0, [](const Array& x, const Array& y) { return x < y; }), invalid_argument,
                 "strict weak order");
}

TEST(Sets, SearchAndCombine) {
  const Array a = vector_of({3.0, 1.0, 3.0, 5.0});
  const Array b = vector_of({5.0, 2.0, 2.0});
  EXPECT_THAT(values(lower_bound(sort(a), a)), ElementsAre(1, 0, 1, 3));
  EXPECT_THAT(values(upper_bound(sort(a), a)), ElementsAre(3, 1, 3, 4));
  EXPECT_THAT(values(ismember(a, b)), ElementsAre(0, 0, 0, 1));
  EXPECT_THAT(values(set_union(a, b)), ElementsAre(1, 2, 3, 5));
  EXPECT_THAT(values(set_intersection(a, b)), ElementsAre(5));
  EXPECT_THAT(values(set_difference(a, zeros({0}))), ElementsAre(1, 3, 5));
  EXPECT_THAT(values(set_symmetric_difference(a, b)), ElementsAre(1, 2, 3));
  EXPECT_THAT(values(unique(vector_of({missing, 1.0, missing}))), ElementsAre(1, IsNan(), IsNan()));
}

TEST(Sets, CompareIntegersWithFloatsByValue) {
  constexpr int edge = 1 << 24;
  const Array whole = vector_of({edge, edge + 1, edge + 3});
  const Array singles = vector_of<float>({edge, edge + 4});
  EXPECT_THAT(longs(ismember(whole, singles)), ElementsAre(1, 0, 0));
  EXPECT_THAT(longs(upper_bound(whole, singles)), ElementsAre(1, 3));
  EXPECT_EQ(lower_bound(singles, edge + 1).item<int>(), 1);
  EXPECT_THAT(longs(set_union(whole, singles)), ElementsAre(edge, edge + 1, edge + 3, edge + 4));
  EXPECT_THAT(longs(set_symmetric_difference(singles, whole)), ElementsAre(edge + 1, edge + 3, edge + 4));
  EXPECT_THAT(values(interp1(singles, vector_of({0.0F, 4.0F}), whole)), ElementsAre(0, 1, 3));
}

TEST(Sets, CompareLongIntegersWithDoublesByValue) {
  constexpr std::int64_t edge = std::int64_t{1} << 53;
  const Array whole = vector_of<std::int64_t>({INT64_MIN, -edge - 1, edge, edge + 1, INT64_MAX});
  const Array doubles = vector_of({-0x1p63, -0x1p53, 0x1p53, 0x1p63, missing});
  EXPECT_THAT(longs(lower_bound(whole, doubles)), ElementsAre(0, 2, 2, 5, 5));
  EXPECT_THAT(longs(upper_bound(doubles, whole)), ElementsAre(1, 1, 3, 3, 3));
  EXPECT_THAT(longs(ismember(doubles, whole)), ElementsAre(1, 0, 1, 0, 0));
  EXPECT_THAT(
      longs(ismember(vector_of<std::uint64_t>({1ULL << 63U, UINT64_MAX}), vector_of({0x1p63F, 0x1p64F}))),
      ElementsAre(1, 0));
  EXPECT_THAT(longs(histogram(whole, vector_of({-0x1p53, 0x1p53}))), ElementsAre(1));
  EXPECT_THAT(values(set_intersection(whole, doubles)), ElementsAre(-0x1p63, 0x1p53));
  EXPECT_REFUSED(set_union(doubles, whole), invalid_argument, "cannot hold -9007199254740993");
}

TEST(Sets, OfComplexNumbersGoByValue) {
  using Complex = std::complex<double>;
  const Array negatives = vector_of<Complex>({{-1, 0.0}, {1, 0}, {-1, -0.0}});
  EXPECT_THAT(values(argsort(negatives)), ElementsAre(1, 0, 2));
  EXPECT_THAT(unique(negatives).to_vector<Complex>(), ElementsAre(1.0, -1.0));
  // Magnitude and angle are the same once rounded.
  EXPECT_EQ(unique(vector_of<Complex>({{3, 4}, {3 + 0x1p-51, 4}, {3, 4}})).numel(), 2);
}

TEST(Statistics, SpreadsMiddlesAndLengths) {
  const Array a = from_host(std::vector{1.0, 2.0, 6.0, 1e9 + 1, 1e9 + 2, 1e9 + 6}, {3, 2});
  EXPECT_THAT(values(var(a, {0})), ElementsAre(7, 7));
  EXPECT_EQ(stdev(vector_of({1, 5}), Estimate::population).item<double>(), 2);
  EXPECT_THAT(values(median(counting({2, 3, 2}), {0, 2})), ElementsAre(3.5, 5.5, 7.5));
  EXPECT_THAT(median(vector_of({1.0, missing, 2.0})).item<double>(), IsNan());
  EXPECT_REFUSED(median(zeros({0})), invalid_argument, "no elements");
  const Array sides = from_host(std::vector{3.0, -4.0, 3 * 0x1p1000, 4 * 0x1p1000, 0.0, 0.0}, {2, 3});
  EXPECT_THAT(values(vector_norm(sides, {0})), ElementsAre(5, 5 * 0x1p1000, 0));
  EXPECT_THAT(values(vector_norm(sides, {0}, 1)), ElementsAre(7, 7 * 0x1p1000, 0));
  EXPECT_NEAR(vector_norm(sides(all, 0), 3).item<double>(), std::cbrt(91), 1e-13);
}

TEST(Statistics, MeansThatSkipNanAreRightForEqualAndHugeValues) {
  const Array a = from_host(std::vector{1.0, missing, 4.0, missing, 0.1, 0.1, 0.1, missing, missing, 0x1p1023,
                                        0x1.8p1023, missing, missing, missing, missing, missing},
                            {4, 4});
  const auto expected = ElementsAre(2.5, 0.1, 0x1.4p1023, IsNan());
  EXPECT_THAT(values(nanmean(a, {0})), expected);
  EXPECT_THAT(values(arrayfun([&](const Array& k) { return nanmean(a(all, k)); }, iota(4))), expected);
  EXPECT_THAT(values(nanmean(concatenate({a, full({6000, 4}, missing)}), {0})), expected);
  EXPECT_THAT(values(nanmean(concatenate({full({6000, 4}, missing), a}), {0})), expected);
  EXPECT_THAT(nanmean(zeros({0})).item<double>(), IsNan());
  using Complex = std::complex<double>;
  EXPECT_EQ(nanmean(vector_of<Complex>({{1, 2}, {9, missing}, {3, 6}})).item<Complex>(), Complex(2, 4));
}

TEST(Statistics, SlopesAndAreas) {
  const Array squares = square(iota(4));
  EXPECT_THAT(values(gradient(squares)), ElementsAre(1, 2, 4, 5));
  EXPECT_THAT(values(gradient(counting({2, 2}), 1)), ElementsAre(2, 2, 2, 2));
  EXPECT_THAT(values(gradient(zeros({0}))), IsEmpty());
  EXPECT_REFUSED(gradient(squares, 1), invalid_argument, "a slope needs two");
  EXPECT_EQ(trapezoid(squares, vector_of({0, 1, 3, 2})).item<double>(), -1);
  EXPECT_THAT(values(trapezoid(counting({2, 3}), iota(3), 1)), ElementsAre(4, 6));
  EXPECT_EQ(trapezoid(zeros({0}), zeros({0})).item<double>(), 0);
  EXPECT_REFUSED(trapezoid(squares, iota(3)), size_mismatch, "there are 3 coordinates for 4 values");
  // As f32, these time stamps would be equal.
  const Array area = trapezoid(ones({3}, f32), iota(3) + 1700000000);
  EXPECT_EQ(area.dtype(), f32);
  EXPECT_EQ(area.item<float>(), 2);
}

TEST(Sort, TakesSeveralKeysWithTheLastMostSignificant) {
  const Array minor = vector_of({2.0, missing, 1.0, 1.0, 0.0});
  EXPECT_THAT(values(lexsort({minor, vector_of({7, 3, 7, 7, 3})})), ElementsAre(4, 1, 2, 3, 0));
  EXPECT_REFUSED(lexsort({minor, iota(2)}), size_mismatch, "5 and 2 elements");
  EXPECT_REFUSED(lexsort({}), invalid_argument, "no keys");
}

TEST(Sets, FindMembersInEveryWayOfSearching) {
  using Complex = std::complex<double>;
  const Array z = vector_of<Complex>({{1, 2}, {2, 1}, {missing, 2}, 3});
  EXPECT_THAT(values(ismember(z, vector_of<Complex>({{1, 1}, {1, 2}, {missing, 2}, 3}))),
              ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(values(ismember(z, iota(5))), ElementsAre(0, 0, 0, 1));
  EXPECT_FALSE(ismember(3, zeros({0})).item<bool>());
  for (const int count : {4, 50}) {
    const Array evens = eval(2 * flip(iota(count)));
    const auto in_captured = [&](const Array& k) { return ismember(stack({k, k + 1}), evens); };
    const auto in_traced = [&](const Array& k) { return sum(ismember(iota(2 * count), evens + k)); };
    EXPECT_THAT(values(arrayfun(in_captured, iota(2))), ElementsAre(1, 0, 0, 1));
    EXPECT_THAT(values(arrayfun(in_traced, 2 * iota(2))), ElementsAre(count, count - 1));
  }
}

TEST(Statistics, SpreadsOutliveTheirSquares) {
  const Array line = vector_of({1.0, 3.0, 5.0});
  const Array scales = from_host(std::vector{0x1p1021, 0x1p600, 1.0, 0x1p-1000, 0.0}, {1, 5});
  EXPECT_EQ(values(stdev(line * scales, {0})), values(2 * scales));
  EXPECT_EQ(values(arrayfun([&](const Array& scale) { return stdev(line * scale); }, scales)),
            values(2 * scales));
  EXPECT_THAT(values(stdev(cast(line, f32) * from_host(std::vector{0x1p125F, 0x1p-120F}, {1, 2}), {0})),
              ElementsAre(0x1p126, 0x1p-119));
  EXPECT_EQ(var(line * 0x1.8p510).item<double>(), 0x1.2p1023);
  EXPECT_EQ(var(line * 0x1p600).item<double>(), std::numeric_limits<double>::infinity());
  EXPECT_EQ(var(full({3}, 1.7e308)).item<double>(), 0);
  EXPECT_EQ(var(full({1000}, 1.1e30F)).item<double>(), 0);
  EXPECT_EQ(var(full({4}, 0x1p1023)).item<double>(), 0);
  EXPECT_EQ(stdev(make_complex(3 * line, 4 * line) * 0x1p700).item<double>(), 10 * 0x1p700);
  EXPECT_THAT(stdev(vector_of({1.0, missing})).item<double>(), IsNan());
  const Array columns = line * scales;
  EXPECT_EQ(values(arrayfun([&](const Array& k) { return stdev(columns, {0})(k); }, iota(5))),
            values(2 * scales));
  // The number of results may depend on the element.
  const auto first_columns = [&](const Array& n) { return sum(stdev(columns(all, range(2, 2 + n)), {0})); };
  EXPECT_THAT(values(arrayfun(first_columns, iota(3))), ElementsAre(0, 2, 2));
}

TEST(Statistics, HistogramsAndRunningTotals) {
  const Array a = vector_of({0.0, 0.5, 1.0, 3.0, 3.5, -1.0, missing});
  EXPECT_THAT(values(histogram(a, vector_of({0, 1, 3}))), ElementsAre(2, 2));
  EXPECT_REFUSED(histogram(a, vector_of({0, 0, 3})), invalid_argument, "each above the one before");
  EXPECT_THAT(values(cumsum(full({2, 2}, std::uint8_t{200}), 1)), ElementsAre(200, 200, 400, 400));
  EXPECT_THAT(values(cumprod(iota(4) + 1)), ElementsAre(1, 2, 6, 24));
  EXPECT_THAT(values(cummin(flip(a))), ElementsAre(IsNan(), -1, -1, -1, -1, -1, -1));
  EXPECT_THAT(values(diff(cummax(a))), ElementsAre(0.5, 0.5, 2, 0.5, 0, 0));
}

TEST(Rearranging, MovesAndPads) {
  const Array v = iota(3) + 1;
  EXPECT_THAT(values(tile(circshift(v, -1), {1, 2})), ElementsAre(2, 3, 1, 2, 3, 1));
  EXPECT_THAT(shiftdim(zeros({2, 1, 4}), 1).shape(), ElementsAre(1, 4, 2));
  EXPECT_THAT(squeeze(shiftdim(zeros({2, 1, 4}), -2)).shape(), ElementsAre(2, 4));
  const auto padded = [&](Border border) { return values(pad(v, {4}, {1}, border)); };
  EXPECT_THAT(padded(Border::zero), ElementsAre(0, 0, 0, 0, 1, 2, 3, 0));
  EXPECT_THAT(padded(Border::edge), ElementsAre(1, 1, 1, 1, 1, 2, 3, 3));
  EXPECT_THAT(padded(Border::reflect), ElementsAre(1, 2, 3, 2, 1, 2, 3, 2));
  EXPECT_THAT(padded(Border::symmetric), ElementsAre(3, 3, 2, 1, 1, 2, 3, 3));
  EXPECT_THAT(padded(Border::wrap), ElementsAre(3, 1, 2, 3, 1, 2, 3, 1));
  EXPECT_REFUSED(pad(iota(0), {1}, {0}, Border::wrap), invalid_argument, "empty axis");
}

TEST(Rearranging, DiagonalsAndGrids) {
  const Array m = counting({2, 2}) + 1;
  EXPECT_THAT(values(triu(m) + 10 * tril(m, -1) + 100 * eye(2)), ElementsAre(101, 20, 3, 104));
  EXPECT_THAT(values(diag(diag(m, 1), -1)), ElementsAre(0, 3, 0, 0));
  EXPECT_THAT(values(linspace(0.1, 0.7, 3)), ElementsAre(0.1, testing::DoubleEq(0.4), 0.7));
  EXPECT_THAT(values(linspace(2, 5, 1)), ElementsAre(2));
  EXPECT_THAT(values(linspace(-0x1p1023, 0x1p1023, 5)),
              ElementsAre(-0x1p1023, -0x1p1022, 0, 0x1p1022, 0x1p1023));
  EXPECT_EQ(values(linspace(0x1p1023, 0x1.8p1023, 3))[1], 0x1.4p1023);
  const std::vector<Array> grid = ndgrid({iota(2), iota(3) * 10});
  EXPECT_THAT(values(grid[0] + grid[1]), ElementsAre(0, 1, 10, 11, 20, 21));
}

TEST(Signals, InterpolateConvolveAndFilter) {
  const Array x = vector_of({0.0, 1.0, 3.0});
  EXPECT_THAT(values(interp1(x, vector_of({2, 4, 0}), vector_of({0.5, 3.0, 2.0, 3.1}))),
              ElementsAre(3, 0, 2, IsNan()));
  EXPECT_THAT(values(interp2(x, iota(2), counting({3, 2}), vector_of({2.0, -1.0}), 0.5)),
              ElementsAre(3, IsNan()));
  EXPECT_REFUSED(interp1(x, iota(2), 1), size_mismatch, "3 knots for 2 values");
  const Array kernel = vector_of({1.0, 10.0});
  EXPECT_THAT(values(convolve(x, kernel)), ElementsAre(0, 1, 13, 30));
  EXPECT_THAT(values(convolve(x, kernel, Convolution::same)), ElementsAre(1, 13, 30));
  EXPECT_THAT(values(convolve(counting({2, 2, 2}), ones({2, 1, 2}), Convolution::valid)),
              ElementsAre(10, 18));
  EXPECT_EQ(convolve(2, 3).item<double>(), 6);
  EXPECT_THAT(values(filter(kernel, 2, x)), ElementsAre(0, 0.5, 6.5));
  EXPECT_THAT(values(filter(1, vector_of({1.0, -0.5}), x)), ElementsAre(0, 1, 3.5));
}

TEST(Signals, AKnotKeepsItsValueBesideAGap) {
  EXPECT_THAT(values(interp1(iota(3), vector_of({1.0, missing, 3.0}), vector_of({0.0, 0.5, 2.0}))),
              ElementsAre(1, IsNan(), 3));
  const Array z = reshape(vector_of({1e20, 2.0, missing, 4.0}), {2, 2});
  EXPECT_THAT(values(interp2(iota(2), iota(2), z, 1, vector_of({0.0, 0.5, 1.0}))), ElementsAre(2, 3, 4));
}

TEST(Signals, IntegerCoordinatesKeepTheirDigits) {
  const Array times = 1'700'000'000 + 1024 * iota(2);
  const Array y = interp1(times, vector_of({0.0F, 1024.0F}), times(0) + 30);
  EXPECT_EQ(y.dtype(), f32);
  EXPECT_EQ(y.item<float>(), 30);
  EXPECT_EQ(interp2(iota(2), times, cast(counting({2, 2}), f32), 0.5F, times(0) + 32).item<float>(), 0.5625F);
}

TEST(RandomArrays, RepeatAfterASeedOnEveryDevice) {
  const auto draw = [] {
    set_seed(7);
    return values(concatenate({randu({5}), cast(randi({300}, -1, 2), f64)}));
  };
  const std::vector<double> here = draw();
  EXPECT_THAT(std::set(here.begin() + 5, here.end()), ElementsAre(-1, 0, 1));
  EXPECT_NEAR(stdev(randn({20'000}, f32)).item<double>(), 1, 0.03);
  EXPECT_REFUSED(randi({2}, 3, 3), invalid_argument, "from 3 up to 3");
  const DeviceScope reference{Device("reference")};
  EXPECT_EQ(draw(), here);
}

TEST(Algorithms, RunInsideArrayfunOnTracedLengths) {
  const Array data = vector_of({4L, 1L, 4L, 9L, 2L});
  const auto f = [&](const Array& n) {
    const Array x = data(range(0, n));
    const auto capped = [&](const Array& a, const Array& b) { return minimum(a + b, 3 * n); };
    return stack({reduce(data, 0, capped), sum(inclusive_scan(x, capped)), sum(unique(x)),
                  count_if(x, [&](const Array& v) { return v > n; }),
                  sort(x, 0, [](const Array& a, const Array& b) { return a > b; })(1),
                  sum(scatter_add(x, x % 2, 1))});
  };
  const Array n = vector_of({3L, 5L});
  const Longs expected{9, 18, 5, 2, 4, 12, 15, 48, 16, 1, 4, 25};
  EXPECT_EQ(longs(arrayfun(f, n)), expected);
  EXPECT_EQ(longs(concatenate({f(n(0)), f(n(1))})), expected);
}

TEST(Algorithms, ReachPast32Bits) {
  if (!full_run() || Device::current().id() != "cpu") GTEST_SKIP() << "slow";
  const std::int64_t n = (std::int64_t{1} << 31) + 1;
  EXPECT_THAT(longs(find(iota(n) >= n - 2)), ElementsAre(n - 2, n - 1));
}

}  // namespace
}  // namespace weft::test
