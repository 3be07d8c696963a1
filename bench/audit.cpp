// What an audit costs, as a multiple of the plain run. Arguments name the workloads; the default is all.
#include <fmt/core.h>
#include <weft/weft.h>

#include "measure.h"
#include "workloads.h"

namespace weft::bench {
namespace {

Job axpy(std::int64_t n) {
  return [x = eval(randn({n})), y = eval(randn({n}))] { return 0.3 * x + y; };
}

Job product(std::int64_t n) {
  return [a = eval(randn({n, n})), b = eval(randn({n, n}))] { return matmul(a, b); };
}

Job equations(std::int64_t n) {
  return [a = eval(randn({n, n})), b = eval(randn({n}))] { return solve(a, b); };
}

Job spectrum(std::int64_t n) {
  return [x = eval(randn({n}))] { return fft(x); };
}

void measure(const Workload& workload) {
  const Job job = workload.prepare();
  const double plain = timeit(job);
  const Array value = eval(job());
  // In double, the second is small enough to take every test for single precision.
  const Array near = eval(value * (1 + 4 * (value.dtype() == f32 ? 0x1p-23 : 0x1p-52)));
  const Array wrong = eval(value * (1 + (value.dtype() == f32 ? 1e-3 : 1e-8)));
  const experimental::Counters counters;
  const double first = seconds_for([&] { static_cast<void>(audit(job)); });
  fmt::print("{:<11} plain {:7.2f} ms; first audit {:5.2f} s with {:2} compilations; then", workload.name,
             plain * 1e3, first, counters.compilations());
  for (const Array* other : {static_cast<const Array*>(nullptr), &near, &wrong}) {
    AuditResult result;
    std::int64_t compilations = counters.compilations();
    const auto once = [&] { result = other != nullptr ? audit(job, *other) : audit(job); };
    double seconds = seconds_for(once);
    // A run that compiles, or is short enough for an interruption to matter, is repeated.
    for (int run = 0; run < 3 && (compilations < counters.compilations() || seconds < 0.3); ++run) {
      compilations = counters.compilations();
      seconds = std::min(seconds, seconds_for(once));
    }
    fmt::print(" {:3.0f}x {}", seconds / plain, result.verdict ? name_of(*result.verdict) : "alone");
  }
  fmt::print("\n");
  std::fflush(stdout);
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  using namespace weft::bench;
  std::vector<Workload> chosen{{"axpy", axpy, 1 << 22, 1},
                               {"matmul", product, 1000, 3},
                               {"solve", equations, 1000, 3},
                               {"fft", spectrum, 1 << 20, 1}};
  chosen.insert(chosen.end(), workloads().begin(), workloads().end());
  const std::vector<std::string_view> names(argv + 1, argv + argc);
  for (const Workload& workload : chosen) {
    if (names.empty() || std::ranges::count(names, workload.name) > 0) measure(workload);
  }
}
