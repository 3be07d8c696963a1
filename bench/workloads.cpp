#include "workloads.h"

#include <weft/weft.h>

#include <array>
#include <numbers>

#include "noise.h"

namespace weft::bench {
namespace {

Array distance(const Array& p, const Array& q) { return sum(square(p - q)) / numel(p); }

/// Mean squared difference of every pair among 3000 patches of 49 pixels.
Job pairs() {
  constexpr int n = 3000;
  return [patches = from_host(noise(49 * n, 0), {49, n})] {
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

/// Non-local means on 384 x 384 pixels: 7 x 7 patches, 15 x 15 search window.
Job nlmeans() {
  constexpr int n = 384;
  constexpr int padded = n + 20;
  return [image = from_host(noise<float>(padded * padded, 0), {padded, padded})] {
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

/// Escape times on a 1024 x 1024 grid: a loop whose length differs by element.
Job mandelbrot() {
  return [] {
    const Array steps = cast(iota(1024), f64) * (2.5 / 1024);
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

/// 32768 Runge-Kutta runs of 500 steps each, written with small local vectors.
Job lorenz() {
  return [rhos = from_host(noise(32768, 0, 5, 15))] { return arrayfun(integrate, rhos); };
}

/// Black-Scholes prices of 2^22 calls, as whole-array expressions.
Job options() {
  constexpr int n = 1 << 22;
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

/// Two masked assignments on a copy of 2^25 singles: bound by memory.
Job saturate() {
  return [original = from_host(noise<float>(1 << 25, 0))] {
    Array a = original;
    a(a > 0.75) = 1;
    a(a < 0.25) = 0;
    return a;
  };
}

/// Squared distance between two vectors of 2^24 doubles: a fused reduction.
Job sqdist() {
  return [a = from_host(noise(1 << 24, 0)), b = from_host(noise(1 << 24, 1))] { return sum(square(a - b)); };
}

}  // namespace

std::span<const Workload> workloads() {
  static constexpr auto table = std::to_array<Workload>({{"pairs", pairs},
                                                         {"nlmeans", nlmeans},
                                                         {"mandelbrot", mandelbrot},
                                                         {"lorenz", lorenz},
                                                         {"options", options},
                                                         {"saturate", saturate},
                                                         {"sqdist", sqdist}});
  return table;
}

}  // namespace weft::bench
