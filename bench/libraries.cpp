// Times products and Fourier transforms on the cpu device, beside direct calls of the libraries.
#include <cblas.h>
#include <fftw3.h>
#include <fmt/core.h>
#include <weft/weft.h>

#include <cmath>
#include <cstdio>
#include <functional>
#include <limits>
#include <random>
#include <thread>

#include "measure.h"

namespace weft::bench {
namespace {

using Doubles = std::vector<double>;

Doubles random_doubles(int count) {
  std::mt19937_64 engine(count);
  std::normal_distribution<double> normal;
  Doubles values(count);
  for (double& value : values) value = normal(engine);
  return values;
}

/// Prints a row of the table, and returns whether the results agree. `direct` leaves its own in `result`.
bool compare(std::string_view name, const std::function<Array()>& weft, const std::function<void()>& direct,
             const Doubles& result, int runs) {
  double ours = std::numeric_limits<double>::infinity();
  double theirs = ours;
  for (int round = 0; round < 2; ++round) {
    for (int run = 0; run < runs; ++run) theirs = std::min(theirs, seconds_for(direct));
    // The direct calls leave OpenBLAS's workers spinning.
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    for (int run = 0; run < runs; ++run) ours = std::min(ours, seconds_for([&] { eval(weft()); }));
  }
  const Array answer = weft();
  const Array parts = answer.dtype() == c128 ? stack({real(answer), imag(answer)}) : answer;
  const Array expected = from_host(result, parts.shape());
  const bool agreed = (max(abs(parts - expected)) <= 1e-12 * max(abs(expected))).item<bool>();
  fmt::print("{:<38}{:>9.1f}{:>9.1f}{:>7.2f}x  {}\n", name, 1e3 * ours, 1e3 * theirs, theirs / ours,
             agreed ? "agree" : "DIFFER");
  std::fflush(stdout);
  return agreed;
}

bool compare_product() {
  constexpr int n = 1500;
  const Doubles x = random_doubles(2 * n * n);
  const double* y = &x[std::size_t{n} * n];
  const Array both = from_host(x, {n, n, 2});
  const Array a = eval(both(all, all, 0));
  const Array b = eval(both(all, all, 1));
  Doubles c(x.size() / 2);
  const auto direct = [&] {
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, n, n, n, 1, x.data(), n, y, n, 0, c.data(), n);
  };
  return compare(
      "matmul(transpose(a), b), 1500, dgemm", [&] { return matmul(transpose(a), b); }, direct, c, 4);
}

/// Over the first axis, or over both.
bool compare_transform(std::string_view name, int rows, int columns, const Axes& axes) {
  Doubles x = random_doubles(2 * rows * columns);
  Doubles y(x.size());
  const Array parts = from_host(x, {2, rows, columns});
  const Array a = eval(make_complex(parts(0, all, all), parts(1, all, all)));
  auto* in = reinterpret_cast<fftw_complex*>(x.data());
  auto* out = reinterpret_cast<fftw_complex*>(y.data());
  fftw_plan plan = axes.size() == 2 ? fftw_plan_dft_2d(columns, rows, in, out, FFTW_FORWARD, FFTW_ESTIMATE)
                                    : fftw_plan_many_dft(1, &rows, columns, in, nullptr, 1, rows, out,
                                                         nullptr, 1, rows, FFTW_FORWARD, FFTW_ESTIMATE);
  const bool agreed = compare(name, [&] { return fft(a, axes); }, [&] { fftw_execute(plan); }, y, 10);
  fftw_destroy_plan(plan);
  return agreed;
}

bool compare_libraries() {
  const DeviceScope scope{Device("cpu")};
  const char* limit = std::getenv("WEFT_THREADS");
  if (limit != nullptr && std::atoi(limit) > 0) openblas_set_num_threads(std::atoi(limit));
  fftw_init_threads();
  fftw_plan_with_nthreads(openblas_get_num_threads());
  fmt::print("{:<38}{:>9}{:>9}{:>8}  {}\n", "ms", "Weft", "direct", "gain", "results");
  bool agreed = compare_product();
  agreed &= compare_transform("fft, 2^20 points, FFTW", 1 << 20, 1, {0});
  agreed &= compare_transform("fft, 2000 columns of 1000, FFTW", 1000, 2000, {0});
  agreed &= compare_transform("fft, 1000 x 1000, FFTW", 1000, 1000, {0, 1});
  return agreed;
}

}  // namespace
}  // namespace weft::bench

int main() {
  try {
    return weft::bench::compare_libraries() ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "weft-bench-libraries: {}\n", error.what());
    return 1;
  }
}
