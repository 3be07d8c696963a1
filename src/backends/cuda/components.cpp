#include "backends/cuda/components.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "backends/cuda/driver.h"
#include "backends/cuda/installation.h"
#include "support/log.h"

namespace weft::cuda {
namespace {

std::string soname(Component component, int major) {
  switch (component) {
    case Component::nvjitlink: return fmt::format("libnvJitLink.so.{}", major);
    case Component::cublas_lt: return fmt::format("libcublasLt.so.{}", major);
    case Component::cublas: return fmt::format("libcublas.so.{}", major);
    case Component::cusparse: return "libcusparse.so.12";
    case Component::cusolver: return fmt::format("libcusolver.so.{}", major - 1);
    case Component::cufft: return fmt::format("libcufft.so.{}", major - 1);
  }
  return {};
}

/// CUDA 13 dropped the GPUs before sm_75, and sm_100 came with 12.8.
bool covers(const Installation& installation, int architecture) {
  if (installation.major > 12) return architecture >= 75;
  return architecture < 100 || installation.minor < 0 || installation.minor >= 8;
}

/// The handles of `wanted`; or none, with nothing left open, and the loader's complaint about a file that
/// exists.
std::vector<void*> open_from(const Installation& installation, const std::vector<Component>& wanted,
                             const std::vector<Component>& dependencies, std::string& complaint) {
  const auto path = [&](Component each) { return installation.path_of(soname(each, installation.major)); };
  if (std::ranges::any_of(wanted, &std::string::empty, path)) return {};
  const bool by_loader = installation.folders.empty();

  std::vector<void*> opened;
  const auto open = [&](Component component) {
    // The host program's own copy wins, since the loader would bind a second one to the first's dependencies.
    void* library = dlopen(soname(component, installation.major).c_str(), RTLD_NOW | RTLD_NOLOAD);
    const std::string file = path(component);
    if (library == nullptr && !file.empty()) library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library != nullptr) opened.push_back(library);
    return library != nullptr;
  };
  if (!by_loader) std::ranges::for_each(dependencies, open);
  if (std::ranges::all_of(wanted, open)) return {opened.end() - std::ssize(wanted), opened.end()};
  if (!by_loader && complaint.empty()) complaint = dlerror();
  std::ranges::for_each(opened | std::views::reverse, dlclose);
  return {};
}

}  // namespace

Platform platform_of(int ordinal) { return {driver_version(), architecture_of(device_at(ordinal))}; }

std::vector<void*> open_components(Platform platform, const std::vector<Component>& wanted,
                                   const std::vector<Component>& dependencies) {
  std::string complaint;
  int best_major = 0;
  const auto& plugin = static_cast<const CudaPlugin&>(runtime::open_plugin("cuda"));
  for (const Installation& installation : plugin.installations(platform.driver_version)) {
    if (!covers(installation, platform.architecture)) continue;
    best_major = std::max(best_major, installation.major);
    std::vector<void*> libraries = open_from(installation, wanted, dependencies, complaint);
    for (void* library : libraries) log_line("cuda", fmt::format("opened {}", file_of(library)));
    if (!libraries.empty()) return libraries;
  }
  best_major = std::max(best_major, oldest_major);
  const std::string file = soname(wanted.back(), best_major);
  const std::string wheel = "nvidia-" + file.substr(3, file.find('.') - 3);
  fail(
      Code::device_unavailable, "{}; {}",
      complaint.empty() ? fmt::format("no installation of CUDA that suits this GPU has {}", file) : complaint,
      how_to_install(wheel, best_major));
}

}  // namespace weft::cuda
