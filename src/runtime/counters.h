// The runtime's side of experimental::Counters.
#pragma once
#include <cstdint>

namespace weft::runtime {

enum class Event : std::uint8_t { launch, compilation, disk_hit, repack, download, allocated_byte };

void count(Event event);

/// A member of each buffer. It counts the buffer's bytes as allocated, and as temporary once the buffer is
/// freed.
class CountedBytes {
 public:
  explicit CountedBytes(std::int64_t bytes);
  CountedBytes(const CountedBytes&) = delete;
  CountedBytes& operator=(const CountedBytes&) = delete;
  ~CountedBytes();

  /// Of the bytes allocated since the total stood at `start`, those that have been freed again.
  [[nodiscard]] static std::int64_t gone_since(std::int64_t start);

 private:
  std::int64_t bytes_;
  /// The count of allocated bytes before these.
  std::int64_t start_ = 0;
  /// The living ones form a list, in order of age.
  CountedBytes* older_ = nullptr;
  CountedBytes* newer_ = nullptr;
};

}  // namespace weft::runtime
