#include <weft/weft.h>

#include <array>

#include "noise.h"
#include "workloads.h"

namespace weft::bench {
namespace {

/// Weighted L1 distances between two sets of n points in 32 dimensions.
template <class T>
Job manhattan(std::int64_t n) {
  return [n, x = from_host(noise<T>(32 * n, 0), {32, n}), y = from_host(noise<T>(32 * n, 1), {32, n}),
          w = from_host(noise<T>(32, 2))] {
    return arrayfun([&](const Array& i, const Array& j) { return sum(w * abs(x(all, i) - y(all, j))); },
                    iota(n), transpose(iota(n)));
  };
}

/// A bilateral filter of 9 x 9 on n x n pixels, which repeat at the borders.
template <class T>
Job bilateral(std::int64_t n) {
  return [n, image = from_host(noise<T>(n * n, 0), {n, n})] {
    const auto filter = [&](const Array& r, const Array& c) {
      Var total = T{0};
      Var weights = T{0};
      loop(-4, 5, [&](const Array& q) {
        loop(-4, 5, [&](const Array& p) {
          const Array value = image(clamp(r + p, 0, n - 1), clamp(c + q, 0, n - 1));
          const Array distance = cast(p * p + q * q, image.dtype());
          const Array weight = exp(-distance / 18 - square(value - image(r, c)) * 12.5);
          total += weight * value;
          weights += weight;
        });
      });
      return total / weights;
    };
    return arrayfun(filter, iota(n), transpose(iota(n)));
  };
}

/// A step of the heat equation in an insulated cube of side n: each cell tests which neighbours it has.
template <class T>
Job stencil(std::int64_t n) {
  return [n, u = from_host(noise<T>(n * n * n, 0), {n, n, n})] {
    const auto step = [&](const Array& i, const Array& j, const Array& k) {
      const Array here = u(i, j, k);
      Var flow = T{0};
      when(i > 0, [&] { flow += u(i - 1, j, k) - here; });
      when(i < n - 1, [&] { flow += u(i + 1, j, k) - here; });
      when(j > 0, [&] { flow += u(i, j - 1, k) - here; });
      when(j < n - 1, [&] { flow += u(i, j + 1, k) - here; });
      when(k > 0, [&] { flow += u(i, j, k - 1) - here; });
      when(k < n - 1, [&] { flow += u(i, j, k + 1) - here; });
      return here + 0.1 * flow;
    };
    return arrayfun(step, iota(n), reshape(iota(n), {1, n}), reshape(iota(n), {1, 1, n}));
  };
}

/// For each of n queries, the nearest of n points in 8 dimensions.
template <class T>
Job nearest(std::int64_t n) {
  return [n, points = from_host(noise<T>(8 * n, 0), {8, n}),
          queries = from_host(noise<T>(8 * n, 500000), {8, n})] {
    return arrayfun([&](const Array& q) { return argmin(sum(square(points - queries(all, q)), {0})); },
                    iota(n));
  };
}

/// A sparse matrix of n compressed rows, times a vector.
template <class T>
Job sparse(std::int64_t n) {
  const SparsePattern pattern = sparse_pattern(n);
  return [n, starts = from_host(pattern.starts), columns = from_host(pattern.columns),
          values = from_host(noise<T>(pattern.starts.back(), 2)), x = from_host(noise<T>(n, 3))] {
    const auto product = [&](const Array& row) {
      Var total = T{0};
      loop(starts(row), starts(row + 1), [&](const Array& k) { total += values(k) * x(columns(k)); });
      return total;
    };
    return arrayfun(product, iota(n));
  };
}

/// A Bellman update: the best of n savings for each of n x 16 states, over a broadcast grid.
template <class T>
Job search(std::int64_t n) {
  return [wealth = from_host(noise<T>(n * 16, 0, 0.5, 1), {1, n, 16}), saved = from_host(noise<T>(n, 1)),
          future = from_host(noise<T>(n * 16, 2), {n, 1, 16})] {
    return max(log(maximum(wealth - saved, 1e-9)) + 0.95 * future, {0});
  };
}

}  // namespace

std::span<const Workload> further_workloads() {
  static constexpr auto table = std::to_array<Workload>({{"manhattan", manhattan<double>, 2400, 2},
                                                         {"bilateral", bilateral<float>, 512, 2},
                                                         {"stencil", stencil<double>, 200, 3},
                                                         {"nearest", nearest<float>, 6000, 2},
                                                         {"sparse", sparse<double>, 400000, 1},
                                                         {"search", search<double>, 1000, 2}});
  return table;
}

std::span<const Workload> other_precisions() {
  static constexpr auto table = std::to_array<Workload>({{"manhattan-single", manhattan<float>, 2400, 2},
                                                         {"bilateral-double", bilateral<double>, 512, 2},
                                                         {"stencil-single", stencil<float>, 200, 3},
                                                         {"nearest-double", nearest<double>, 6000, 2},
                                                         {"sparse-single", sparse<float>, 400000, 1},
                                                         {"search-single", search<float>, 1000, 2}});
  return table;
}

}  // namespace weft::bench
