// An NVRTC that compiles nothing. It claims the release of the built-ins in its folder, and that release's
// GPUs.
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int nvrtcVersion(int* major, int* minor) {
  static const char within = 0;
  Dl_info self{};
  dladdr(&within, &self);
  for (const auto& file :
       std::filesystem::directory_iterator(std::filesystem::path(self.dli_fname).parent_path())) {
    // NOLINTNEXTLINE(cert-err34-c)
    if (std::sscanf(file.path().filename().c_str(), "libnvrtc-builtins.so.%d.%d", major, minor) == 2) break;
  }
  return 0;
}

namespace {

std::vector<int> architectures() {
  int major = 0;
  int minor = 0;
  nvrtcVersion(&major, &minor);
  if (major == 13) return {75, 80, 90, 120};
  return minor < 8 ? std::vector{52, 61, 75, 80, 90} : std::vector{52, 61, 75, 80, 90, 120};
}

}  // namespace

extern "C" int nvrtcGetNumSupportedArchs(int* count) {
  *count = static_cast<int>(architectures().size());
  return 0;
}

extern "C" int nvrtcGetSupportedArchs(int* list) {
  std::ranges::copy(architectures(), list);
  return 0;
}

#define UNUSED(name) \
  extern "C" void name() { std::abort(); }
UNUSED(nvrtcGetErrorString)
UNUSED(nvrtcCreateProgram)
UNUSED(nvrtcDestroyProgram)
UNUSED(nvrtcCompileProgram)
UNUSED(nvrtcGetProgramLogSize)
UNUSED(nvrtcGetProgramLog)
UNUSED(nvrtcGetPTXSize)
UNUSED(nvrtcGetPTX)
UNUSED(nvrtcGetCUBINSize)
UNUSED(nvrtcGetCUBIN)
// NOLINTEND(readability-identifier-naming)
