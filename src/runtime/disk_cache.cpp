#include "runtime/disk_cache.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/log.h"

namespace weft::runtime {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Empty if there is nowhere to keep a cache.
fs::path cache_root() {
  if (fs::path chosen = from_environment("WEFT_CACHE_DIR"); !chosen.empty()) return chosen;
  if (const fs::path base = from_environment("XDG_CACHE_HOME"); base.is_absolute()) return base / "weft";
  const fs::path home = from_environment("HOME");
  return home.empty() ? home : home / ".cache" / "weft";
}

fs::path path_of(const fs::path& root, const Key& key) {
  return root / "kernels" / fmt::format("{:02x}", key[0] % cache_folders) / to_hex(key);
}

/// What an entry starts with. It covers the key too, so a file under the wrong name is rejected.
std::string checksum(const Key& key, std::string_view binary) {
  const Key sum = key_of(binary);
  return to_hex({sum[0] ^ key[0], sum[1] ^ key[1]});
}

void trim(const fs::path& folder) {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path path;
  };
  constexpr std::uintmax_t disk_block = 4096;
  std::vector<Entry> entries;
  std::uintmax_t total = 0;
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; !error && file != end; file.increment(error)) {
    std::error_code vanished;
    const std::uintmax_t bytes = file->file_size(vanished);
    if (vanished) continue;
    entries.push_back({file->last_write_time(vanished), std::max(bytes, disk_block), file->path()});
    total += entries.back().bytes;
  }
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries) {
    if (total <= cache_folder_bytes) break;
    fs::remove(entry.path, error);
    total -= entry.bytes;
  }
}

bool write_whole(const fs::path& path, const std::string& contents) {
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) return false;
  const bool complete = write(file, contents.data(), contents.size()) == std::ssize(contents);
  if (close(file) == 0 && complete && std::rename(draft.c_str(), path.c_str()) == 0) return true;
  unlink(draft.c_str());
  return false;
}

}  // namespace

std::optional<std::string> read_cached(const Key& key) {
  const fs::path root = cache_root();
  if (root.empty()) return std::nullopt;
  const fs::path path = path_of(root, key);
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream contents;
  contents << file.rdbuf();
  const std::string_view entry = contents.view();
  const std::string_view binary = entry.substr(std::min(2 * sizeof(Key), entry.size()));
  if (!entry.starts_with(checksum(key, binary))) {
    log_line("cache", fmt::format("{} is damaged, and will be rebuilt", path.string()));
    return std::nullopt;
  }
  std::error_code read_only;
  fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
  return std::string(binary);
}

void write_cached(const Key& key, std::string_view binary) {
  const fs::path root = cache_root();
  if (root.empty()) return;
  const fs::path path = path_of(root, key);
  std::error_code ignored;
  fs::create_directories(root, ignored);
  // Entries are machine code, so the folder is private.
  mkdir((root / "kernels").c_str(), S_IRWXU);
  mkdir(path.parent_path().c_str(), S_IRWXU);
  if (write_whole(path, checksum(key, binary).append(binary))) {
    trim(path.parent_path());
  } else {
    log_line("cache", fmt::format("cannot write {}", path.string()));
  }
}

}  // namespace weft::runtime
