// A vector that holds its first few items inline, for the shapes and operand lists that every array operation
// makes several of. It has the part of std::vector's interface that Weft uses.
#pragma once
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

namespace weft {

template <class T, std::size_t Inline>
class SmallVector {
 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  // Not `= default`, with which `{}` would also fill the inline room with zeros.
  SmallVector() noexcept {}  // NOLINT(modernize-use-equals-default)
  explicit SmallVector(std::size_t count, const T& value = T()) : SmallVector() { resize(count, value); }
  template <std::forward_iterator It>
  SmallVector(It first, It last) : SmallVector() {
    append(first, last);
  }
  SmallVector(std::initializer_list<T> items) : SmallVector(items.begin(), items.end()) {}
  SmallVector(const SmallVector& other) : SmallVector(other.begin(), other.end()) {}
  SmallVector(SmallVector&& other) noexcept { take(other); }
  ~SmallVector() { release(); }

  SmallVector& operator=(const SmallVector& other) {
    if (this == &other) return *this;
    clear();
    append(other.begin(), other.end());
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this == &other) return *this;
    release();
    take(other);
    return *this;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] T* begin() { return data_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] T* end() { return data_ + size_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  [[nodiscard]] T& operator[](std::size_t k) { return data_[k]; }
  [[nodiscard]] const T& operator[](std::size_t k) const { return data_[k]; }
  [[nodiscard]] T& front() { return data_[0]; }
  [[nodiscard]] const T& front() const { return data_[0]; }
  [[nodiscard]] T& back() { return data_[size_ - 1]; }
  [[nodiscard]] const T& back() const { return data_[size_ - 1]; }

  void reserve(std::size_t count) {
    if (count > capacity_) grow(count);
  }
  /// The arguments may not refer to its own items.
  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    reserve(size_ + 1);
    T* const item = std::construct_at(end(), std::forward<Arguments>(arguments)...);
    ++size_;
    return *item;
  }
  void push_back(T value) { emplace_back(std::move(value)); }
  void pop_back() { std::destroy_at(data_ + --size_); }
  void clear() { truncate(0); }
  // NOLINTNEXTLINE(performance-unnecessary-value-param): a reference to an item would not survive `reserve`.
  void resize(std::size_t count, T value = T()) {
    if (count <= size_) return truncate(count);
    reserve(count);
    while (size_ < count) emplace_back(value);
  }
  void assign(std::size_t count, T value) {
    clear();
    resize(count, std::move(value));
  }

  T* insert(const T* place, T value) { return insert(place, &value, &value + 1); }
  /// The range may not be part of this vector.
  template <std::forward_iterator It>
  T* insert(const T* place, It first, It last) {
    const std::ptrdiff_t position = place - begin();
    const std::size_t old_size = size_;
    append(first, last);
    std::rotate(begin() + position, begin() + old_size, end());
    return begin() + position;
  }
  T* erase(const T* place) { return erase(place, place + 1); }
  T* erase(const T* first, const T* last) {
    T* const gap = begin() + (first - begin());
    if (first != last)
      truncate(static_cast<std::size_t>(std::move(gap + (last - first), end(), gap) - begin()));
    return gap;
  }
  template <class Predicate>
  friend void erase_if(SmallVector& items, Predicate matches) {
    items.erase(std::remove_if(items.begin(), items.end(), matches), items.end());
  }

 private:
  [[nodiscard]] T* inline_room() { return reinterpret_cast<T*>(room_); }

  template <class It>
  void append(It first, It last) {
    reserve(size_ + static_cast<std::size_t>(std::distance(first, last)));
    for (; first != last; ++first, ++size_) std::construct_at(end(), *first);
  }

  void truncate(std::size_t count) {
    std::destroy(begin() + count, end());
    size_ = static_cast<std::uint32_t>(count);
  }

  void release() {
    clear();
    if (data_ != inline_room()) std::allocator<T>().deallocate(data_, capacity_);
  }

  /// This one holds nothing, and has released its memory.
  void take(SmallVector& other) {
    size_ = other.size_;
    capacity_ = std::exchange(other.capacity_, Inline);
    if (other.data_ != other.inline_room()) {
      data_ = std::exchange(other.data_, other.inline_room());
      other.size_ = 0;
      return;
    }
    data_ = inline_room();
    for (std::size_t k = 0; k < Inline && k < size_; ++k) std::construct_at(data_ + k, std::move(other[k]));
    other.clear();
  }

  [[gnu::noinline]] void grow(std::size_t count) {
    const std::size_t capacity = std::max(count, 2 * std::size_t{capacity_});
    T* const larger = std::allocator<T>().allocate(capacity);
    const std::uint32_t size = size_;
    std::uninitialized_move(begin(), end(), larger);
    release();
    data_ = larger;
    size_ = size;
    capacity_ = static_cast<std::uint32_t>(capacity);
  }

  // The debugger printers read the first two.
  T* data_ = inline_room();
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = Inline;
  alignas(T) std::byte room_[Inline * sizeof(T)];  // NOLINT(bugprone-sizeof-expression): T may be a pointer
};

}  // namespace weft
