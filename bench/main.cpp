// Times each workload on the current device beside the same work as plain OpenMP loops.
#include <fmt/core.h>
#include <weft/weft.h>

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <limits>

#include "measure.h"
#include "workloads.h"

namespace weft::bench {
namespace {

/// The contenders take turns, so that a busy moment on the machine does not fall on one alone.
constexpr int rounds = 2;

struct Figures {
  double seconds = std::numeric_limits<double>::infinity();
  double checksum = 0;
};

/// Each build of the loops is a program of its own, so that its threads and its flags affect nothing else.
void time_loops(std::string_view build, std::string_view workload, Figures& best) {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::string command = fmt::format("\"{}/weft-bench-{}\" {}", folder.string(), build, workload);
  std::FILE* output = popen(command.c_str(), "r");
  double seconds = 0;
  const bool read = output != nullptr && std::fscanf(output, "%lf %lf", &seconds, &best.checksum) == 2;
  if (output == nullptr || pclose(output) != 0 || !read) throw std::runtime_error(command + " failed");
  best.seconds = std::min(best.seconds, seconds);
}

/// Prints a row of the table, and returns whether the three results agree.
bool compare(const Workload& workload) {
  const Job job = workload.prepare();
  const auto run = [&] {
    const Array result = eval(job());
    result.device().wait();
  };
  const double first_call = seconds_for(run);
  Figures ours{.checksum = checksum_of(job().to_vector<double>())};
  Figures strict;
  Figures fast;
  for (int round = 0; round < rounds; ++round) {
    ours.seconds = std::min(ours.seconds, best_seconds_for(run));
    time_loops("strict", workload.name, strict);
    time_loops("fast", workload.name, fast);
  }
  // The loops fuse multiplications with additions, which moves a few of mandelbrot's escape times.
  const auto agrees = [&](const Figures& other) {
    return std::abs(other.checksum / ours.checksum - 1) < 1e-5;
  };
  const bool agreed = agrees(strict) && agrees(fast);
  fmt::print("{:<12}{:>11.1f}{:>9.1f}{:>9.1f}{:>7.2f}x{:>11.1f}{:>7.2f}x  {}\n", workload.name,
             1e3 * first_call, 1e3 * ours.seconds, 1e3 * strict.seconds, strict.seconds / ours.seconds,
             1e3 * fast.seconds, fast.seconds / ours.seconds, agreed ? "agree" : "DIFFER");
  std::fflush(stdout);
  return agreed;
}

/// Also loads the back end, which the first workload would otherwise pay for.
void time_small_operation() {
  constexpr int repeats = 10000;
  const Array a = from_host(std::vector<double>(100, 0.5));
  const double seconds = best_seconds_for([&] {
    for (int k = 0; k < repeats; ++k) eval(a + a);
    a.device().wait();
  });
  fmt::print("Adding two arrays of 100 elements takes {:.2f} microseconds.\n\n", 1e6 * seconds / repeats);
}

bool compare_all(std::span<const Workload> chosen) {
  const Device device = Device::current();
  fmt::print("Device {}: {}\n", device.id(), device.name());
  time_small_operation();
  fmt::print("{:<12}{:>11}{:>9}{:>9}{:>8}{:>11}{:>8}  {}\n", "ms", "first call", "Weft", "OpenMP", "gain",
             "fast math", "gain", "results");
  bool agreed = true;
  for (const Workload& workload : chosen) agreed &= compare(workload);
  return agreed;
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  using weft::bench::Workload;
  const std::span<const Workload> all = weft::bench::workloads();
  std::vector<Workload> chosen;
  for (const std::string_view name : std::span(argv + 1, argv + argc)) {
    const auto found = std::ranges::find(all, name, &Workload::name);
    if (found == all.end()) {
      fmt::print(stderr, "Usage: weft-bench [WORKLOADS...], from among:\n");
      for (const Workload& workload : all) fmt::print(stderr, "  {}\n", workload.name);
      return 2;
    }
    chosen.push_back(*found);
  }

  // First calls compile, unless the user names a cache that already has the kernels.
  std::string cache = std::filesystem::temp_directory_path() / "weft-bench-XXXXXX";
  if (mkdtemp(cache.data()) == nullptr) return 1;
  setenv("WEFT_CACHE_DIR", cache.c_str(), 0);
  bool agreed = false;
  try {
    agreed = weft::bench::compare_all(chosen.empty() ? all : chosen);
  } catch (const std::exception& error) {
    fmt::print(stderr, "weft-bench: {}\n", error.what());
  }
  std::filesystem::remove_all(cache);
  return agreed ? 0 : 1;
}
