// What tests can see of the stand-in for libcuda.so.1.
#pragma once
#include <cuda.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace weft::test {

struct MockLaunch {
  std::string entry;
  unsigned groups = 0;
  unsigned group_size = 0;
  /// As many words as the cubin says that the entry takes.
  std::vector<std::uint64_t> arguments;
};

struct MockDriver {
  /// Calls that broke a rule of cuda.h.
  std::vector<std::string> violations;
  std::vector<MockLaunch> launches;
  std::map<std::string, int, std::less<>> calls;
  /// What the next call of a function returns, in place of doing its work.
  std::map<std::string, CUresult, std::less<>> faults;
  /// The size of each live allocation.
  std::map<CUdeviceptr, std::size_t> allocations;
  /// The architecture of each loaded module.
  std::map<CUmodule, int> modules;
};

[[nodiscard]] MockDriver& mock_driver();
/// How many contexts this thread has pushed.
[[nodiscard]] std::size_t mock_context_depth();
/// Of the GPU that is current on this thread, or 0.
[[nodiscard]] int mock_current_architecture();

}  // namespace weft::test
