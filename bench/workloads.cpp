#include "workloads.h"

#include <weft/weft.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "noise.h"

namespace weft::bench {
namespace {

Array distance(const Array& p, const Array& q) { return sum(square(p - q)) / numel(p); }

/// Mean squared difference of every pair among n patches of 49 pixels.
Job pairs(std::int64_t n) {
  return [n, patches = from_host(noise(49 * n, 0), {49, n})] {
    return arrayfun([&](const Array& k) { return distance(patches(all, k / n), patches(all, k % n)); },
                    iota(n * n));
  };
}

Array denoise(const Array& image, const Array& r, const Array& c) {
  const auto patch_at = [&](const Array& i, const Array& j) {
    return image(range(i - 3, i + 4), range(j - 3, j + 4));
  };
  const Array patch = patch_at(r, c);
  Var total = 0.0F;
  Var weights = 0.0F;
  loop(c - 7, c + 8, [&](const Array& j) {
    loop(r - 7, r + 8, [&](const Array& i) {
      const Array weight = exp(-sum(square(patch - patch_at(i, j))) / 8);
      total += weight * image(i, j);
      weights += weight;
    });
  });
  return total / weights;
}

/// Non-local means on n x n pixels: 7 x 7 patches, 15 x 15 search window.
Job nlmeans(std::int64_t n) {
  const std::int64_t padded = n + 20;
  return [n, image = from_host(noise<float>(padded * padded, 0), {padded, padded})] {
    const Array inner = iota(n) + 10;
    return arrayfun([&](const Array& r, const Array& c) { return denoise(image, r, c); }, inner,
                    transpose(inner));
  };
}

Array escape_time(const Array& x0, const Array& y0) {
  Var x = x0;
  Var y = y0;
  Var count = 0.0;
  loop_while([&] { return count < 500 && x * x + y * y <= 4; },
             [&] {
               const Array next = x * x - y * y + x0;
               y = 2 * x * y + y0;
               x = next;
               count += 1;
             });
  return count;
}

/// Escape times on an n x n grid: a loop whose length differs by element.
Job mandelbrot(std::int64_t n) {
  return [n] {
    const Array steps = cast(iota(n), f64) * (2.5 / static_cast<double>(n));
    return arrayfun(escape_time, steps - 2, transpose(steps - 1.25));
  };
}

Array integrate(const Array& rho) {
  constexpr double h = 0.005;
  const auto slope = [&](const Array& u) {
    return stack({10 * (u(1) - u(0)), u(0) * (rho - u(2)) - u(1), u(0) * u(1) - 8.0 / 3 * u(2)});
  };
  Var u = ones({3});
  loop(0, 500, [&](const Array& /*step*/) {
    const Array k1 = slope(u);
    const Array k2 = slope(u + h / 2 * k1);
    const Array k3 = slope(u + h / 2 * k2);
    const Array k4 = slope(u + h * k3);
    u += h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
  });
  return u(2);
}

/// n Runge-Kutta runs of 500 steps each, written with small local vectors.
Job lorenz(std::int64_t n) {
  return [rhos = from_host(noise(n, 0, 5, 15))] { return arrayfun(integrate, rhos); };
}

/// Black-Scholes prices of n calls, as whole-array expressions.
Job options(std::int64_t n) {
  return [s = from_host(noise(n, 0, 50, 100)), k = from_host(noise(n, 1, 50, 100)),
          t = from_host(noise(n, 2, 0.25, 2))] {
    constexpr double r = 0.03;
    constexpr double v = 0.25;
    const Array spread = v * sqrt(t);
    const Array d1 = (log(s / k) + (r + v * v / 2) * t) / spread;
    const Array d2 = d1 - spread;
    return s * erfc(-d1 / std::numbers::sqrt2) / 2 - k * exp(-r * t) * erfc(-d2 / std::numbers::sqrt2) / 2;
  };
}

/// Two masked assignments on a copy of n singles: bound by memory.
Job saturate(std::int64_t n) {
  return [original = from_host(noise<float>(n, 0))] {
    Array a = original;
    a(a > 0.75) = 1;
    a(a < 0.25) = 0;
    return a;
  };
}

/// Squared distance between two vectors of n doubles: a fused reduction.
Job sqdist(std::int64_t n) {
  return [a = from_host(noise(n, 0)), b = from_host(noise(n, 1))] { return sum(square(a - b)); };
}

/// Singular values of an n x 1000 matrix.
Job tallsvd(std::int64_t n) {
  return [a = from_host(noise(1000 * n, 0), {n, 1000})] { return svdvals(a); };
}

Job triad(std::int64_t n) {
  return [a = from_host(noise(n, 0)), b = from_host(noise(n, 1))] { return a + 0.3 * b; };
}

/// The sums along one axis of an n x n matrix.
template <int Axis>
Job sums(std::int64_t n) {
  return [a = from_host(noise(n * n, 0), {n, n})] { return sum(a, {Axis}); };
}

Job running(std::int64_t n) {
  return [a = from_host(noise(n, 0))] { return cumsum(a); };
}

/// An n x n matrix of singles, less a row.
Job centred(std::int64_t n) {
  return [a = from_host(noise<float>(n * n, 0), {n, n}), row = from_host(noise<float>(n, 1, -1), {1, n})] {
    return a - row;
  };
}

Job transposed(std::int64_t n) {
  return [a = from_host(noise(n * n, 0), {n, n})] { return transpose(a) + 1; };
}

}  // namespace

std::span<const Workload> workloads() {
  static constexpr auto table = std::to_array<Workload>({{"pairs", pairs, 3000, 2},
                                                         {"nlmeans", nlmeans, 384, 2},
                                                         {"mandelbrot", mandelbrot, 1024, 2},
                                                         {"lorenz", lorenz, 1 << 15, 1},
                                                         {"options", options, 1 << 22, 1},
                                                         {"saturate", saturate, 1 << 25, 1},
                                                         {"sqdist", sqdist, 1 << 24, 1}});
  return table;
}

std::span<const Workload> library_workloads() {
  static constexpr auto table = std::to_array<Workload>({{"tallsvd", tallsvd, 10000, 1}});
  return table;
}

std::span<const Workload> streaming_workloads() {
  static constexpr auto table = std::to_array<Workload>({{"triad", triad, 1 << 24, 1},
                                                         {"columns", sums<0>, 5000, 2},
                                                         {"rows", sums<1>, 5000, 2},
                                                         {"running", running, 1 << 24, 1},
                                                         {"centred", centred, 6000, 2},
                                                         {"transposed", transposed, 5000, 2}});
  return table;
}

const Workload* find_workload(std::string_view name) {
  for (const auto table :
       {workloads(), library_workloads(), further_workloads(), other_precisions(), streaming_workloads()}) {
    const auto found = std::ranges::find(table, name, &Workload::name);
    if (found != table.end()) return &*found;
  }
  return nullptr;
}

}  // namespace weft::bench
