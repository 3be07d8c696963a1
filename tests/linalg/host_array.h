// Complex doubles on the host, so that a test's own arithmetic shares nothing with the code that it checks.
#pragma once
#include <complex>
#include <random>

#include "runtime/library.h"
#include "support/arrays.h"
#include "support/environment.h"

namespace weft::test {

using Complex = std::complex<double>;

struct HostArray {
  Shape shape;
  std::vector<Complex> data;

  explicit HostArray(Shape extents) : shape(std::move(extents)) {
    std::size_t count = 1;
    for (const std::int64_t extent : shape) count *= static_cast<std::size_t>(extent);
    data.resize(count);
  }
  /// Converts on the host, which needs no kernel.
  HostArray(const Array& a) : shape(a.shape()) {
    runtime::with_floating_type(a.dtype(), [&]<class T>(T) {
      const std::vector<T> values = a.to_vector<T>();
      data.assign(values.begin(), values.end());
    });
  }

  [[nodiscard]] std::int64_t rows() const { return shape[0]; }
  [[nodiscard]] std::int64_t columns() const { return shape.size() > 1 ? shape[1] : 1; }
  [[nodiscard]] Complex& operator()(std::int64_t i, std::int64_t j) { return data[i + rows() * j]; }
  [[nodiscard]] Complex operator()(std::int64_t i, std::int64_t j) const { return data[i + rows() * j]; }

  [[nodiscard]] Array on_device(DType type) const {
    return runtime::with_floating_type(type, [&]<class T>(T) {
      std::vector<T> values;
      for (const Complex z : data) {
        if constexpr (std::floating_point<T>) {
          values.push_back(static_cast<T>(z.real()));
        } else {
          values.emplace_back(z);
        }
      }
      return from_host(values, shape);
    });
  }
};

/// Between -1 and 1, and the same in every run.
inline Array noise(const Shape& shape, DType type, unsigned seed = 1) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  HostArray a(shape);
  for (Complex& z : a.data) z = {uniform(engine), uniform(engine)};
  return a.on_device(type);
}

inline double epsilon(DType type) { return part_type(type) == f32 ? 0x1p-23 : 0x1p-52; }

/// Whether the shapes are equal, and the elements within a bound times the largest that is expected.
inline ::testing::AssertionResult close(const HostArray& actual, const HostArray& expected, double bound) {
  if (actual.rows() != expected.rows() || actual.data.size() != expected.data.size()) {
    return ::testing::AssertionFailure() << "the shape is " << ::testing::PrintToString(actual.shape);
  }
  double largest = 0;
  for (const Complex z : expected.data) largest = std::max(largest, std::abs(z));
  for (std::size_t k = 0; k < actual.data.size(); ++k) {
    if (std::abs(actual.data[k] - expected.data[k]) <= bound * largest) continue;
    return ::testing::AssertionFailure()
           << "element " << k << " is " << actual.data[k] << ", not " << expected.data[k];
  }
  return ::testing::AssertionSuccess();
}

/// OpenCL takes a quarter of a second for each kernel, so by default it gets a sample of the cases.
inline bool sampling() { return !full_run() && Device::current().id().starts_with("opencl"); }

inline std::vector<DType> floating_types(DType sample) {
  return sampling() ? std::vector{sample} : std::vector{f32, f64, c64, c128};
}

}  // namespace weft::test
