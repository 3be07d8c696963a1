// An allocator for the small objects that every array operation makes.
//
// A lazy expression frees hundreds of them at once when it is evaluated, and the next statements make as
// many. malloc keeps only seven of each size at hand, and the rest go through its arena, at a tenth of a time
// step's cost.
#pragma once
#include <cstddef>
#include <memory>
#include <utility>

namespace weft {

/// Any thread may give back a block that another took.
[[nodiscard]] void* take_block(std::size_t bytes);
void give_block(void* block, std::size_t bytes) noexcept;

template <class T>
struct Recycling {
  using value_type = T;

  Recycling() = default;
  template <class Other>
  Recycling(const Recycling<Other>& /*other*/) {}

  [[nodiscard]] T* allocate(std::size_t count) { return static_cast<T*>(take_block(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) noexcept { give_block(block, count * sizeof(T)); }
  friend bool operator==(const Recycling&, const Recycling&) = default;
};

/// As std::make_shared. With no arguments, it does not first fill the object with zeros.
template <class T, class... Arguments>
[[nodiscard]] std::shared_ptr<T> make_recycled(Arguments&&... arguments) {
  if constexpr (sizeof...(Arguments) == 0) {
    return std::allocate_shared_for_overwrite<T>(Recycling<T>());
  } else {
    return std::allocate_shared<T>(Recycling<T>(), std::forward<Arguments>(arguments)...);
  }
}

}  // namespace weft
