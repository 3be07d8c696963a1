#include "support/arrays.h"

namespace weft::test {
namespace {

using experimental::Counters;
using testing::ElementsAre;
using testing::IsEmpty;

static_assert(std::is_assignable_v<Array::Ref, double> && std::is_assignable_v<Array::Ref, Array::Ref>);
static_assert(!std::is_assignable_v<Array, double>, "assigning to any other temporary must not compile");
static_assert(std::is_same_v<decltype(std::declval<const Array&>()(0)), Array>);
static_assert(std::is_same_v<decltype(std::declval<Array&>()(0)(0)), Array>);
static_assert(!detail::Assignable<Array> && !detail::Assignable<const Array&>);

TEST(Indexing, ScalarsDropTheirAxisAndOneSubscriptIsLinear) {
  const Array a = counting({3, 4});
  EXPECT_EQ(a(1, 2).rank(), 0);
  EXPECT_EQ(a(1, 2).item<double>(), 7);
  EXPECT_EQ(a(7).item<double>(), 7);
  EXPECT_THAT(a(1, all).shape(), ElementsAre(4));
  EXPECT_THAT(values(a(1, all)), ElementsAre(1, 4, 7, 10));
  EXPECT_THAT(a(all).shape(), ElementsAre(12));
  EXPECT_EQ(a(argmax(a)).item<double>(), 11);
}

TEST(Indexing, RangesAreHalfOpenAndMayStepBackwards) {
  const Array a = counting({3, 4});
  EXPECT_THAT(values(a(range(1, 3), range(0, 4, 3))), ElementsAre(1, 2, 10, 11));
  EXPECT_THAT(values(a(range(11, -1, -5))), ElementsAre(11, 6, 1));
  EXPECT_THAT(a(range(9, 2), all).shape(), ElementsAre(0, 4));
  EXPECT_REFUSED(a(range(0, 3, 0)), invalid_argument, "step of a range cannot be 0");
}

TEST(Indexing, ListsGiveTheirOwnAxesAndMasksOne) {
  const Array a = counting({3, 4});
  const Array list = from_host(std::vector<std::uint8_t>{3, 0, 0, 1}, {2, 2});
  EXPECT_THAT(a(2, list).shape(), ElementsAre(2, 2));
  EXPECT_THAT(values(a(2, list)), ElementsAre(11, 2, 2, 5));
  EXPECT_THAT(values(a(a > 8.5)), ElementsAre(9, 10, 11));
  EXPECT_THAT(values(a(vector_of({true, false, true}), vector_of({3, 1}))), ElementsAre(9, 11, 3, 5));
}

TEST(Indexing, AMaskSpansManyChunks) {
  const Array a = counting({25'001});
  EXPECT_EQ(values(a(iota(25'001) % 5 == 0)), values(counting({5001}) * 5));
}

TEST(Indexing, BadSubscriptsAreNamed) {
  Array a = counting({3, 4});
  EXPECT_REFUSED(a(1, 4), out_of_bounds, "index 4 is out of bounds for axis 1, whose extent is 4 (at ");
  EXPECT_REFUSED(a(-1), out_of_bounds, "index -1 is out of bounds for an array of 12 elements");
  EXPECT_REFUSED(a(range(1, 4), 0), out_of_bounds, "index 3 is out of bounds for axis 0");
  EXPECT_REFUSED(a(vector_of({0, 1, 12, 13})) = 1.0, out_of_bounds, "index 12 is out of bounds");
  EXPECT_REFUSED(a(vector_of({0, 1, 12, 13})), out_of_bounds, "(element 2, at ");
  EXPECT_REFUSED(a(0, 0, 0), invalid_argument, "3 subscripts were given for shape {3, 4}");
  EXPECT_REFUSED(a(vector_of({1.0})), type_mismatch, "use cast(x, i64)");
  EXPECT_REFUSED(a(iota(5) > 0), size_mismatch, "the mask has 5 elements, but it selects among 12");
  EXPECT_REFUSED(a.item<double>(), size_mismatch, "shape {3, 4}, not one element");
  EXPECT_EQ(values(a), values(counting({12})));
}

TEST(Indexing, AListIsCheckedAgainAfterItChanges) {
  const Array a = counting({4});
  Array list = vector_of<std::int64_t>({0, 3});
  EXPECT_THAT(values(a(list)), ElementsAre(0, 3));
  EXPECT_REFUSED(counting({3})(list), out_of_bounds, "index 3");
  list(0) = 4;
  EXPECT_REFUSED(a(list), out_of_bounds, "index 4");
}

TEST(ElementAccess, ConvertsToHostNumbersAndALoopCostsOneTransfer) {
  Array z = counting({1000}) * 2;
  const Counters counters;
  double total = 0;
  for (int k = 0; k < 1000; ++k) total += k % 2 == 0 ? z(k).item<double>() : static_cast<double>(z(k));
  EXPECT_EQ(total, 999'000);
  EXPECT_EQ(counters.launches(), 1);
  EXPECT_LE(counters.downloads(), 1);
}

TEST(ElementAccess, ALoopThatAlsoWritesNeitherCopiesNorLaunches) {
  Array a = counting({1000});
  const Counters counters;
  for (int k = 1; k < 1000; ++k) a(k) += a(k - 1);
  EXPECT_EQ(a(999).item<double>(), 499'500);
  EXPECT_EQ(counters.launches(), 0);
  EXPECT_EQ(counters.allocated_bytes(), 0);
  EXPECT_LE(counters.downloads(), 1);
}

TEST(ElementAccess, ReachesIntoAnArrayTooLargeToStore) {
  EXPECT_EQ((iota(1LL << 40) * 2)(1LL << 39).item<std::int64_t>(), 1LL << 40);
}

TEST(EmptySelections, ChangeNothingAndWorkEverywhere) {
  Array a = vector_of({0.1, 0.5, 0.7});
  a(a > 0.75) = 1.0;
  a(a > 0.75) = 2 * a(a > 0.75);
  a(a > 0.75) += 1;
  a(range(2, 2)) = 5.0;
  a(iota(0)) = zeros({0});
  EXPECT_THAT(values(a), ElementsAre(0.1, 0.5, 0.7));
  EXPECT_THAT(values(a(a > 0.75)), IsEmpty());
  EXPECT_EQ(sum(a(a > 0.75)).item<double>(), 0);
  EXPECT_EQ(to_string(a(a > 0.75)), "f64 {0}");

  Array none = zeros({0, 3});
  none(none > 0) = 1.0;
  none(all, 1) = 2.0;
  EXPECT_THAT(none(none > 0).shape(), ElementsAre(0));
  EXPECT_THAT(arrayfun([](const Array& x) { return x + 1; }, none).shape(), ElementsAre(0, 3));
}

TEST(Assignment, BroadcastsAndTakesMasks) {
  Array a = counting({2, 3});
  a(all, range(1, 3)) = vector_of({-1.0, -2.0});
  a(a == -1) = vector_of({8.0, 9.0});
  a(a < 0) = 0.5;
  a(0, all) *= 2;
  EXPECT_THAT(values(a), ElementsAre(0, 1, 16, 0.5, 18, 0.5));
  EXPECT_REFUSED(a(all, 0) = ones({3}), size_mismatch, "shape {3} does not broadcast to shape {2}");
}

TEST(Assignment, NeverNarrowsSilently) {
  Array a = zeros({2}, f32);
  a(0) = 0.1;
  a(1) = iota(5)(4);
  EXPECT_THAT(a.to_vector<float>(), ElementsAre(0.1F, 4));
  EXPECT_REFUSED(a(all) = ones({2}), type_mismatch, "use cast(x, f32)");
  Array counts = zeros({2}, i32);
  EXPECT_REFUSED(counts(0) = 0.5, type_mismatch, "storing f64 in an array of i32");
}

TEST(Assignment, ReadsTheRightSideFirst) {
  Array a = counting({5});
  a(range(1, 5)) = a(range(0, 4));
  EXPECT_THAT(values(a), ElementsAre(0, 0, 1, 2, 3));
  a(range(4, -1, -1)) = a;
  EXPECT_THAT(values(a), ElementsAre(3, 2, 1, 0, 0));
  Array x = counting({2, 2});
  x(all, all) += transpose(x);
  EXPECT_THAT(values(x), ElementsAre(0, 3, 3, 6));
  Array order = vector_of<std::int64_t>({2, 0, 1});
  order(order) = iota(3);
  EXPECT_THAT(values(order), ElementsAre(1, 2, 0));
}

TEST(Assignment, TheLastOfRepeatedIndicesWins) {
  Array a = zeros({4});
  a(iota(100'000) % 3) = counting({100'000});
  EXPECT_THAT(values(a), ElementsAre(99'999, 99'997, 99'998, 0));
  Array m = zeros({2, 2});
  m(vector_of({1, 1}), vector_of({0, 1, 0})) = counting({2, 3});
  EXPECT_THAT(values(m), ElementsAre(0, 5, 0, 3));
}

TEST(Assignment, LeavesCopiesAndPendingExpressionsAlone) {
  Array a = counting({3});
  const Array copy = a;
  const Array reshaped = reshape(a, {1, 3});
  const Array lazy = a + 1;
  auto element = a(0);
  auto masked = a(a < 1);
  a(0) = 9.0;
  EXPECT_THAT(values(copy), ElementsAre(0, 1, 2));
  EXPECT_THAT(values(reshaped), ElementsAre(0, 1, 2));
  EXPECT_THAT(values(lazy), ElementsAre(1, 2, 3));
  EXPECT_THAT(values(masked), ElementsAre(0));
  EXPECT_EQ(element.item<double>(), 0);
  element = 5.0;
  EXPECT_THAT(values(a), ElementsAre(9, 1, 2));

  Array expanded = broadcast_to(a(1), {3});
  expanded(1) += 1;
  EXPECT_THAT(values(expanded), ElementsAre(1, 2, 1));
}

TEST(Assignment, NeverWrapsANegativeValue) {
  Array a = zeros({2}, u32);
  EXPECT_REFUSED(a(all) = vector_of({-1, 2}), type_mismatch, "could lose the sign");
  a(1) = 7;
  EXPECT_THAT(values(a), ElementsAre(0, 7));
}

TEST(Assignment, RefusesSubscriptsThatWereCheckedAgainstAnotherShape) {
  Array a = counting({1000});
  auto tail = a(range(500, 900));
  a = counting({2});
  EXPECT_REFUSED(std::move(tail) = 1.0, size_mismatch, "had shape {1000} when it was indexed");
  EXPECT_THAT(values(a), ElementsAre(0, 1));
}

TEST(Assignment, OfAColumnDoesNotCopyTheMatrix) {
  Array a = counting({100, 200});
  const Counters counters;
  for (int j = 1; j < 10; ++j) {
    const Array column = a(all, j);
    a(all, j) = a(all, j - 1);
    a(all, j + 100) += column;
  }
  EXPECT_EQ(a(5, 9).item<double>(), 5);
  EXPECT_EQ(a(5, 109).item<double>(), 10'905 + 905);
  EXPECT_LT(counters.allocated_bytes(), 100 * 200 * 8);
}

}  // namespace
}  // namespace weft::test
