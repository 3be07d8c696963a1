// Each test computes something with Weft, and again with plain loops that round differently, hide a cast to
// single, or have a bug. The audit must tell which.
#include <weft/audit.h>

#include <cmath>
#include <numbers>
#include <random>

#include "support/arrays.h"
#include "support/environment.h"

namespace weft::test {
namespace {

using enum Verdict;
using std::numbers::pi;
using Numbers = std::vector<double>;
using Complex = std::complex<double>;
using Spectrum = std::vector<Complex>;

double to_single(double x) { return static_cast<float>(x); }

Numbers mapped(Numbers x, const std::function<double(double)>& f) {
  std::ranges::transform(x, x.begin(), f);
  return x;
}

Numbers tabulate(int count, const std::function<double(int)>& f) {
  Numbers x(count);
  for (int k = 0; k < count; ++k) x[k] = f(k);
  return x;
}

/// The parameter seeds both the data and the audit.
class Planted : public testing::TestWithParam<int> {
 protected:
  Numbers uniform(int count, double low = 0, double high = 1) {
    return tabulate(count, [&](int) { return low + (high - low) * std::ldexp(generator_() >> 11U, -53); });
  }

  /// Returns the report, on one line.
  std::string expect(Verdict verdict, const std::string& what, const Array& other) {
    const AuditResult result = audit(f, other, {.seed = static_cast<std::uint64_t>(GetParam())});
    EXPECT_EQ(name_of(*result.verdict), name_of(verdict)) << what << "\n" << result;
    std::string report = result.report;
    std::ranges::replace(report, '\n', ' ');
    return report;
  }

  std::function<Array()> f;

 private:
  std::mt19937_64 generator_{static_cast<std::uint64_t>(GetParam())};
};

// Image filters.

struct Blur {
  static constexpr int rows = 64;
  static constexpr int columns = 48;
  Numbers pixels;
  Numbers weights{0.0751, 0.1238, 0.0751, 0.1238, 0.2044, 0.1238, 0.0751, 0.1238, 0.0751};
  std::function<double(double total, double weight, double pixel)> step =
      [](double total, double w, double x) { return total + w * x; };
  bool backwards = false;
  int last_column = columns - 1;
  int first_inner = 0;

  [[nodiscard]] Numbers run() const {
    return tabulate(rows * columns, [&](int k) {
      double total = 0;
      for (int t = 0; t < 9; ++t) {
        const int tap = backwards ? 8 - t : t;
        const auto inside = [&](int at, int last) {
          return at < 0 ? first_inner : at > last ? last - first_inner : at;
        };
        const int row = inside(k % rows + tap % 3 - 1, rows - 1);
        total = step(total, weights[tap], pixels[row + rows * inside(k / rows + tap / 3 - 1, last_column)]);
      }
      return total;
    });
  }

