// Times one workload on the current device. Usage: NAME SIZES... Prints the figures of measure.h for the
// last size. Earlier ones run once, so that the size is no longer baked into the kernels.
#include <fmt/core.h>
#include <weft/counters.h>
#include <weft/explain.h>
#include <weft/weft.h>

#include <fstream>
#include <string>

#include "measure.h"
#include "workloads.h"

namespace weft::bench {
namespace {

/// An entry of /proc/self/status.
double status_bytes(std::string_view label) {
  std::ifstream file("/proc/self/status");
  std::string word;
  while (file >> word && word != label) {
  }
  double kibibytes = 0;
  file >> kibibytes;
  return 1024 * kibibytes;
}

Figures measure(const Job& job) {
  const auto run = [&] {
    const Array result = eval(job());
    result.device().wait();
  };
  // Loading the back end is no part of any workload.
  eval(iota(10) * 3).device().wait();
  std::ofstream("/proc/self/clear_refs") << "5";  // Resets the peak.
  const double resident = status_bytes("VmRSS:");

  Figures figures;
  for (const auto& step : explain(run).steps) figures.compile_seconds += step.compile_seconds;
  figures.seconds = best_seconds_for(run);
  figures.peak_bytes = status_bytes("VmHWM:") - resident;
  const experimental::Counters counters;
  const Array result = eval(job());
  figures.temporary_bytes = static_cast<double>(counters.temporary_bytes());
  figures.checksum = checksum_of(cast(result, f64).to_vector<double>());
  return figures;
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  using namespace weft::bench;
  const Workload* workload = argc >= 3 ? find_workload(argv[1]) : nullptr;
  if (workload == nullptr) return 2;
  try {
    for (int k = 2; k < argc - 1; ++k) eval(workload->at_size(std::stoll(argv[k]))());
    print_figures(measure(workload->at_size(std::stoll(argv[argc - 1]))));
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", workload->name, error.what());
    return 1;
  }
}
