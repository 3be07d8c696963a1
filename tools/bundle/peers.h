// The benchmark's workloads as hand-written CUDA, in the same strict arithmetic as Weft.
#pragma once
#include <functional>
#include <string_view>
#include <vector>

namespace weft::bench {

/// Any member may be empty, if the workload has no such form.
struct Peer {
  /// Queues the hand-written kernels.
  std::function<void()> kernel;
  std::function<void()> thrust;
  /// Downloads what either computed last, and clears it.
  std::function<std::vector<double>()> take_result;
};

/// Puts the inputs on a CUDA device. "copy" is cudaMemcpy of `copied_bytes`. All of these throw if CUDA
/// fails.
[[nodiscard]] Peer prepare_peer(std::string_view workload, int device);
void wait_for_peers();

inline constexpr std::size_t copied_bytes = std::size_t{128} << 20;

}  // namespace weft::bench
