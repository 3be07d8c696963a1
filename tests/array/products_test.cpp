// Kronecker and cross products, and powers of matrices.
#include <complex>

#include "support/arrays.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

TEST(Kron, HasABlockForEachElement) {
  const Array product = kron(counting({2, 2}), from_host(std::vector{1.0, 10.0}, {1, 2}));
  EXPECT_EQ(product.shape(), (Shape{2, 4}));
  EXPECT_THAT(values(product), ElementsAre(0, 1, 0, 10, 2, 3, 20, 30));
  EXPECT_EQ(kron(zeros({0, 3}), ones({2, 2})).shape(), (Shape{0, 6}));
  const auto scaled = [](const Array& k) { return kron(stack({k, k + 1}), iota(2)); };
  EXPECT_THAT(values(arrayfun(scaled, iota(2))), ElementsAre(0, 0, 0, 1, 0, 1, 0, 2));
}

TEST(Kron, AlignsLeadingAxesAndPromotesAsAProductDoes) {
  EXPECT_EQ(kron(iota(2), counting({3, 1, 4})).shape(), (Shape{6, 1, 4}));
  EXPECT_EQ(kron(iota(2), iota(3)).dtype(), i64);
  EXPECT_EQ(kron(ones({2}, f32), 2.0).dtype(), f32);
  EXPECT_THAT(values(kron(2, vector_of({1.0, 4.0}))), ElementsAre(2, 8));
}

TEST(Cross, WorksAlongAnAxisAndBroadcastsTheOthers) {
  const Array z = vector_of({0, 0, 1});
  EXPECT_THAT(values(cross(vector_of({1, 2, 3}), vector_of({4, 5, 7}))), ElementsAre(-1, 5, -3));
  EXPECT_THAT(values(cross(counting({3, 2}), z)), ElementsAre(1, 0, 0, 4, -3, 0));
  EXPECT_THAT(values(cross(counting({2, 3}), transpose(z), 1)), ElementsAre(2, 3, 0, -1, 0, 0));
  const auto turned = [&](const Array& k) { return cross(counting({3, 2})(all, k), z); };
  EXPECT_THAT(values(arrayfun(turned, iota(2))), ElementsAre(1, 0, 0, 4, -3, 0));
  using Complex = std::complex<double>;
  EXPECT_THAT(cross(vector_of<Complex>({{0, 1}, 2, 0}), z).to_vector<Complex>(),
              ElementsAre(2.0, Complex(0, -1), 0.0));
  EXPECT_REFUSED(cross(z, iota(4)), size_mismatch, "the axis has 4 elements, but must have 3");
}

TEST(MatrixPower, TakesAnyIntegerExponent) {
  const Array fibonacci = from_host(std::vector{1, 1, 1, 0}, {2, 2});
  EXPECT_THAT(values(matrix_power(fibonacci, 10)), ElementsAre(89, 55, 55, 34));
  EXPECT_THAT(values(matrix_power(fibonacci, 0)), ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(values(matrix_power(fibonacci, -3)), ElementsAre(-1, 2, 2, -3));
  const auto corner = [&](const Array& k) { return matrix_power(fibonacci * k, 3)(0, 0); };
  EXPECT_THAT(values(arrayfun(corner, iota(3))), ElementsAre(0, 3, 24));
  EXPECT_REFUSED(matrix_power(ones({2, 3}), 2), size_mismatch, "must be square");
  EXPECT_REFUSED(matrix_power(ones({2, 2}), -1), invalid_argument, "singular");
}

}  // namespace
}  // namespace weft::test
