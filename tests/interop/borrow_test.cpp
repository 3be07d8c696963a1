#include <weft/interop.h>

#include "interop/foreign.h"
#include "runtime/backend.h"
#include "runtime/context.h"
#include "support/arrays.h"
#include "weft/counters.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Writes as the user's own code would on any device: behind the back of Weft's buffers.
void write(const Borrow<double>& borrowed, std::size_t position, double value) {
  borrowed.device().context().backend().upload(borrowed.native_memory(), position * sizeof value, &value,
                                               sizeof value);
}

void* memory_of(const Array& a) { return Borrow<const void>(a).native_memory(); }

TEST(Borrow, CopiesNothingWhenTheArrayIsAlone) {
  Array a = counting({2, 2});
  void* const memory = memory_of(a);
  for (const double value : {7.0, 8.0}) {
    const Borrow<double> out(a);
    EXPECT_EQ(out.native_memory(), memory);
    EXPECT_EQ(out.size(), 4);
    write(out, 1, value);
  }
  a(0) = 5.0;
  EXPECT_EQ(memory_of(a), memory);
  EXPECT_THAT(values(a), ElementsAre(5, 8, 2, 3));
}

TEST(Borrow, WritingLeavesEarlierCopiesAndExpressions) {
  Array a = counting({4});
  const Array copy = a;
  const Array pending = a + 1;
  const Array reshaped = reshape(a, {2, 2});
  const Array::Ref part = a(range(0, 2));
  const Borrow<const double> reader(a);
  {
    const Borrow<double> out(a);
    EXPECT_NE(out.native_memory(), reader.native_memory());
    write(out, 0, 9);
  }
  EXPECT_THAT(values(a), ElementsAre(9, 1, 2, 3));
  EXPECT_THAT(values(copy), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(values(pending), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(values(reshaped), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(values(part), ElementsAre(0, 1));
}

TEST(Borrow, WritingLeavesCopiesAndExpressionsMadeMeanwhile) {
  Array a = counting({3});
  const Borrow<double> out(a);
  write(out, 0, 5);
  const Array copy = a;
  const Array pending = a + 1;
  const Array part = a(range(0, 2));
  EXPECT_EQ(a(0).item<double>(), 5);
  write(out, 0, 6);
  EXPECT_THAT(values(copy), ElementsAre(5, 1, 2));
  EXPECT_THAT(values(pending), ElementsAre(6, 2, 3));
  EXPECT_THAT(values(part), ElementsAre(5, 1));
  EXPECT_THAT(values(a), ElementsAre(6, 1, 2));
}

TEST(Borrow, AskingForSizesMeanwhileCopiesNothing) {
  Array a = counting({3, 2});
  const Borrow<double> out(a);
  const experimental::Counters counters;
  EXPECT_EQ(a.numel() + a.rank() + a.extent(0), 11);
  EXPECT_EQ(a.shape(), Shape({3, 2}));
  EXPECT_EQ(a.dtype(), f64);
  EXPECT_EQ(a.device(), out.device());
  EXPECT_EQ(counters.temporary_bytes(), 0);
}

TEST(Borrow, AssigningWhileReadingLeavesWhatWasLent) {
  Array a = counting({3});
  const Borrow<const double> in(a);
  a(0) = 7.0;
  EXPECT_NE(memory_of(a), in.native_memory());
}

TEST(Borrow, WhatWasKnownOfTheOldValuesIsForgotten) {
  Array a = counting({3});
  EXPECT_EQ(a(1).item<double>(), 1);  // A GPU now keeps a copy on the host.
  write(Borrow<double>(a), 1, 8);
  EXPECT_EQ(a(1).item<double>(), 8);

  Array positions = eval(iota(3));  // Kernels compute these rather than load them.
  const Array table = counting({3});
  EXPECT_THAT(values(table(positions)), ElementsAre(0, 1, 2));
  {
    const Borrow<std::int64_t> out(positions);
    const std::int64_t beyond = 1000;
    out.device().context().backend().upload(out.native_memory(), 0, &beyond, sizeof beyond);
  }
  EXPECT_REFUSED(values(table(positions)), out_of_bounds, "index 1000");
}

TEST(Borrow, TakesScalarsEmptyArraysAndExpressions) {
  Array scalar = 2.0;
  write(Borrow<double>(scalar), 0, 3);
  EXPECT_EQ(scalar.item<double>(), 3);
  EXPECT_EQ(scalar.rank(), 0);

  Array nothing;
  EXPECT_EQ(Borrow<double>(nothing).size(), 0);
  EXPECT_THAT(values(nothing), IsEmpty());

  Array flipped = transpose(counting({2, 2}));
  write(Borrow<double>(flipped), 1, 9);
  EXPECT_THAT(values(flipped), ElementsAre(0, 9, 1, 3));
}

TEST(Borrow, MayOutliveItsArray) {
  std::optional<Array> a = counting({3});
  const Borrow<double> out(*a);
  a.reset();
  const Array other = counting({3});
  write(out, 0, 9);
  EXPECT_THAT(values(other), ElementsAre(0, 1, 2));
}

TEST(Borrow, ComplexArraysTakeAnyComplexLayout) {
  struct Pair {
    float x, y;
  };
  const Array z = vector_of<std::complex<float>>({{1, 2}, {3, 4}});
  const Borrow<const std::complex<float>> standard(z);
  const Borrow<const Pair> pairs(z);
  EXPECT_EQ(pairs.native_memory(), standard.native_memory());
  if (detail::is_on_host(z.device().context())) {
    EXPECT_EQ(standard.span()[1], std::complex<float>(3, 4));
    EXPECT_EQ(pairs.data()[1].y, 4);
  } else {
    EXPECT_REFUSED(pairs.span(), device_mismatch, "host code cannot reach it");
  }
  EXPECT_REFUSED(Borrow<const std::complex<double>>(z), type_mismatch,
                 "holds c64, but the pointer's type is c128");
  EXPECT_REFUSED(Borrow<const float>(z), type_mismatch, "borrow_test.cpp");
}

TEST(Borrow, RefusesWhatWouldLoseAWrite) {
  Array a = counting({3});
  {
    const Borrow<double> out(a);
    EXPECT_REFUSED(Borrow<double>(a), invalid_argument, "borrowed for writing");
    EXPECT_REFUSED(a = counting({2}), invalid_argument, "borrowed for writing");
    EXPECT_REFUSED(a(0) = 1.0, invalid_argument, "borrowed for writing");
    write(out, 2, 9);
  }
  EXPECT_THAT(values(a), ElementsAre(0, 1, 9));

  Var variable = a;
  EXPECT_REFUSED(Borrow<double>(variable), invalid_argument, "a Var");
  EXPECT_REFUSED(arrayfun([](const Array& x) { return Array(Borrow<const double>(x).size()); }, a), tracing,
                 "traced value");
  EXPECT_REFUSED(arrayfun([&](const Array&) { return Array(Borrow<double>(a).size()); }, a), tracing,
                 "inside arrayfun");
}

}  // namespace
}  // namespace weft::test
