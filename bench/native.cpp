// The workloads as a good C++ programmer writes them: plain loops under OpenMP.
// Prints the seconds and the checksum of the workload named on the command line.
#include <cmath>
#include <cstdio>
#include <map>
#include <string>

#include "measure.h"
#include "noise.h"

namespace {

using weft::bench::noise;

template <class T>
void report(const std::vector<T>& out, const auto& job) {
  job();
  const double seconds = weft::bench::best_seconds_for(job);
  std::printf("%.6f %.15g\n", seconds, weft::bench::checksum_of(out));
}

void pairs() {
  const int npix = 49, n = 3000;
  const auto b = noise(npix * n, 0);
  std::vector<double> out(n * n);
  report(out, [&] {
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j) {
        double s = 0;
        for (int p = 0; p < npix; ++p) {
          const double d = b[i * npix + p] - b[j * npix + p];
          s += d * d;
        }
        out[i * n + j] = s / npix;
      }
  });
}

void nlmeans() {
  const int n = 384, m = n + 20;
  const auto img = noise<float>(m * m, 0);
  std::vector<float> out(n * n);
  report(out, [&] {
#pragma omp parallel for
    for (int c = 10; c < n + 10; ++c)
      for (int r = 10; r < n + 10; ++r) {
        float total = 0, weights = 0;
        for (int j = c - 7; j <= c + 7; ++j)
          for (int i = r - 7; i <= r + 7; ++i) {
            float s = 0;
            for (int q = -3; q <= 3; ++q)
              for (int p = -3; p <= 3; ++p) {
                const float d = img[(c + q) * m + r + p] - img[(j + q) * m + i + p];
                s += d * d;
              }
            const float w = std::exp(-s / 8);
            total += w * img[j * m + i];
            weights += w;
          }
        out[(c - 10) * n + r - 10] = total / weights;
      }
  });
}

void mandelbrot() {
  const int n = 1024;
  std::vector<double> out(n * n);
  report(out, [&] {
#pragma omp parallel for schedule(dynamic)
    for (int j = 0; j < n; ++j)
      for (int i = 0; i < n; ++i) {
        const double x0 = -2 + i * (2.5 / n), y0 = -1.25 + j * (2.5 / n);
        double x = x0, y = y0;
        int count = 0;
        for (; count < 500 && x * x + y * y <= 4; ++count) {
          const double next = x * x - y * y + x0;
          y = 2 * x * y + y0;
          x = next;
        }
        out[j * n + i] = count;
      }
  });
}

struct Vec3 {
  double x, y, z;
  Vec3 operator+(Vec3 o) const { return {x + o.x, y + o.y, z + o.z}; }
  Vec3 operator*(double s) const { return {x * s, y * s, z * s}; }
};

void lorenz() {
  const int n = 32768;
  const auto rhos = noise(n, 0, 5, 15);
  std::vector<double> out(n);
  report(out, [&] {
#pragma omp parallel for
    for (int e = 0; e < n; ++e) {
      const double rho = rhos[e], h = 0.005;
      const auto slope = [rho](Vec3 u) {
        return Vec3{10 * (u.y - u.x), u.x * (rho - u.z) - u.y, u.x * u.y - 8.0 / 3 * u.z};
      };
      Vec3 u{1, 1, 1};
      for (int step = 0; step < 500; ++step) {
        const Vec3 k1 = slope(u), k2 = slope(u + k1 * (h / 2));
        const Vec3 k3 = slope(u + k2 * (h / 2)), k4 = slope(u + k3 * h);
        u = u + (k1 + k2 * 2 + k3 * 2 + k4) * (h / 6);
      }
      out[e] = u.z;
    }
  });
}

void options() {
  const int n = 1 << 22;
  const auto s = noise(n, 0, 50, 100), k = noise(n, 1, 50, 100), t = noise(n, 2, 0.25, 2);
  std::vector<double> out(n);
  report(out, [&] {
    const double r = 0.03, v = 0.25, root2 = std::sqrt(2.0);
#pragma omp parallel for simd
    for (int e = 0; e < n; ++e) {
      const double spread = v * std::sqrt(t[e]);
      const double d1 = (std::log(s[e] / k[e]) + (r + v * v / 2) * t[e]) / spread, d2 = d1 - spread;
      out[e] = s[e] * std::erfc(-d1 / root2) / 2 - k[e] * std::exp(-r * t[e]) * std::erfc(-d2 / root2) / 2;
    }
  });
}

void saturate() {
  const int n = 1 << 25;
  const auto a = noise<float>(n, 0);
  std::vector<float> out(n);
  report(out, [&] {
#pragma omp parallel for simd
    for (int e = 0; e < n; ++e) out[e] = a[e] > 0.75F ? 1.0F : a[e] < 0.25F ? 0.0F : a[e];
  });
}

void sqdist() {
  const int n = 1 << 24;
  const auto a = noise(n, 0), b = noise(n, 1);
  std::vector<double> out(1);
  report(out, [&] {
    double s = 0;
#pragma omp parallel for simd reduction(+ : s)
    for (int e = 0; e < n; ++e) s += (a[e] - b[e]) * (a[e] - b[e]);
    out[0] = s;
  });
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> workloads{
      {"pairs", pairs},     {"nlmeans", nlmeans},   {"mandelbrot", mandelbrot}, {"lorenz", lorenz},
      {"options", options}, {"saturate", saturate}, {"sqdist", sqdist}};
  if (argc != 2 || !workloads.contains(argv[1])) return 2;
  workloads.at(argv[1])();
}
