#include <numbers>

#include "host_array.h"
#include "linalg/fourier_plans.h"

namespace weft::test {
namespace {

using runtime::Transform;

/// The definition, term by term.
HostArray direct_transform(HostArray a, const Axes& axes, double sign = -1) {
  for (const int axis : axes) {
    std::int64_t stride = 1;
    for (int k = 0; k < axis; ++k) stride *= a.shape[k];
    const std::int64_t n = a.shape[axis];
    std::vector<Complex> roots(n);
    for (int k = 0; k < n; ++k)
      roots[k] = std::polar(1.0, sign * 2 * std::numbers::pi * k / static_cast<double>(n));
    HostArray result(a.shape);
    for (std::int64_t at = 0; at < std::ssize(a.data); ++at) {
      const std::int64_t k = at / stride % n;
      for (std::int64_t j = 0; j < n; ++j)
        result.data[at] += a.data[at + (j - k) * stride] * roots[j * k % n];
      if (sign > 0) result.data[at] /= static_cast<double>(n);
    }
    a = result;
  }
  return a;
}

TEST(Fourier, AnyLengthAgreesWithTheDefinition) {
  for (const DType type : sampling() ? std::vector{c128} : std::vector{c64, c128}) {
    for (const int n : {1, 2, 3, 4, 8, 13, 30, 61, 64, 67, 134, 360}) {
      const Array a = noise({n, 2}, type);
      EXPECT_TRUE(close(fft(a), direct_transform(a, {0}), 20 * epsilon(type))) << n;
      EXPECT_TRUE(close(ifft(a), direct_transform(a, {0}, 1), 20 * epsilon(type))) << n;
    }
  }
}

TEST(Fourier, TakesAnyAxesOfRealAndComplexArrays) {
  std::vector<Axes> choices{{0}, {1}, {3}, {4}, {0, 1}, {3, 0}, {1, 3}, {0, 1, 2, 3, 4}};
  if (sampling()) choices = {{3, 0}};
  for (const DType type : floating_types(f32)) {
    const Array a = noise({6, 5, 1, 4, 3}, type);
    for (const Axes& axes : choices) {
      SCOPED_TRACE(std::string(name_of(type)) + ::testing::PrintToString(axes));
      EXPECT_TRUE(close(fft(a, axes), direct_transform(a, axes), 20 * epsilon(type)));
      EXPECT_TRUE(close(ifft(a, axes), direct_transform(a, axes, 1), 20 * epsilon(type)));
    }
  }
}

TEST(Fourier, HalfSpectraGoThereAndBack) {
  std::vector<Axes> choices{{0}, {0, 1}, {0, 2}, {1}, {2, 0}};
  if (sampling()) choices = {{0, 1}};
  for (const auto& [type, n] : {std::pair{f64, 7}, {f32, 6}}) {
    const Array a = noise({n, 4, 3}, type);
    for (const Axes& axes : choices) {
      const std::int64_t length = a.extent(axes[0]);
      const Array half = eval(rfft(a, axes));
      std::vector<Subscript> kept(3, all);
      kept[axes[0]] = range(0, length / 2 + 1);
      const Array expected = eval(direct_transform(a, axes).on_device(complex_type(type))(kept));
      const Array back = irfft(half, length, axes);
      EXPECT_EQ(back.dtype(), type);
      EXPECT_TRUE(close(back, a, 20 * epsilon(type)));
      // Checked last, because libraries destroy the spectrum that they invert.
      EXPECT_TRUE(close(half, expected, 20 * epsilon(type)));
    }
    if (sampling()) break;
  }
}

// A complex gain leaves imaginary parts at the first and the Nyquist frequency, which some of cuFFT's kernels
// use.
TEST(Fourier, IrfftTakesTheHermitianPartOfAnySpectrum) {
  std::vector<std::pair<Shape, Axes>> cases{
      {{6, 4, 3}, {0, 1, 2}}, {{8192, 2}, {0}},   {{7, 3}, {0}},
      {{2, 5}, {0, 1}},       {{64, 32}, {0, 1}}, {{9, 1, 4, 2}, {0, 2}},
      {{8, 3, 4}, {0, 2}},    {{3, 8}, {1, 0}},   {{4, 3, 2, 5}, {0, 1, 2, 3}}};
  if (sampling()) cases.resize(1);
  for (const DType type : sampling() ? std::vector{c128} : std::vector{c64, c128}) {
    for (auto [shape, axes] : cases) {
      SCOPED_TRACE(std::string(name_of(type)) + ::testing::PrintToString(shape));
      const int n = static_cast<int>(shape[axes[0]]);
      // The frequencies that are left out count through their conjugates, which doubles the real part.
      HostArray weighted = noise(shape, type);
      std::vector<Subscript> kept(shape.size(), all);
      kept[axes[0]] = range(0, n / 2 + 1);
      const Array half = eval(weighted.on_device(type)(kept));
      for (std::int64_t at = 0; at < std::ssize(weighted.data); ++at) {
        const std::int64_t k = at / (axes[0] == 0 ? 1 : shape[0]) % n;
        weighted.data[at] *= k == 0 || 2 * k == n ? 1 : 2 * k < n ? 2 : 0;
      }
      // The definition is too slow for the longest.
      HostArray expected =
          n < 1000 ? direct_transform(weighted, axes, 1) : HostArray(ifft(weighted.on_device(c128), axes));
      for (Complex& z : expected.data) z = z.real();
      EXPECT_TRUE(close(irfft(half, n, axes), expected, 50 * epsilon(type)));
    }
  }
}

// Long enough for threads, and with a prime factor that needs Bluestein's method.
TEST(Fourier, FindsTheToneInALongSignal) {
  for (const int n : {1 << 16, 2 * 10007}) {
    HostArray tone({n, 2});
    for (int k = 0; k < n; ++k) tone(k, 1) = std::polar(1.0, 2 * std::numbers::pi * (k * 1234 % n) / n);
    HostArray peak({n, 2});
    peak(1234, 1) = n;
    EXPECT_TRUE(close(fft(tone.on_device(c128)), peak, 1e-14));
  }
}

// The host's library takes these through tiles: full and partial ones, of short lines and of long ones.
TEST(Fourier, LargeStridedAxesAgreeWithTheDefinition) {
  const std::vector<std::pair<Shape, Axes>> cases{
      {{37, 130, 2}, {0, 1}}, {{131, 33}, {1}}, {{18, 17, 16}, {0, 1, 2}}, {{3, 40, 36, 2}, {1, 2}}};
  if (Device::current().id() != "cpu" && !full_run()) GTEST_SKIP() << "it is slow elsewhere";
  for (const DType type : floating_types(f32)) {
    for (const auto& [shape, axes] : cases) {
      SCOPED_TRACE(std::string(name_of(type)) + ::testing::PrintToString(shape));
      const Array a = noise(shape, type);
      const Array spectrum = eval(fft(a, axes));
      EXPECT_TRUE(close(spectrum, direct_transform(a, axes), 30 * epsilon(type)));
      EXPECT_TRUE(close(ifft(spectrum, axes), a, 30 * epsilon(type)));
      EXPECT_TRUE(close(fft(a, axes), spectrum, 0));
      if (is_complex(type)) continue;
      EXPECT_TRUE(close(irfft(rfft(a, axes), shape[axes[0]], axes), a, 30 * epsilon(type)));
    }
  }
}

// The host's library cuts these into two passes of short lines.
TEST(Fourier, VeryLongLinesAgreeWithTheDefinition) {
  if (Device::current().id() != "cpu") GTEST_SKIP() << "it is slow elsewhere";
  std::vector<std::pair<DType, std::int64_t>> cases{{c128, 17 << 12}, {f64, 33 << 13}};
  if (full_run()) cases.insert(cases.end(), {{c64, 1 << 17}, {f32, 1 << 19}, {f64, 2 * 729 * 725}});
  for (const auto& [type, n] : cases) {
    SCOPED_TRACE(name_of(type));
    const HostArray given = noise({n, 2}, type);
    const Array a = given.on_device(type);
    const Array spectrum = eval(fft(a));
    const HostArray found = spectrum;
    for (const std::int64_t k : {n * 0, n / 4, n / 4 + 1, n / 2, n * 5 / 7, n - 1}) {
      std::complex<long double> expected = 0;
      for (std::int64_t j = 0; j < n; ++j) {
        const double turns = static_cast<double>(j * k % n) / static_cast<double>(n);
        expected += given.data[n + j] * std::polar(1.0, -2 * std::numbers::pi * turns);
      }
      EXPECT_LT(std::abs(found.data[n + k] - Complex(expected)), 100 * std::sqrt(n) * epsilon(type)) << k;
    }
    EXPECT_TRUE(close(ifft(spectrum), given, 30 * epsilon(type)));
  }
}

TEST(Fourier, TheInverseIsScaledInTheKernelThatUsesIt) {
  if (!has_library(Device::current().context(), runtime::LibraryKind::fft)) GTEST_SKIP();
  const Array a = eval(noise({8, 6}, c128));
  const experimental::Counters counters;
  (void)eval(abs(ifft(a, {0, 1}) * a));
  EXPECT_EQ(counters.launches(), 1);
}

TEST(Fourier, TakesEmptyArraysAndRefusesBadArguments) {
  EXPECT_EQ(fft(zeros({0, 3})).shape(), (Shape{0, 3}));
  EXPECT_EQ(irfft(rfft(zeros({4, 0})), 4).shape(), (Shape{4, 0}));
  EXPECT_EQ(ifft(zeros({2}, i32), {5}).dtype(), c128);
  EXPECT_REFUSED(fft(zeros({4}), {0, 0}), invalid_argument, "axis 0 is listed twice");
  EXPECT_REFUSED(fft(zeros({4}), {}), invalid_argument, "empty");
  EXPECT_REFUSED(rfft(zeros({4}, c64)), type_mismatch, "complex");
  EXPECT_REFUSED(irfft(zeros({4}, c64), 4), size_mismatch, "needs 3 frequencies, but the array has 4");
}

TEST(Fourier, KeepsABoundedNumberOfPlans) {
  const auto plan = [](std::int64_t length) {
    return std::weak_ptr(linalg::plan_for(Device::current().context(), Transform{.lengths = {length}}));
  };
  const auto oldest = plan(2);
  const auto reused = plan(3);
  for (std::size_t k = 0; k < linalg::most_plans; ++k) {
    plan(4 + static_cast<std::int64_t>(k));
    EXPECT_EQ(plan(3).lock(), reused.lock());
  }
  EXPECT_TRUE(oldest.expired());
  EXPECT_FALSE(reused.expired());
  if (!full_run()) return;
  EXPECT_FALSE(plan(linalg::most_planned_length).expired());
  EXPECT_TRUE(reused.expired());
}

}  // namespace
}  // namespace weft::test
