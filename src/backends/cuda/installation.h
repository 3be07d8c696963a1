// Finds the copies of CUDA's libraries on this machine: toolkits, Debian's packages, conda's and Python's
// wheels. A version is a number as the driver gives it: 12040 for CUDA 12.4.
#pragma once
#include <string>
#include <vector>

#include "runtime/backend.h"

namespace weft::cuda {

constexpr int oldest_major = 12;
constexpr int newest_major = 13;

/// "12.4" for 12040.
[[nodiscard]] std::string version_text(int version);

/// Where the libraries of one major version may be.
struct Installation {
  int major = 0;
  /// That of its NVRTC, or -1 if it has none.
  int minor = -1;
  /// Empty for the loader's own search.
  std::vector<std::string> folders;

  /// What to give dlopen, or nothing if none of the folders has the file.
  [[nodiscard]] std::string path_of(const std::string& file) const;
};

/// Those that the driver can run, which are of its major version or an earlier one. CUDA_HOME's come first,
/// and then the newest. The first call searches the disk, and later ones return the same list.
[[nodiscard]] const std::vector<Installation>& installations(int driver_version);

/// What the cuda plug-in exports. The plug-ins for cuSOLVER and cuFFT link their own copies of this code, so
/// they reach the list through here, and a process searches only once.
struct CudaPlugin : runtime::Plugin {
  const std::vector<Installation>& (*installations)(int driver_version);
};

/// How to get a library, given the name of its wheel less the suffix for the version.
[[nodiscard]] std::string how_to_install(const std::string& wheel, int major);

}  // namespace weft::cuda
