#include "platform/files.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <fstream>
#include <span>
#include <sstream>
#include <vector>

namespace weft::platform {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

struct NoteSearch {
  std::uintptr_t address;
  std::string notes;
};

int collect_notes(dl_phdr_info* file, std::size_t /*size*/, void* data) {
  NoteSearch& search = *static_cast<NoteSearch*>(data);
  const std::span segments(file->dlpi_phdr, file->dlpi_phnum);
  const auto holds_address = [&](const auto& segment) {
    return segment.p_type == PT_LOAD &&
           search.address - (file->dlpi_addr + segment.p_vaddr) < segment.p_memsz;
  };
  if (std::ranges::none_of(segments, holds_address)) return 0;
  for (const auto& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    search.notes.append(std::bit_cast<const char*>(file->dlpi_addr + segment.p_vaddr), segment.p_memsz);
  }
  return 1;
}

}  // namespace

fs::path user_cache_folder() {
  if (fs::path chosen = from_environment("XDG_CACHE_HOME"); chosen.is_absolute()) return chosen;
  const fs::path home = from_environment("HOME");
  return home.empty() ? home : home / ".cache";
}

std::optional<std::string> read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

bool write_atomically(const fs::path& path, std::string_view contents) {
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) return false;
  const bool complete = write(file, contents.data(), contents.size()) == std::ssize(contents);
  if (close(file) == 0 && complete && std::rename(draft.c_str(), path.c_str()) == 0) return true;
  unlink(draft.c_str());
  return false;
}

void trim_folder(const fs::path& folder, std::uintmax_t max_bytes) {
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
    if (total <= max_bytes) break;
    fs::remove(entry.path, error);
    total -= entry.bytes;
  }
}

fs::path library_path(const void* address) {
  Dl_info library{};
  if (dladdr(address, &library) == 0) return {};
  std::error_code ignored;
  return fs::weakly_canonical(library.dli_fname, ignored);
}

std::string library_notes(const void* address) {
  NoteSearch search{.address = std::bit_cast<std::uintptr_t>(address), .notes = {}};
  dl_iterate_phdr(collect_notes, &search);
  return search.notes;
}

}  // namespace weft::platform
