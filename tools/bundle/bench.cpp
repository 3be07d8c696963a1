// Times the workloads on the current device, and on cuda the hand-written kernels, Thrust and a copy too.
// With --small, only Weft's, at a ten-thousandth of the work. timings.py reads what it prints.
#include <fmt/core.h>

#include <cmath>
#include <iostream>

#include "measure.h"
#include "peers.h"
#include "weft/weft.h"
#include "workloads.h"

namespace weft::bench {
namespace {

/// For the workloads that are bound by memory; else 0.
double bytes_moved(const Workload& workload, std::int64_t size) {
  const std::string_view name = workload.name;
  const int each = name == "saturate" || name == "columns" || name == "rows" || name == "centred"       ? 8
                   : name == "sqdist" || name == "running" || name == "transposed" || name == "stencil" ? 16
                   : name == "triad"                                                                    ? 24
                                                                                                        : 0;
  return each * std::pow(static_cast<double>(size), workload.dimensions);
}

/// Quick calls go ten at a time, so that the latency of a wait does not count as a kernel's time.
double seconds_per_call(const std::function<void()>& call, const std::function<void()>& wait) {
  const auto in_batches_of = [&](int batch) {
    const auto run = [&] {
      for (int k = 0; k < batch; ++k) call();
      wait();
    };
    return timeit(run) / batch;
  };
  const double alone = in_batches_of(1);
  return alone > 0.005 ? alone : in_batches_of(10);
}

void print(std::string_view contender, std::string_view workload, std::int64_t size, double seconds,
           double checksum, double bytes) {
  fmt::print("timed {} {} {} {} {} {}\n", contender, workload, size, seconds, checksum, bytes);
  std::fflush(stdout);
}

void time_peer(std::string_view contender, const Workload& workload, const Peer& peer,
               const std::function<void()>& call) {
  if (!call) return;
  const double seconds = seconds_per_call(call, wait_for_peers);
  print(contender, workload.name, workload.size, seconds, checksum_of(peer.take_result()), 0);
}

void time_all(bool small) {
  const std::string id = Device::current().id();
  const auto peer_for = [&](std::string_view name) {
    return id.starts_with("cuda:") && !small ? prepare_peer(name, std::stoi(id.substr(5))) : Peer{};
  };
  if (const Peer copy = peer_for("copy"); copy.kernel)
    print("CUDA", "copy", 0, seconds_per_call(copy.kernel, wait_for_peers), 0, 2 * copied_bytes);
  for (const auto table : {workloads(), streaming_workloads(), further_workloads(), library_workloads()}) {
    for (const Workload& workload : table) {
      const double scale = small ? std::pow(1e-4, 1.0 / workload.dimensions) : 1;
      const auto size = static_cast<std::int64_t>(static_cast<double>(workload.size) * scale);
      const Job job = workload.at_size(size);
      const double checksum = checksum_of(cast(job(), f64).to_vector<double>());
      print("C++", workload.name, size, seconds_per_call([&] { eval(job()); }, [] {}), checksum,
            bytes_moved(workload, size));
      const Peer peer = peer_for(workload.name);
      time_peer("CUDA", workload, peer, peer.kernel);
      time_peer("Thrust", workload, peer, peer.thrust);
    }
  }
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) try {
  weft::bench::time_all(argc > 1 && std::string_view(argv[1]) == "--small");
} catch (const std::exception& error) {
  std::cerr << "weft-gpu-bench: " << error.what() << "\n";
  return 1;
}
