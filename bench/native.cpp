// The workloads as a good C++ programmer writes them: plain loops under OpenMP.
// Usage: NAME SIZE. Prints the figures of measure.h.
#include <lapacke.h>
#include <omp.h>

#include <cmath>
#include <cstring>
#include <limits>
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
  weft::bench::print_figures({.seconds = seconds, .checksum = weft::bench::checksum_of(out)});
}

void pairs(int n) {
  const int npix = 49;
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

/// These loops alone gain from a constant size, so the usual one is compiled in, as Weft does.
template <int Known = 0>
void nlmeans(int size) {
  if (Known == 0 && size == 384) return nlmeans<384>(size);
  const int n = Known != 0 ? Known : size, m = n + 20;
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

void mandelbrot(int n) {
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

void lorenz(int n) {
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

void options(int n) {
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

void saturate(int n) {
  const auto a = noise<float>(n, 0);
  std::vector<float> out(n);
  report(out, [&] {
#pragma omp parallel for simd
    for (int e = 0; e < n; ++e) out[e] = a[e] > 0.75F ? 1.0F : a[e] < 0.25F ? 0.0F : a[e];
  });
}

void sqdist(int n) {
  const auto a = noise(n, 0), b = noise(n, 1);
  std::vector<double> out(1);
  report(out, [&] {
    double s = 0;
#pragma omp parallel for simd reduction(+ : s)
    for (int e = 0; e < n; ++e) s += (a[e] - b[e]) * (a[e] - b[e]);
    out[0] = s;
  });
}

void tallsvd(int n) {
  const int m = 1000;
  const auto a = noise(m * n, 0);
  std::vector<double> work(a.size()), out(m);
  report(out, [&] {
    // Every contender keeps its input, so every one pays for a copy.
    work = a;
    LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'N', n, m, work.data(), n, out.data(), nullptr, 1, nullptr, 1);
  });
}

template <class T>
void manhattan(int n) {
  const int d = 32;
  const auto x = noise<T>(d * n, 0), y = noise<T>(d * n, 1), w = noise<T>(d, 2);
  std::vector<T> out(n * n);
  report(out, [&] {
#pragma omp parallel for
    for (int j = 0; j < n; ++j)
      for (int i = 0; i < n; ++i) {
        T s = 0;
        for (int p = 0; p < d; ++p) s += w[p] * std::abs(x[i * d + p] - y[j * d + p]);
        out[j * n + i] = s;
      }
  });
}

template <class T>
void bilateral(int n) {
  const auto img = noise<T>(n * n, 0);
  std::vector<T> out(n * n);
  report(out, [&] {
#pragma omp parallel for
    for (int c = 0; c < n; ++c)
      for (int r = 0; r < n; ++r) {
        T total = 0, weights = 0;
        for (int q = -4; q <= 4; ++q)
          for (int p = -4; p <= 4; ++p) {
            const T v = img[std::clamp(c + q, 0, n - 1) * n + std::clamp(r + p, 0, n - 1)];
            const T d = v - img[c * n + r];
            const T w = std::exp(-T(p * p + q * q) / 18 - d * d * T(12.5));
            total += w * v;
            weights += w;
          }
        out[c * n + r] = total / weights;
      }
  });
}

template <class T>
void stencil(int n) {
  const auto u = noise<T>(n * n * n, 0);
  std::vector<T> out(u.size());
  report(out, [&] {
#pragma omp parallel for
    for (int k = 0; k < n; ++k)
      for (int j = 0; j < n; ++j)
        for (int i = 0; i < n; ++i) {
          const int e = (k * n + j) * n + i;
          T flow = 0;
          if (i > 0) flow += u[e - 1] - u[e];
          if (i < n - 1) flow += u[e + 1] - u[e];
          if (j > 0) flow += u[e - n] - u[e];
          if (j < n - 1) flow += u[e + n] - u[e];
          if (k > 0) flow += u[e - n * n] - u[e];
          if (k < n - 1) flow += u[e + n * n] - u[e];
          out[e] = u[e] + T(0.1) * flow;
        }
  });
}

template <class T>
void nearest(int n) {
  const int d = 8;
  const auto points = noise<T>(d * n, 0), queries = noise<T>(d * n, 500000);
  std::vector<int> out(n);
  report(out, [&] {
#pragma omp parallel for
    for (int q = 0; q < n; ++q) {
      T best = std::numeric_limits<T>::max();
      int where = 0;
      for (int j = 0; j < n; ++j) {
        T s = 0;
        for (int p = 0; p < d; ++p) {
          const T difference = points[j * d + p] - queries[q * d + p];
          s += difference * difference;
        }
        if (s < best) {
          best = s;
          where = j;
        }
      }
      out[q] = where;
    }
  });
}

template <class T>
void sparse(int n) {
  const auto [starts, columns] = weft::bench::sparse_pattern(n);
  const auto values = noise<T>(starts.back(), 2), x = noise<T>(n, 3);
  std::vector<T> out(n);
  report(out, [&, &starts = starts, &columns = columns] {
#pragma omp parallel for
    for (int r = 0; r < n; ++r) {
      T s = 0;
      for (int k = starts[r]; k < starts[r + 1]; ++k) s += values[k] * x[columns[k]];
      out[r] = s;
    }
  });
}

template <class T>
void search(int n) {
  const int shocks = 16;
  const auto wealth = noise<T>(n * shocks, 0, 0.5, 1), saved = noise<T>(n, 1),
             future = noise<T>(n * shocks, 2);
  std::vector<T> out(n * shocks);
  report(out, [&] {
#pragma omp parallel for collapse(2)
    for (int z = 0; z < shocks; ++z)
      for (int i = 0; i < n; ++i) {
        T best = std::numeric_limits<T>::lowest();
        for (int k = 0; k < n; ++k) {
          const T spent = std::max(wealth[z * n + i] - saved[k], T(1e-9));
          best = std::max(best, std::log(spent) + T(0.95) * future[z * n + k]);
        }
        out[z * n + i] = best;
      }
  });
}

void triad(int n) {
  const auto a = noise(n, 0), b = noise(n, 1);
  std::vector<double> out(n);
  report(out, [&] {
#pragma omp parallel for simd
    for (int e = 0; e < n; ++e) out[e] = a[e] + 0.3 * b[e];
  });
}

/// The C library's copy, on a share for each thread.
void copy(int n) {
  const auto a = noise(n, 0);
  std::vector<double> out(n);
  report(out, [&] {
#pragma omp parallel
    {
      const std::size_t first = a.size() * omp_get_thread_num() / omp_get_num_threads();
      const std::size_t last = a.size() * (omp_get_thread_num() + 1) / omp_get_num_threads();
      std::memcpy(&out[first], &a[first], (last - first) * sizeof(double));
    }
  });
}

void columns(int n) {
  const auto a = noise(n * n, 0);
  std::vector<double> out(n);
  report(out, [&] {
#pragma omp parallel for
    for (int j = 0; j < n; ++j) {
      double s = 0;
      for (int i = 0; i < n; ++i) s += a[j * n + i];
      out[j] = s;
    }
  });
}

void rows(int n) {
  const auto a = noise(n * n, 0);
  std::vector<double> out(n);
  report(out, [&] {
    double* s = out.data();
    std::ranges::fill(out, 0);
#pragma omp parallel for reduction(+ : s[ : n])
    for (int j = 0; j < n; ++j)
      for (int i = 0; i < n; ++i) s[i] += a[j * n + i];
  });
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(int)> workloads{{"pairs", pairs},
                                                       {"nlmeans", nlmeans<>},
                                                       {"mandelbrot", mandelbrot},
                                                       {"lorenz", lorenz},
                                                       {"options", options},
                                                       {"saturate", saturate},
                                                       {"sqdist", sqdist},
                                                       {"tallsvd", tallsvd},
                                                       {"manhattan", manhattan<double>},
                                                       {"manhattan-single", manhattan<float>},
                                                       {"bilateral", bilateral<float>},
                                                       {"bilateral-double", bilateral<double>},
                                                       {"stencil", stencil<double>},
                                                       {"stencil-single", stencil<float>},
                                                       {"nearest", nearest<float>},
                                                       {"nearest-double", nearest<double>},
                                                       {"sparse", sparse<double>},
                                                       {"sparse-single", sparse<float>},
                                                       {"search", search<double>},
                                                       {"search-single", search<float>},
                                                       {"triad", triad},
                                                       {"copy", copy},
                                                       {"columns", columns},
                                                       {"rows", rows}};
  if (argc != 3 || !workloads.contains(argv[1])) return 2;
  workloads.at(argv[1])(std::stoi(argv[2]));
}
