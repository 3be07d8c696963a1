#include "platform/host_memory.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <fstream>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "platform/fork.h"

namespace weft::platform {
namespace {

constexpr std::int64_t kibibyte = 1024;
/// Left for compiling a kernel, reporting an error, and the rest of the program.
constexpr std::int64_t reserve_bytes = std::int64_t{64} << 20;
/// Asking the system takes as long as writing some hundred kilobytes, so it is asked once for this much.
constexpr std::size_t unasked_bytes = std::size_t{16} << 20;
constexpr std::size_t large_block = std::size_t{2} << 20;

/// The first number in a file, or the one after the word `key`.
std::optional<std::int64_t> number_in(const std::string& path, std::string_view key = {}) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  std::int64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// The names that one version of control groups uses.
struct GroupFiles {
  const char* controller;
  const char* mount;
  const char* limit;
  const char* usage;
  /// Cached files, which the system drops before it kills.
  std::array<const char*, 2> caches;
};

constexpr std::array group_versions{
    GroupFiles{"::", "/sys/fs/cgroup", "/memory.max", "/memory.current", {"active_file", "inactive_file"}},
    GroupFiles{":memory:",
               "/sys/fs/cgroup/memory",
               "/memory.limit_in_bytes",
               "/memory.usage_in_bytes",
               {"total_active_file", "total_inactive_file"}}};

void narrow(MemoryFigures& figures, std::int64_t limit, std::int64_t used) {
  figures.total = std::min(figures.total, limit);
  figures.available = std::clamp<std::int64_t>(limit - used, 0, figures.available);
}

/// Applies the limits of a control group and of all its ancestors. In a container only the root is visible,
/// and it is the container's own group.
void narrow_to_group(MemoryFigures& figures, std::int64_t machine, const std::string& root,
                     const GroupFiles& files, std::string group) {
  for (;; group.resize(group.rfind('/'))) {
    const std::string folder = fmt::format("{}{}{}", root, files.mount, group);
    if (const auto limit = number_in(folder + files.limit); limit && *limit < machine) {
      std::int64_t used = number_in(folder + files.usage).value_or(0);
      for (const char* cache : files.caches) used -= number_in(folder + "/memory.stat", cache).value_or(0);
      narrow(figures, *limit, used);
    }
    if (!group.starts_with('/')) return;
  }
}

void narrow_to_addresses(MemoryFigures& figures, const std::string& root) {
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || !std::in_range<std::int64_t>(limit.rlim_cur)) continue;
    narrow(figures, static_cast<std::int64_t>(limit.rlim_cur),
           number_in(root + "/proc/self/status", key).value_or(0) * kibibyte);
  }
}

std::map<void*, std::size_t>& unwritten_blocks() {
  static auto* const blocks = new std::map<void*, std::size_t>;
  return *blocks;
}

/// The size of the recorded blocks that are not yet written. Only a block's middle page is tested, since its
/// end may be padding that is never written.
std::int64_t unwritten_bytes() {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::int64_t total = 0;
  const auto lock = lock_state();
  std::erase_if(unwritten_blocks(), [&](const auto& block) {
    std::byte* middle = static_cast<std::byte*>(block.first) + block.second / 2;
    unsigned char resident = 0;
    const bool written =
        mincore(middle - reinterpret_cast<std::uintptr_t>(middle) % page, 1, &resident) != 0 ||
        (resident & 1U) != 0;
    if (!written) total += static_cast<std::int64_t>(block.second);
    return written;
  });
  return total;
}

MemoryFigures with_reserve(const std::string& root) {
  const std::int64_t promised = unwritten_bytes();
  const std::string meminfo = root + "/proc/meminfo";
  const std::int64_t machine = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const std::int64_t free = number_in(meminfo, "MemAvailable:").value_or(machine / kibibyte) +
                            number_in(meminfo, "SwapFree:").value_or(0);
  MemoryFigures figures{.total = machine, .available = free * kibibyte};

  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const GroupFiles& files : group_versions) {
      const std::size_t at = line.find(':');
      if (at == std::string::npos || !line.substr(at).starts_with(files.controller)) continue;
      narrow_to_group(figures, machine, root, files,
                      line.substr(at + std::string_view(files.controller).size()));
    }
  }
  figures.available = std::max<std::int64_t>(figures.available - promised, 0);

  narrow_to_addresses(figures, root);
  figures.available = std::min(figures.available, figures.total);
  return figures;
}

}  // namespace

MemoryFigures host_memory(const std::string& root) {
  MemoryFigures figures = with_reserve(root);
  figures.available = std::max<std::int64_t>(figures.available - reserve_bytes, 0);
  return figures;
}

std::optional<std::int64_t> spare_addresses() {
  constexpr std::int64_t all = std::numeric_limits<std::int64_t>::max();
  MemoryFigures figures{all, all};
  narrow_to_addresses(figures, "");
  if (figures.total == all) return std::nullopt;
  return std::max<std::int64_t>(figures.available - reserve_bytes, 0);
}

bool host_has_room(std::size_t bytes) {
  static std::atomic<std::size_t> unasked = 0;
  if (bytes < unasked_bytes && unasked.fetch_add(bytes) + bytes < unasked_bytes) return true;
  // Smaller requests may use half of the reserve, so that work can go on after a refusal.
  const std::int64_t reserve = bytes < large_block ? reserve_bytes / 2 : reserve_bytes;
  if (std::cmp_greater(bytes, with_reserve("").available - reserve)) return false;
  unasked = 0;
  return true;
}

void note_host_block(void* memory, std::size_t bytes) {
  if (memory == nullptr || bytes < large_block) return;
  const auto lock = lock_state();
  unwritten_blocks().emplace(memory, bytes);
}

void forget_host_block(void* memory, std::size_t bytes) noexcept {
  if (bytes < large_block) return;
  const auto lock = lock_state();
  unwritten_blocks().erase(memory);
}

}  // namespace weft::platform
