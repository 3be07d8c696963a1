#pragma once
#include <atomic>
#include <cstdint>
#include <deque>
#include <unordered_map>

#include "runtime/backend.h"

namespace weft::runtime {

class Context;

/// Keeps freed device memory for reuse, by size class. At most a quarter of the device lies idle, and
/// the oldest block goes first.
class Pool {
 public:
  static constexpr std::size_t max_idle_blocks = 4096;

  explicit Pool(Context& context) : context_(&context) {}

  /// Throws Code::out_of_memory if trimming does not help.
  [[nodiscard]] Memory take(std::size_t bytes);
  /// `bytes` is what was asked of `take`.
  void give_back(Memory memory, std::size_t bytes) noexcept;
  /// Returns all idle memory to the device, and says whether there was any.
  bool trim() noexcept;

  [[nodiscard]] std::int64_t total_bytes();
  [[nodiscard]] std::int64_t idle_bytes() const;

 private:
  struct Block {
    Memory memory;
    std::uint64_t age;
  };
  /// Releases the oldest block if more than this much is idle.
  bool release_one_above(std::int64_t bytes, std::size_t blocks) noexcept;

  Context* context_;
  std::atomic<std::int64_t> total_bytes_ = 0;
  /// Oldest first.
  std::unordered_map<std::size_t, std::deque<Block>> idle_;
  std::int64_t idle_bytes_ = 0;
  std::size_t idle_blocks_ = 0;
  std::uint64_t clock_ = 0;
};

/// Call before taking host memory that does not come from the pool. Throws Code::out_of_memory if there is no
/// room for it, even after the device's pool has been emptied.
void require_host_room(Context& device, std::size_t bytes, const char* purpose = "a copy of the array");

}  // namespace weft::runtime
