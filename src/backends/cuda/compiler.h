// NVRTC, which needs neither a GPU nor a driver. An architecture is a number: 90 for sm_90.
#pragma once
#include <string>
#include <vector>

namespace weft::cuda {

/// Ascending. Throws Code::device_unavailable if NVRTC is not installed.
[[nodiscard]] std::vector<int> supported_architectures();
[[nodiscard]] std::string compiler_version();

/// They ask for strict arithmetic.
[[nodiscard]] std::vector<std::string> compiler_options(int architecture);

struct Compiled {
  std::string ptx;
  /// Empty if the options name a virtual architecture.
  std::string cubin;
  std::string log;
};

[[nodiscard]] Compiled compile(const std::string& source, const std::vector<std::string>& options);

}  // namespace weft::cuda