  [[nodiscard]] Array with(const std::function<void(Blur&)>& change) const {
    Blur changed = *this;
    change(changed);
    return from_host(changed.run(), {rows, columns});
  }
};

TEST_P(Planted, Blur) {
  using testing::HasSubstr;
  const Blur blur{.pixels = uniform(Blur::rows * Blur::columns)};
  const Array image = from_host(blur.pixels, {Blur::rows, Blur::columns});
  const Array weights = from_host(blur.weights, {3, 3});
  f = [&] { return convolve(pad(image, {1, 1}, {1, 1}, Border::edge), weights, Convolution::valid); };

  expect(identical, "itself", f());
  expect(rounding, "another order", blur.with([](Blur& b) {
    b.step = [](double total, double w, double x) { return (total / w + x) * w; };
    b.backwards = true;
  }));
  expect(rounding, "fused multiply-add", blur.with([](Blur& b) {
    b.step = [](double total, double w, double x) { return std::fma(w, x, total); };
  }));
  expect(single, "a single accumulator", blur.with([](Blur& b) {
    b.step = [](double total, double w, double x) { return to_single(total + w * x); };
  }));
  expect(single, "single products", blur.with([](Blur& b) {
    b.step = [](double total, double w, double x) { return total + to_single(w * x); };
  }));
  expect(single, "single pixels", blur.with([](Blur& b) { b.pixels = mapped(b.pixels, to_single); }));
  expect(single, "single weights", blur.with([](Blur& b) { b.weights = mapped(b.weights, to_single); }));
  EXPECT_THAT(expect(different, "a mirrored border", blur.with([](Blur& b) { b.first_inner = 1; })),
              HasSubstr("all on the border"));
  EXPECT_THAT(expect(different, "a column short", blur.with([](Blur& b) { --b.last_column; })),
              HasSubstr("all in columns 46 to 47"));
  expect(different, "a weight wrong in its 9th digit", blur.with([](Blur& b) { b.weights[4] += 1e-9; }));
  expect(different, "a dropped tap", blur.with([](Blur& b) { b.weights[0] = 0; }));
  for (const double error : {1e-2, 1e-8, 1e-12}) {
    Numbers result = blur.run();
    result.back() += error;
    EXPECT_THAT(expect(different, "one corner pixel", from_host(result, image.shape())),
                HasSubstr("1 of 3072 elements, at element (63, 47)"));
  }
}

TEST_P(Planted, LaplacianOfAMillionSmoothPixels) {
  constexpr int n = 1002;
  const double phase = uniform(1)[0];
  const Numbers u = tabulate(
      n * n, [&](int k) { return 2 + std::sin(k % n * 0.003 + std::floor(k * 1.0 / n) * 0.002 + phase); });
  const Array field = from_host(u, {n, n});
  f = [&] {
    const auto at = [&](int i, int j) { return field(range(1 + i, n - 1 + i), range(1 + j, n - 1 + j)); };
    return at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * at(0, 0);
  };
  Numbers other = tabulate((n - 2) * (n - 2), [&](int k) {
    const int c = k % (n - 2) + 1 + n * (k / (n - 2) + 1);
    return -4 * u[c] + u[c + n] + (u[c - n] + u[c + 1] + u[c - 1]);
  });
  expect(rounding, "another order", from_host(other, {n - 2, n - 2}));
  other[123456] += 1e-11;
  expect(different, "one pixel in a million", from_host(other, {n - 2, n - 2}));
}

TEST_P(Planted, EightBitBlend) {
  const auto level = [](double x) { return std::floor(x); };
  const Numbers a = mapped(uniform(4000, 0, 256), level);
  const Numbers b = mapped(uniform(4000, 0, 256), level);
  const Array first = cast(from_host(a), u8);
  const Array second = cast(from_host(b), u8);
  f = [&] { return cast(round(0.3 * cast(first, f64) + 0.7 * cast(second, f64)), u8); };
  const auto other = [](const std::function<double(int)>& pixel) {
    return cast(from_host(tabulate(4000, pixel)), u8);
  };
  // These two are honest, but the results alone cannot tell them from the third.
  expect(inconclusive, "ties fall otherwise",
         other([&](int k) { return std::round((3 * a[k] + 7 * b[k]) / 10); }));
  f = [&] { return cast(0.3 * cast(first, f64) + 0.7 * cast(second, f64) + 0.5, u8); };
  expect(inconclusive, "ties of a truncation",
         other([&](int k) { return std::round((3 * a[k] + 7 * b[k]) / 10); }));
  expect(inconclusive, "halves to even", other([&](int k) { return std::rint((3 * a[k] + 7 * b[k]) / 10); }));
  expect(different, "truncation", other([&](int k) { return 0.3 * a[k] + 0.7 * b[k]; }));
}

// Reductions.

double left_to_right(const Numbers& x) {
  double total = 0;
  for (const double term : x) total += term;
  return total;
}

double single_sum(const Numbers& x) {
  float total = 0;
  for (const double term : x) total += static_cast<float>(term);
  return total;
}

TEST_P(Planted, SumOfAMillionTerms) {
  constexpr int n = 1'000'000;
  Array terms;
  f = [&] { return sum(terms); };
  const auto expect_rounding = [&](const std::string& what, const Numbers& x) {
    terms = from_host(x);
    const double total = left_to_right(x);
    expect(total == f().item<double>() ? identical : rounding, what, total);
  };
  expect_rounding("equal terms", Numbers(n, 0.1 * (GetParam() + 1) + 0.01));
  expect_rounding("both signs", uniform(n, -1, 1));
  expect_rounding("a ramp", tabulate(n, [](int k) { return k * 1e-6; }));
  expect_rounding("a sine", tabulate(n, [](int k) { return std::sin(k * 6.28e-6); }));
  expect_rounding("a series", tabulate(n, [](int k) { return 1 / (k + 1.0) / (k + 1.0); }));
  expect_rounding("grey levels", mapped(uniform(n, 0, 256), [](double x) { return std::floor(x) / 255; }));

  Numbers x = uniform(n, 0.5, 1);
  expect_rounding("positive terms", x);
  expect(single, "a single accumulator", single_sum(x));
  expect(single, "single terms", left_to_right(mapped(x, to_single)));
  // One number cannot tell this from a less stable formula.
  expect(inconclusive, "a factor wrong in its 10th digit", left_to_right(x) * 1.000000001);
  expect(different, "a dropped block", left_to_right({x.begin(), x.end() - 64}));
  // One term is as much of this sum as single precision might cost it.
  x.pop_back();
  EXPECT_THAT(audit(f, left_to_right(x)).verdict, testing::AnyOf(inconclusive, different));

  x = mapped(uniform(n, 0, 256), [](double level) { return std::floor(level); });
  terms = from_host(x);
  expect(single, "whole terms in a single accumulator", single_sum(x));
}

TEST_P(Planted, SumInSingleAgainstAReferenceInDouble) {
  const Numbers x = uniform(1000);
  const Array terms = cast(from_host(x), f32);
  f = [&] { return sum(terms * terms); };
  const Numbers squares = mapped(x, [](double term) { return term * term; });
  expect(rounding, "the reference", left_to_right(squares));
  expect(different, "a dropped term", left_to_right(squares) - 0.25);
}

TEST_P(Planted, LongSumsInSingle) {
  constexpr int n = 1'000'000;
  Array terms;
  const auto use = [&](const Numbers& x) {
    terms = eval(cast(from_host(x), f32));
    return values(terms);
  };
  const auto expect_rounding = [&](const std::string& what, double total) {
    expect(total == f().item<double>() ? identical : rounding, what, total);
  };
  f = [&] { return sum(terms); };
  expect_rounding("equal terms", single_sum(use(Numbers(n, 0.1))));
  expect(inconclusive, "equal terms, as far off the other way", 2 * 0.1 * n - single_sum(values(terms)));
  expect_rounding("positive terms", single_sum(use(uniform(n))));
  expect(different, "a lost block", single_sum(values(terms)) - 1024);
  expect_rounding("a sine", single_sum(use(tabulate(n, [](int k) { return std::sin(k * 6e-6); }))));

  Numbers x = uniform(n, -1, 1);
  x[n / 2] += 600 - left_to_right(x);
  x = use(x);
  expect_rounding("both signs", single_sum(x));
  expect_rounding("backwards", single_sum({x.rbegin(), x.rend()}));
  EXPECT_THAT(expect(inconclusive, "half a percent off", single_sum(x) * 1.005),
              testing::HasSubstr("with the sums in double"));

  f = [&] { return cumsum(terms); };
  x = use(Numbers(n / 10, 0.1));
  double total = 0;
  expect(rounding, "a running sum",
         from_host(mapped(x, [&](double y) { return total = to_single(total + y); })));

  f = [&] { return matmul(ones({2, n / 20}, f32), reshape(terms, {n / 20, 2})); };
  expect(rounding, "a product", full({2, 2}, single_sum({x.begin(), x.begin() + n / 20})));
}

TEST_P(Planted, ColumnVariances) {
  constexpr int n = 300;
  const Numbers x = uniform(n * 50, 10, 11);
  const Array table = from_host(x, {n, 50});
  f = [&] { return var(table, {0}); };
  const auto welford = [](const Numbers& data, int divisor) {
    const auto of_column = [&](int column) {
      double centre = 0;
      double spread = 0;
      for (int k = 0; k < n; ++k) {
        const double before = data[k + n * column] - centre;
        centre += before / (k + 1);
        spread += before * (data[k + n * column] - centre);
      }
      return spread / divisor;
    };
    return from_host(tabulate(50, of_column), {1, 50});
  };
  expect(rounding, "Welford's method", welford(x, n - 1));
  expect(single, "single data", welford(mapped(x, to_single), n - 1));
  EXPECT_THAT(expect(different, "n for n - 1", welford(x, n)), testing::HasSubstr("this one times 0.996667"));
}

TEST_P(Planted, RunningAndBinnedSums) {
  constexpr int n = 100'000;
  const Numbers x = uniform(n);
  const Array terms = from_host(x);
  const auto running = [&](const std::function<double(double)>& keep, int skipped) {
    double total = 0;
    return from_host(tabulate(n, [&](int k) { return total = keep(total + (k == skipped ? 0 : x[k])); }));
  };
  f = [&] { return cumsum(terms); };
  expect(rounding, "left to right", running(std::identity(), -1));
  expect(single, "a single accumulator", running(to_single, -1));
  EXPECT_THAT(expect(different, "a term lost between blocks", running(std::identity(), 65536)),
              testing::HasSubstr("in elements 65536 to 99999"));

  const Array steps = eval(full({n}, 0.1));
  f = [&] { return cumsum(steps); };
  double time = 0;
  expect(rounding, "equal terms", from_host(tabulate(n, [&](int) { return time += 0.1; })));

  f = [&] { return accumarray(iota(n) % 10, terms, 10); };
  Numbers bins(10);
  for (int k = n; k-- > 0;) bins[k % 10] += x[k];
  expect(rounding, "bins filled backwards", from_host(bins));
  bins[3] -= x[3];
  expect(different, "an update lost in a race", from_host(bins));
}

// Differential equations.

/// A damped pendulum by the classical Runge-Kutta method, in doubles or arrays.
template <class T>
struct Pendulum {
  double dt = 0.01;
  double gravity = 9.80665;
  double damping = 0.1;
  int steps = 300;
  std::function<T(const T&)> force = [](const T& x) { return x; };
  std::function<T(const T&, double, const T&)> advance = [](const T& y, double h, const T& slope) {
    return y + h * slope;
  };

