// Times the workloads on the current device. On cuda it compares them with hand-written kernels, Thrust and
// a copy, and fails if their answers differ.
#include <fmt/core.h>

#include <cmath>
#include <iostream>

#include "measure.h"
#include "peers.h"
#include "weft/weft.h"
#include "workloads.h"

namespace weft::bench {
namespace {

/// Calls between two waits, so that the latency of one wait does not count as a kernel's time.
constexpr int batch = 10;

/// For the workloads that are bound by memory; else 0.
double bytes_moved(std::string_view workload) {
  return workload == "saturate" ? 2 * 4 * 0x1p25 : workload == "sqdist" ? 2 * 8 * 0x1p24 : 0;
}

double seconds_per_call(const std::function<void()>& call, const std::function<void()>& wait) {
  return timeit([&] {
           for (int k = 0; k < batch; ++k) call();
           wait();
         }) /
         batch;
}

std::string milliseconds(double seconds) { return seconds > 0 ? fmt::format("{:.3f}", 1000 * seconds) : "-"; }

void print_row(std::string_view name, std::string_view weft, std::string_view kernel, std::string_view thrust,
               std::string_view verdict) {
  fmt::print("{:22}{:>10}{:>11}{:>11}  {}\n", name, weft, kernel, thrust, verdict);
  std::fflush(stdout);
}

/// Prints a workload's row, and returns whether all its forms agree.
bool compare(const Workload& workload, const Peer& peer, double copy_bandwidth) {
  const Job job = workload.prepare();
  const double expected = checksum_of(cast(job(), f64).to_vector<double>());
  const double ours = seconds_per_call([&] { eval(job()); }, [] {});

  bool agree = true;
  const auto measure = [&](const std::function<void()>& call) {
    if (!call) return 0.0;
    const double seconds = seconds_per_call(call, wait_for_peers);
    agree = std::abs(checksum_of(peer.take_result()) - expected) <= 1e-6 * std::abs(expected) && agree;
    return seconds;
  };
  const double kernel = measure(peer.kernel);
  const double thrust = measure(peer.thrust);

  std::string verdict = "nothing to compare with";
  if (!agree) {
    verdict = "FAILED: the answers differ";
  } else if (kernel > 0 && bytes_moved(workload.name) > 0) {
    const double share = bytes_moved(workload.name) / ours / copy_bandwidth;
    verdict = fmt::format("{:.0f}% of the copy's bandwidth; target 85%: {}", 100 * share,
                          share >= 0.85 ? "met" : "MISSED");
  } else if (kernel > 0) {
    verdict = fmt::format("{:.2f}x the kernel's time; target 1.25x: {}", ours / kernel,
                          ours <= 1.25 * kernel ? "met" : "MISSED");
  }
  print_row(workload.name, milliseconds(ours), milliseconds(kernel), milliseconds(thrust), verdict);
  return agree;
}

bool compare_all() {
  const std::string id = Device::current().id();
  const auto peer_for = [&](std::string_view name) {
    return id.starts_with("cuda:") ? prepare_peer(name, std::stoi(id.substr(5))) : Peer{};
  };
  print_row("", "Weft, ms", "kernel, ms", "Thrust, ms", "result");
  double bandwidth = 0;
  if (const Peer copy = peer_for("copy"); copy.kernel) {
    const double seconds = seconds_per_call(copy.kernel, wait_for_peers);
    bandwidth = 2 * copied_bytes / seconds;
    print_row("device-to-device copy", "-", milliseconds(seconds), "-",
              fmt::format("{:.0f} GB/s", bandwidth / 1e9));
  }
  bool agree = true;
  for (const Workload& workload : workloads())
    agree = compare(workload, peer_for(workload.name), bandwidth) && agree;
  return agree;
}

}  // namespace
}  // namespace weft::bench

int main() try { return weft::bench::compare_all() ? 0 : 1; } catch (const std::exception& error) {
  std::cerr << "weft-gpu-bench: " << error.what() << "\n";
  return 1;
}
