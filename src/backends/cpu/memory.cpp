#include "backends/cpu/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <string>

#include "backends/cpu/frame.h"

namespace weft::cpu {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Linux promises more memory than it has, and kills the process that uses it. So Weft keeps count.
std::atomic<std::size_t> mapped_bytes;

std::size_t physical_bytes() {
  static const auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return bytes;
}

std::size_t padded_size(std::size_t bytes) {
  return (bytes + 2 * padding + alignment - 1) / alignment * alignment;
}

/// Leaves room to start at a huge page's boundary. The part that is skipped is never touched.
std::size_t mapped_size(std::size_t bytes) { return padded_size(bytes) + huge_page; }

/// The padding before a mapped buffer begins with the address of its mapping.
void* map(std::size_t bytes) {
  std::size_t size = mapped_size(bytes);
  void* mapping = mapped_bytes.fetch_add(bytes) + bytes > physical_bytes()
                      ? MAP_FAILED
                      : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {
    mapped_bytes -= bytes;
    return nullptr;
  }
  madvise(mapping, size, MADV_HUGEPAGE);
  void* start = mapping;
  std::align(huge_page, padded_size(bytes), start, size);
  *static_cast<void**>(start) = mapping;
  return start;
}

}  // namespace

void* allocate_padded(std::size_t bytes) {
  if (bytes > physical_bytes()) return nullptr;
  void* start = bytes < huge_page ? std::aligned_alloc(alignment, padded_size(bytes)) : map(bytes);
  return start != nullptr ? static_cast<std::byte*>(start) + padding : nullptr;
}

void release_padded(void* memory, std::size_t bytes) noexcept {
  void* start = static_cast<std::byte*>(memory) - padding;
  if (bytes < huge_page) {
    std::free(start);
  } else {
    munmap(*static_cast<void**>(start), mapped_size(bytes));
    mapped_bytes -= bytes;
  }
}

runtime::MemoryFigures memory_figures() {
  std::ifstream file("/proc/meminfo");
  std::string word;
  while (file >> word && word != "MemAvailable:") {
  }
  file >> word;
  return {.total = static_cast<std::int64_t>(physical_bytes()),
          .available = std::strtoll(word.c_str(), nullptr, 10) * 1024};
}

}  // namespace weft::cpu