  [[nodiscard]] std::pair<T, T> step(const T& x, const T& v) const {
    using std::sin;
    const auto pull = [&](const T& angle, const T& speed) {
      return force(-gravity * sin(angle) - damping * speed);
    };
    const T a1 = pull(x, v);
    const T v2 = advance(v, dt / 2, a1);
    const T a2 = pull(advance(x, dt / 2, v), v2);
    const T v3 = advance(v, dt / 2, a2);
    const T a3 = pull(advance(x, dt / 2, v2), v3);
    const T v4 = advance(v, dt, a3);
    const T a4 = pull(advance(x, dt, v3), v4);
    return {advance(x, dt / 6, v + 2 * v2 + 2 * v3 + v4), advance(v, dt / 6, a1 + 2 * a2 + 2 * a3 + a4)};
  }
};

TEST_P(Planted, Pendulum) {
  Numbers starts = uniform(100, 0.1, 2);
  const Array angles = from_host(starts);
  const auto swing = [](const Array& start) {
    const Pendulum<Array> pendulum;
    Var x = start;
    Var v = 0.0;
    loop(0, pendulum.steps, [&](const Array&) {
      const auto [next_x, next_v] = pendulum.step(x, v);
      x = next_x;
      v = next_v;
    });
    return Array(x);
  };
  f = [&] { return arrayfun(swing, angles); };
  using Model = Pendulum<double>;
  const auto other = [&](const Model& model) {
    return from_host(mapped(starts, [&](double x) {
      double v = 0;
      for (int k = 0; k < model.steps; ++k) std::tie(x, v) = model.step(x, v);
      return x;
    }));
  };
  expect(rounding, "fused multiply-add",
         other({.advance = [](double y, double h, double slope) { return std::fma(h, slope, y); }}));
  expect(single, "a single state",
         other({.advance = [](double y, double h, double slope) { return to_single(y + h * slope); }}));
  expect(single, "a single force", other({.force = to_single}));
  expect(single, "9.80665f", other({.gravity = 9.80665F}));
  // The kernel has dt / 6 as a constant of its own, and narrowing that gives another error.
  EXPECT_THAT(expect(inconclusive, "0.01f", other({.dt = 0.01F})),
              testing::HasSubstr("types of the constants"));
  expect(different, "a step short", other({.steps = 299}));
  expect(different, "gravity wrong in its 9th digit", other({.gravity = 9.80665001}));
  expect(different, "no damping", other({.damping = 0}));
}

TEST_P(Planted, LorenzIsInconclusiveOnceChaosHasTakenOver) {
  const Numbers starts = uniform(40, 1, 2);
  const Array xs = from_host(starts);
  int steps = 0;
  f = [&] {
    const auto orbit = [&](const Array& start) {
      Var p = stack({start, 1.0, 20.0});
      loop(0, steps, [&](const Array&) {
        p = p + 0.005 * stack({10 * (p(1) - p(0)), p(0) * (28 - p(2)) - p(1), p(0) * p(1) - 8.0 / 3 * p(2)});
      });
      return Array(p(0));
    };
    return arrayfun(orbit, xs);
  };
  const auto other = [&](double beta) {
    return from_host(mapped(starts, [&](double x) {
      double y = 1;
      double z = 20;
      for (int k = 0; k < steps; ++k) {
        std::tie(x, y, z) = std::tuple(x + 0.05 * (y - x), std::fma(0.005, x * 28 - x * z - y, y),
                                       std::fma(0.005, x * y - beta * z, z));
      }
      return x;
    }));
  };
  steps = 2000;
  expect(rounding, "a short run", other(8.0 / 3));
  expect(different, "2.667 for 8/3", other(2.667));
  steps = 14000;
  expect(inconclusive, "a long run", other(8.0 / 3));
  expect(inconclusive, "2.667 for 8/3 in a long run", other(2.667));
}

// Fourier transforms.

Spectrum radix_two(const Spectrum& x, const std::function<Complex(double turns)>& twiddle) {
  const std::size_t half = x.size() / 2;
  if (half == 0) return x;
  std::array<Spectrum, 2> parts;
  for (std::size_t k = 0; k < x.size(); ++k) parts.at(k % 2).push_back(x[k]);
  for (Spectrum& part : parts) part = radix_two(part, twiddle);
  Spectrum y(x.size());
  for (std::size_t k = 0; k < half; ++k) {
    const Complex odd = twiddle(static_cast<double>(k) / static_cast<double>(x.size())) * parts[1][k];
    y[k] = parts[0][k] + odd;
    y[k + half] = parts[0][k] - odd;
  }
  return y;
}

TEST_P(Planted, Fourier) {
  constexpr int n = 1024;
  Numbers x = uniform(n);
  Array signal = from_host(x);
  f = [&] { return fft(signal); };
  const auto turn = [](double turns) { return std::polar(1.0, -2 * pi * turns); };
  const auto other = [](const Numbers& values, const std::function<Complex(double)>& twiddle) {
    return from_host(radix_two({values.begin(), values.end()}, twiddle));
  };
  expect(rounding, "another algorithm", other(x, turn));
  // Nothing inside a library can be narrowed, so its mark is unknown.
  expect(inconclusive, "single twiddles",
         other(x, [&](double t) { return Complex(std::complex<float>(turn(t))); }));
  expect(single, "a single signal", other(mapped(x, to_single), turn));
  expect(single, "a single result", cast(other(x, turn), c64));
  expect(different, "3.1416 for pi", other(x, [](double t) { return std::polar(1.0, -2 * 3.1416 * t); }));
  expect(different, "the wrong sign", conj(other(x, turn)));
  EXPECT_THAT(expect(different, "another normalisation", other(x, turn) / 32),
              testing::HasSubstr("times 0.03125"));
  Array lacking = other(x, turn);
  lacking(n / 2) = 0;
  expect(different, "no Nyquist bin", lacking);
  x.back() = 0;
  expect(different, "a dropped sample", other(x, turn));

  x = tabulate(n, [](int k) { return std::cos(2 * pi * 5 * k / n); });
  signal = from_host(x);
  expect(rounding, "a pure tone, whose other bins are all noise", other(x, turn));
}

TEST_P(Planted, ConvolutionByFourier) {
  constexpr int n = 500;
  const Numbers a = uniform(n, -1, 1);
  const Numbers b = uniform(n, -1, 1);
  const Array first = from_host(a);
  const Array second = from_host(b);
  f = [&] { return irfft(rfft(first) * rfft(second), n); };
  const auto direct = [&](int shift) {
    return from_host(tabulate(n, [&](int k) {
      return left_to_right(tabulate(n, [&](int j) { return a[j] * b[(k - j + shift + n) % n]; }));
    }));
  };
  expect(rounding, "direct sums", direct(0));
  expect(different, "off by one", direct(1));
}

// Linear systems.

/// Without pivoting. `keep` sees each value that is stored.
Array eliminated(Numbers a, Numbers b, const std::function<double(double)>& keep = std::identity(),
                 int skipped = 0) {
  const int n = static_cast<int>(b.size());
  for (int k = 0; k < n; ++k) {
    for (int i = k + 1; i < n; ++i) {
      const double factor = keep(a[i + n * k] / a[k + n * k]);
      for (int j = k; j < n; ++j) a[i + n * j] = keep(a[i + n * j] - factor * a[k + n * j]);
      b[i] -= factor * b[k];
    }
  }
  for (int i = n; i-- > 0;) {
    for (int j = i + 1; j < n - skipped; ++j) b[i] -= a[i + n * j] * b[j];
    b[i] /= a[i + n * i];
  }
  return from_host(b);
}

TEST_P(Planted, Solve) {
  constexpr int n = 60;
  Numbers a = uniform(n * n, -1, 1);
  for (int k = 0; k < n; ++k) a[k + n * k] += 12;
  const Numbers b = uniform(n, -1, 1);
  const Array matrix = from_host(a, {n, n});
  const Array right = from_host(b);
  f = [&] { return solve(matrix, right); };
  expect(rounding, "elimination", eliminated(a, b));
  expect(rounding, "the inverse", matmul(inv(matrix), right));
  expect(inconclusive, "single factors", eliminated(a, b, to_single));
  expect(single, "a single right side", eliminated(a, mapped(b, to_single)));
  expect(different, "a dropped term", eliminated(a, b, std::identity(), 1));
  expect(different, "rows for columns", eliminated(values(transpose(matrix)), b));
  for (int k = 0; k < n; ++k) a[k + n * k] += 1e-8;
  expect(different, "a stray regularisation", eliminated(a, b));
}

TEST_P(Planted, IllConditionedSolve) {
  constexpr int n = 8;
  Numbers a = tabulate(n * n, [](int k) { return 1 / (k % n + std::floor(k * 1.0 / n) + 1); });
  const Numbers b = uniform(n);
  const Array hilbert = from_host(a, {n, n});
  const Array right = from_host(b);
  f = [&] { return solve(hilbert, right); };
  expect(rounding, "elimination, 1e-8 away", eliminated(a, b));
  expect(different, "a dropped term", eliminated(a, b, std::identity(), 1));
}

TEST_P(Planted, MatrixProduct) {
  constexpr int n = 20;
  constexpr int depth = 2000;
  const Numbers a = uniform(n * depth, -1, 1);
  const Array matrix = from_host(a, {depth, n});
  f = [&] { return matmul(transpose(matrix), matrix); };
  const auto other = [&](int terms, const std::function<double(const Numbers&)>& add) {
    const auto entry = [&](int k) {
      return add(tabulate(terms, [&](int j) { return a[j + depth * (k % n)] * a[j + depth * (k / n)]; }));
    };
    return from_host(tabulate(n * n, entry), {n, n});
  };
  expect(rounding, "three loops", other(depth, left_to_right));
  expect(single, "a single accumulator", other(depth, single_sum));
  expect(different, "a loop one short", other(depth - 1, left_to_right));
}

INSTANTIATE_TEST_SUITE_P(Seeds, Planted, testing::Range(0, full_run() ? 20 : 2));

}  // namespace
}  // namespace weft::test
