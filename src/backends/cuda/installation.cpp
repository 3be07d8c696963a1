#include "backends/cuda/installation.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

namespace weft::cuda {
namespace {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;

/// A variable's folders, which colons separate. A set-user-ID program takes none.
Paths folders_in(const char* variable) {
  const char* value = secure_getenv(variable);
  std::istringstream list(value != nullptr ? value : "");
  Paths folders;
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  return folders;
}

Paths children_of(const Path& folder) {
  Paths children;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
    children.push_back(at->path());
  std::ranges::sort(children);
  return children;
}

/// The prefixes of the first python3 on PATH. Asking it would start a program, which takes long and may hang.
Paths python_prefixes() {
  for (const Path& folder : folders_in("PATH")) {
    const Path program = folder / "python3";
    if (access(program.c_str(), X_OK) != 0) continue;
    const Path prefix = program.parent_path().parent_path();
    // That of pyenv is a script, which stands for any of its versions.
    if (program.parent_path().filename() == "shims") return children_of(prefix / "versions");
    // That of a virtual environment is a link, and both ends may have packages.
    std::error_code ignored;
    return {prefix, std::filesystem::weakly_canonical(program, ignored).parent_path().parent_path()};
  }
  return {};
}

/// Toolkits, and the folders called `nvidia` into which wheels unpack.
Paths other_roots() {
  Paths roots = folders_in("CONDA_PREFIX");
  for (const Path& folder : folders_in("PYTHONPATH")) roots.push_back(folder / "nvidia");

  Paths user = folders_in("PYTHONUSERBASE");
  if (user.empty()) {
    for (const Path& home : folders_in("HOME")) user.push_back(home / ".local");
  }
  for (const Paths& prefixes :
       {folders_in("VIRTUAL_ENV"), folders_in("CONDA_PREFIX"), user, python_prefixes()}) {
    for (const Path& prefix : prefixes) {
      for (const char* lib : {"lib", "lib64", "local/lib"}) {
        for (const Path& python : children_of(prefix / lib)) {
          if (!python.filename().string().starts_with("python3")) continue;
          roots.insert(roots.end(), {python / "site-packages/nvidia", python / "dist-packages/nvidia"});
        }
      }
    }
  }
  roots.emplace_back(WEFT_BUILD_TOOLKIT);
  for (const Path& folder : children_of("/usr/local")) {
    if (folder.filename().string().starts_with("cuda")) roots.push_back(folder);
  }
  return roots;
}

/// The wheels of CUDA 12 have a folder each, and later ones share one.
std::vector<std::string> library_folders(const Path& root, int major) {
  Paths folders{root / "lib64", root / "lib", root / fmt::format("cu{}/lib", major)};
  if (major == 12) {
    for (const char* wheel : {"cuda_nvrtc", "cublas", "cusolver", "cusparse", "cufft", "nvjitlink"})
      folders.push_back(root / wheel / "lib");
  }
  std::vector<std::string> present;
  for (const Path& folder : folders) {
    std::error_code absent;
    const Path real = std::filesystem::canonical(folder, absent);
    if (!absent && std::ranges::count(present, real.string()) == 0) present.push_back(real);
  }
  return present;
}

/// NVRTC's built-ins are a small library with the minor version in its name.
int minor_of(const Installation& installation) {
  constexpr int highest = 19;
  for (int minor = highest; minor >= 0; --minor) {
    const std::string path =
        installation.path_of(fmt::format("libnvrtc-builtins.so.{}.{}", installation.major, minor));
    if (path.empty()) continue;
    if (!installation.folders.empty()) return minor;
    if (void* const library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
      dlclose(library);
      return minor;
    }
  }
  return -1;
}

std::vector<Installation> search(int driver_version) {
  const int newest = std::min(newest_major, driver_version / 1000);
  std::vector<Installation> found;
  const auto add = [&](Installation installation) {
    const auto is_same = [&](const Installation& other) {
      return other.major == installation.major && other.folders == installation.folders;
    };
    if (std::ranges::any_of(found, is_same)) return;
    installation.minor = minor_of(installation);
    found.push_back(std::move(installation));
  };
  const auto add_roots = [&](const Paths& roots) {
    for (const Path& root : roots) {
      for (int major = newest; major >= oldest_major; --major) {
        std::vector<std::string> folders = library_folders(root, major);
        if (!folders.empty()) add({.major = major, .folders = std::move(folders)});
      }
    }
  };
  add_roots(folders_in("CUDA_HOME"));
  const auto named = std::ssize(found);
  add_roots(other_roots());
  // Last among equals, since the loader also answers with what has been opened from the others.
  for (int major = newest; major >= oldest_major; --major) add({.major = major, .folders = {}});
  std::ranges::stable_sort(found.begin() + named, found.end(), std::greater(),
                           [](const Installation& each) { return std::pair(each.major, each.minor); });
  return found;
}

}  // namespace

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

std::string Installation::path_of(const std::string& file) const {
  for (const std::string& folder : folders) {
    const Path path = Path(folder) / file;
    if (access(path.c_str(), F_OK) == 0) return path;
  }
  return folders.empty() ? file : "";
}

const std::vector<Installation>& installations(int driver_version) {
  static const auto& found = *new std::vector<Installation>(search(driver_version));  // exit handlers may ask
  return found;
}

std::string how_to_install(const std::string& wheel, int major) {
  return fmt::format("install the CUDA {} toolkit or NVIDIA's wheel {}{}, or set CUDA_HOME to its folder",
                     major, wheel, major == 12 ? "-cu12" : "");
}

}  // namespace weft::cuda
