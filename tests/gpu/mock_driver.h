// What tests can see of the stand-in for libcuda.so.1, which is in tests/emulator.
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
  /// One word for each parameter of the entry.
  std::vector<std::uint64_t> arguments;
};

struct MockCounts {
  std::int64_t launches = 0;
  /// Synchronisations of a stream, an event or a context, whether or not work was pending.
  std::int64_t waits = 0;
  std::int64_t uploaded_bytes = 0;
  std::int64_t downloaded_bytes = 0;
};

struct MockDriver {
  /// Calls that broke a rule of cuda.h, and kernels that faulted.
  std::vector<std::string> violations;
  /// When kernels run, only the latest thousand or so, to keep long tests small.
  std::vector<MockLaunch> launches;
  MockCounts counts;
  std::map<std::string, int, std::less<>> calls;
  /// What the next call of a function returns, in place of doing its work.
  std::map<std::string, CUresult, std::less<>> faults;
  /// What every GPU reports, in place of its usual values.
  std::map<CUdevice_attribute, int> attributes;
  /// The size of each live allocation of device memory.
  std::map<CUdeviceptr, std::size_t> allocations;
  /// The architecture of each loaded module.
  std::map<CUmodule, int> modules;
};

[[nodiscard]] MockDriver& mock_driver();
/// Whether kernels run, as under `./dev emulate-cuda`. Otherwise launches are only recorded.
[[nodiscard]] bool mock_runs_kernels();
/// How many contexts this thread has pushed.
[[nodiscard]] std::size_t mock_context_depth();
/// Of the GPU that is current on this thread, or 0.
[[nodiscard]] int mock_current_architecture();

}  // namespace weft::test
