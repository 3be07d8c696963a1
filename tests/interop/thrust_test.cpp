// Thrust's OpenMP system on Weft's memory.
#include <thrust/complex.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <weft/thrust.h>

#include "support/arrays.h"

namespace weft::test {
namespace {

TEST(Thrust, SortsAnArrayInPlace) {
  const std::int64_t count = 10007;
  Array a = iota(count) * 37 % count;
  const Array before = a;
  {
    const Borrow<std::int64_t> keys(a);
    thrust::sort(thrust_begin(keys), thrust_end(keys));
  }
  EXPECT_EQ(values(a), values(iota(count)));
  EXPECT_EQ(before(1).item<int>(), 37);
}

TEST(Thrust, ReducesAComplexArrayAndAnEmptyOne) {
  using Complex = thrust::complex<double>;
  const Borrow<const Complex> z(make_complex(counting({4}), 1.0));
  EXPECT_EQ(thrust::reduce(thrust_begin(z), thrust_end(z)), Complex(6, 4));
  const Borrow<const Complex> none(zeros({0}, c128));
  EXPECT_EQ(thrust_end(none) - thrust_begin(none), 0);
  EXPECT_REFUSED(Borrow<const thrust::complex<float>>(zeros({1}, c128)), type_mismatch, "holds c128");
}

}  // namespace
}  // namespace weft::test
