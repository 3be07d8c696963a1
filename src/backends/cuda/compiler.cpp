#include "backends/cuda/compiler.h"

#include <cuda.h>
#include <nvrtc.h>

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "backends/cuda/library.h"

namespace weft::cuda {
namespace {

constexpr int toolkit_major = CUDA_VERSION / 1000;

struct Nvrtc {
  void* const library;
  WEFT_IMPORT(error_string, nvrtcGetErrorString);
  WEFT_IMPORT(version, nvrtcVersion);
  WEFT_IMPORT(architecture_count, nvrtcGetNumSupportedArchs);
  WEFT_IMPORT(architectures, nvrtcGetSupportedArchs);
  WEFT_IMPORT(create, nvrtcCreateProgram);
  WEFT_IMPORT(destroy, nvrtcDestroyProgram);
  WEFT_IMPORT(compile, nvrtcCompileProgram);
  WEFT_IMPORT(log_size, nvrtcGetProgramLogSize);
  WEFT_IMPORT(log, nvrtcGetProgramLog);
  WEFT_IMPORT(ptx_size, nvrtcGetPTXSize);
  WEFT_IMPORT(ptx, nvrtcGetPTX);
  WEFT_IMPORT(cubin_size, nvrtcGetCUBINSize);
  WEFT_IMPORT(cubin, nvrtcGetCUBIN);

  void check(nvrtcResult result) const {
    if (result != NVRTC_SUCCESS) fail(Code::device_failure, "NVRTC failed: {}", error_string(result));
  }

  [[nodiscard]] std::string release() const {
    int major = 0;
    int minor = 0;
    check(version(&major, &minor));
    return fmt::format("{}.{}", major, minor);
  }
};

/// The empty one stands for the loader's own search.
std::vector<std::string> library_folders() {
  std::vector<std::string> folders;
  if (const char* home = std::getenv("CUDA_HOME")) {
    folders = {fmt::format("{}/lib64/", home), fmt::format("{}/lib/", home)};
  }
  folders.insert(folders.end(), {"", WEFT_NVRTC_FOLDER "/", "/usr/local/cuda/lib64/"});
  return folders;
}

Nvrtc open_nvrtc() {
  const std::string file = fmt::format("libnvrtc.so.{}", toolkit_major);
  for (const std::string& folder : library_folders()) {
    void* const library = dlopen((folder + file).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) continue;
    const Nvrtc api{library};
    // NVRTC asks the loader for this one by name, and the loader may not know the folder.
    const std::string builtins = fmt::format("{}libnvrtc-builtins.so.{}", folder, api.release());
    if (dlopen(builtins.c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr) return api;
  }
  fail(Code::device_unavailable,
       "{} was not found; install the CUDA {} toolkit, or set CUDA_HOME to its folder", file, toolkit_major);
}

const Nvrtc& nvrtc() {
  static const Nvrtc api = open_nvrtc();
  return api;
}

std::string fetch(nvrtcProgram program, decltype(nvrtcGetPTXSize)* get_size, decltype(nvrtcGetPTX)* get) {
  std::size_t size = 0;
  nvrtc().check(get_size(program, &size));
  std::string bytes(size, '\0');
  if (size != 0) nvrtc().check(get(program, bytes.data()));
  return bytes;
}

std::string without_terminator(std::string text) {
  if (!text.empty()) text.pop_back();
  return text;
}

}  // namespace

std::vector<int> supported_architectures() {
  int count = 0;
  nvrtc().check(nvrtc().architecture_count(&count));
  std::vector<int> architectures(count);
  nvrtc().check(nvrtc().architectures(architectures.data()));
  return architectures;
}

std::string compiler_version() {
  // nvrtcVersion leaves out the patch level, which the size of the library tells apart.
  Dl_info info{};
  ensure(dladdr(reinterpret_cast<void*>(nvrtc().version), &info) != 0, "NVRTC is not loaded");
  std::error_code error;
  return fmt::format("NVRTC {} of {} bytes", nvrtc().release(),
                     std::filesystem::file_size(info.dli_fname, error));
}

std::vector<std::string> compiler_options(int architecture) {
  return {fmt::format("--gpu-architecture=sm_{}", architecture), "--fmad=false", "--ftz=false",
          "--prec-div=true", "--prec-sqrt=true", "--minimal", "--disable-warnings",
          // Weft has its own cache, and the stack limit belongs to the host program.
          "--no-cache", "--modify-stack-limit=false"};
}

Compiled compile(const std::string& source, const std::vector<std::string>& options) {
  const Nvrtc& api = nvrtc();
  nvrtcProgram program = nullptr;
  api.check(api.create(&program, source.c_str(), "weft.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(nvrtcDestroyProgram)*> owner(&program, api.destroy);

  std::vector<const char*> pointers;
  pointers.reserve(options.size());
  for (const std::string& option : options) pointers.push_back(option.c_str());
  const nvrtcResult result = api.compile(program, static_cast<int>(pointers.size()), pointers.data());
  std::string log = without_terminator(fetch(program, api.log_size, api.log));
  if (result != NVRTC_SUCCESS) {
    fail(Code::device_failure, "NVRTC did not compile a kernel: {}\n{}", api.error_string(result), log);
  }
  return {without_terminator(fetch(program, api.ptx_size, api.ptx)),
          fetch(program, api.cubin_size, api.cubin), std::move(log)};
}

}  // namespace weft::cuda
