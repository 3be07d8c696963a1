// A stand-in for NVRTC that passes every call to the real one. It only appends a copy of the source, as a
// string in device memory, so that the driver finds it in the cubin, even in one from Weft's disk cache.
#include <dlfcn.h>
#include <nvrtc.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "emulator/cubin.h"

namespace {

void* find_real(const char* name) {
  static void* const library = dlopen(WEFT_REAL_NVRTC, RTLD_NOW | RTLD_LOCAL);
  void* const function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function != nullptr) return function;
  std::fprintf(stderr, "emulate-cuda: %s\n", dlerror());
  std::abort();
}

}  // namespace

#define REAL(function) (reinterpret_cast<decltype(function)*>(find_real(#function)))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int header_count,
                               const char* const* headers, const char* const* header_names) {
  const std::string text = std::string(source) + "\n__device__ char emulated_source[] = R\"emulated(" +
                           std::string(weft::emulator::source_marker) + source + ")emulated\";\n";
  return REAL(nvrtcCreateProgram)(program, text.c_str(), name, header_count, headers, header_names);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  return REAL(nvrtcCompileProgram)(program, count, options);
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) { return REAL(nvrtcDestroyProgram)(program); }
const char* nvrtcGetErrorString(nvrtcResult result) { return REAL(nvrtcGetErrorString)(result); }
nvrtcResult nvrtcVersion(int* major, int* minor) { return REAL(nvrtcVersion)(major, minor); }
nvrtcResult nvrtcGetNumSupportedArchs(int* count) { return REAL(nvrtcGetNumSupportedArchs)(count); }
nvrtcResult nvrtcGetSupportedArchs(int* list) { return REAL(nvrtcGetSupportedArchs)(list); }

#define FORWARD_OUTPUT(get)                                                                \
  nvrtcResult get(nvrtcProgram program, char* bytes) { return REAL(get)(program, bytes); } \
  nvrtcResult get##Size(nvrtcProgram program, std::size_t* size) { return REAL(get##Size)(program, size); }
FORWARD_OUTPUT(nvrtcGetProgramLog)
FORWARD_OUTPUT(nvrtcGetPTX)
FORWARD_OUTPUT(nvrtcGetCUBIN)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
