#include "backends/cpu/memory.h"

#include <sys/mman.h>

#include <cstdlib>
#include <memory>

#include "backends/cpu/codegen/frame.h"
#include "platform/host_memory.h"

namespace weft::cpu {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

std::size_t padded_size(std::size_t bytes) {
  return (bytes + 2 * padding + alignment - 1) / alignment * alignment;
}

/// Leaves room to start at a huge page's boundary. The part that is skipped is never touched.
std::size_t mapped_size(std::size_t bytes) { return padded_size(bytes) + huge_page; }

/// The padding before a mapped buffer begins with the address of its mapping.
void* map(std::size_t bytes) {
  std::size_t size = mapped_size(bytes);
  void* mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  madvise(mapping, size, MADV_HUGEPAGE);
  void* start = mapping;
  std::align(huge_page, padded_size(bytes), start, size);
  *static_cast<void**>(start) = mapping;
  platform::note_host_block(start, bytes);
  return start;
}

}  // namespace

void* allocate_padded(std::size_t bytes) {
  if (!platform::host_has_room(bytes)) return nullptr;
  void* start = bytes < huge_page ? std::aligned_alloc(alignment, padded_size(bytes)) : map(bytes);
  return start != nullptr ? static_cast<std::byte*>(start) + padding : nullptr;
}

void release_padded(void* memory, std::size_t bytes) noexcept {
  void* start = static_cast<std::byte*>(memory) - padding;
  if (bytes < huge_page) {
    std::free(start);
  } else {
    platform::forget_host_block(start, bytes);
    munmap(*static_cast<void**>(start), mapped_size(bytes));
  }
}

}  // namespace weft::cpu
