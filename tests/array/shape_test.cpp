#include "support/arrays.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Creation, MakesEveryRankAndEmptyArrays) {
  EXPECT_THAT(values(ones({})), ElementsAre(1));
  EXPECT_THAT(values(full({2}, 7.5F)), ElementsAre(7.5, 7.5));
  EXPECT_THAT(values(iota(0)), IsEmpty());
  EXPECT_THAT(Array().shape(), ElementsAre(0));
  Shape deepest(32, 1);
  deepest.front() = deepest.back() = 2;
  EXPECT_THAT(values(counting(deepest) + ones({2})), ElementsAre(1, 2, 3, 4));
}

TEST(Creation, RefusesImpossibleShapesAndStaysUsable) {
  EXPECT_REFUSED(zeros({2, -1}), invalid_argument, "cannot be negative, but one is -1");
  EXPECT_REFUSED(zeros(Shape(33, 1)), invalid_argument, "33 axes");
  EXPECT_REFUSED(zeros({1LL << 40, 1LL << 40}), out_of_memory, "too large");
  EXPECT_REFUSED(zeros({2.5}), type_mismatch, "must be an integer");
  EXPECT_REFUSED(from_host(std::vector{1, 2, 3}, {2, 2}), size_mismatch, "4 elements, but 3 values");
  EXPECT_REFUSED(eval(zeros({1LL << 45})), out_of_memory, "");
  EXPECT_EQ(sum(iota(4)).item<int>(), 6);
}

TEST(Reshape, SharesStorageAndInfersOneExtent) {
  const Array a = counting({2, 3});
  const experimental::Counters counters;
  const Array b = reshape(a, {3, -1});
  EXPECT_THAT(b.shape(), ElementsAre(3, 2));
  EXPECT_EQ(values(b), values(a));
  EXPECT_EQ(counters.allocated_bytes(), 0);
  EXPECT_REFUSED(reshape(a, {4, -1}), size_mismatch, "6 elements, which do not fit shape {4, -1}");
}

TEST(Permute, MovesAxes) {
  const Array a = permute(counting({2, 3, 2}), {2, 0, 1});
  EXPECT_THAT(a.shape(), ElementsAre(2, 2, 3));
  EXPECT_THAT(values(a), ElementsAre(0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11));
  EXPECT_THAT(transpose(iota(3)).shape(), ElementsAre(1, 3));
  EXPECT_REFUSED(permute(a, {0, 1, 1}), invalid_argument, "each of 0 to 2 once");
}

TEST(Join, ConcatenatesAndStacks) {
  const Array a = counting({2, 2});
  EXPECT_THAT(values(concatenate({a, zeros({0, 2}), counting({1, 2}) + 7})), ElementsAre(0, 1, 7, 2, 3, 8));
  EXPECT_THAT(values(stack({iota(2), vector_of({5.5, 6.5})})), ElementsAre(0, 5.5, 1, 6.5));
  EXPECT_THAT(stack({a, a, a}, 2).shape(), ElementsAre(2, 2, 3));
  EXPECT_EQ(stack({1, 2.5, ones({}, f32)}).dtype(), f32);
  EXPECT_REFUSED(concatenate({a, counting({3, 1})}, 1), size_mismatch,
                 "{2, 2} and {3, 1} differ along axis 0");
}

TEST(Join, ManyPartsNeedFewKernels) {
  std::vector<Operand> parts;
  parts.reserve(300);
  for (int k = 0; k < 300; ++k) parts.emplace_back(iota(3) + 3 * k);
  const experimental::Counters counters;
  EXPECT_EQ(values(stack(parts, 1)), values(counting({900})));
  EXPECT_LE(counters.compilations(), 5);
}

TEST(Devices, ArraysAreCopiedBetweenThemButNeverMixed) {
  const Device here = Device::current();
  const Device there(here.id() == "reference" ? "cpu" : "reference");
  const Array a = counting({3});
  const Array b = (a + 1).to(there);
  EXPECT_EQ(b.device(), there);
  EXPECT_EQ((b * 2).device(), there);
  EXPECT_THAT(values(b.to(here) + a), ElementsAre(1, 3, 5));
  const std::string both = here.id() + " and " + there.id();
  EXPECT_REFUSED(a + b, device_mismatch, both);
  EXPECT_REFUSED(arrayfun([&](const Array& k) { return b(k); }, iota(3)), device_mismatch, both);
}

TEST(Devices, OperationsStayWithTheirArraysWhateverIsCurrent) {
  const Device here = Device::current();
  Array a = counting({5000});
  const DeviceScope elsewhere{Device(here.id() == "reference" ? "cpu" : "reference")};
  a(range(0, 2)) = -1.0;
  for (const Array& result : {argmax(a), mean(a), imag(a), Array(a(a > 5)), concatenate({a, 1}), exp(a(0))}) {
    EXPECT_EQ(result.device(), here);
  }
}

}  // namespace
}  // namespace weft::test
