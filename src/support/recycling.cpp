#include "support/recycling.h"

#include <array>
#include <new>

namespace weft {
namespace {

constexpr std::size_t granule = 64;
#ifdef __SANITIZE_ADDRESS__
// The sanitizer must see each block freed.
constexpr int max_kept = 0;
#else
constexpr int max_kept = 512;
#endif

struct FreeBlock {
  FreeBlock* next;
};

struct FreeList {
  FreeBlock* first = nullptr;
  int count = 0;
};

/// It has no destructor, since exit handlers may still free arrays after the thread's have run.
struct FreeLists {
  std::array<FreeList, 16> by_size{};
  bool has_owner = false;
};
constinit thread_local FreeLists free_lists;

struct Owner {
  ~Owner() {
    for (FreeList& list : free_lists.by_size) {
      while (list.first != nullptr) ::operator delete(std::exchange(list.first, list.first->next));
      // From now on it looks full.
      list.count = max_kept;
    }
  }
};

}  // namespace

void* take_block(std::size_t bytes) {
  const std::size_t size = (bytes - 1) / granule;
  FreeLists& lists = free_lists;
  if (size >= lists.by_size.size() || lists.by_size[size].first == nullptr)
    return ::operator new((size + 1) * granule);
  FreeList& list = lists.by_size[size];
  --list.count;
  return std::exchange(list.first, list.first->next);
}

void give_block(void* block, std::size_t bytes) noexcept {
  const std::size_t size = (bytes - 1) / granule;
  FreeLists& lists = free_lists;
  if (size >= lists.by_size.size() || lists.by_size[size].count == max_kept) return ::operator delete(block);
  if (!std::exchange(lists.has_owner, true)) {
    static thread_local const Owner owner;
  }
  FreeList& list = lists.by_size[size];
  list.first = new (block) FreeBlock{list.first};
  ++list.count;
}

}  // namespace weft
