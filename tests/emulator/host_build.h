// Compiles a cubin's source for the host.
#pragma once
#include <filesystem>

#include "emulator/cubin.h"
#include "emulator/kernel.h"

namespace weft::emulator {

class HostBuild {
 public:
  /// Builds are kept in the folder that MOCK_CUDA_KERNELS names, which processes may share.
  explicit HostBuild(const Cubin& cubin);
  HostBuild(const HostBuild&) = delete;
  HostBuild& operator=(const HostBuild&) = delete;
  ~HostBuild();

  [[nodiscard]] const Kernel& kernel(const std::string& entry) const;
  /// The file that the lines in a kernel's faults refer to.
  [[nodiscard]] const std::string& source_path() const { return source_path_; }

 private:
  std::string source_path_;
  void* library_ = nullptr;
};

}  // namespace weft::emulator
