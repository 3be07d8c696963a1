#include "runtime/pool.h"

#include <algorithm>
#include <bit>

#include "platform/fork.h"
#include "runtime/context.h"
#include "support/error.h"

namespace weft::runtime {
namespace {

/// Rounds up by at most an eighth, and by at most 16 MiB.
std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::clamp<std::size_t>(std::bit_floor(bytes) / 8, 256, std::size_t{16} << 20);
  return std::max((bytes + step - 1) / step, std::size_t{1}) * step;
}

}  // namespace

std::int64_t Pool::total_bytes() {
  if (total_bytes_ == 0) total_bytes_ = context_->backend().memory().total;
  return total_bytes_;
}

std::int64_t Pool::idle_bytes() const {
  const auto lock = platform::lock_state();
  return idle_bytes_;
}

Memory Pool::take(std::size_t bytes) {
  Backend& backend = context_->backend();
  if (bytes <= static_cast<std::size_t>(total_bytes())) {
    const std::size_t size = size_class(bytes);
    {
      const auto lock = platform::lock_state();
      std::deque<Block>& blocks = idle_[size];
      if (!blocks.empty()) {
        Memory memory = blocks.back().memory;
        blocks.pop_back();
        idle_bytes_ -= static_cast<std::int64_t>(size);
        --idle_blocks_;
        return memory;
      }
    }
    Memory memory = backend.allocate(size);
    if (memory == nullptr && trim()) memory = backend.allocate(size);
    if (memory != nullptr) return memory;
  }
  fail(Code::out_of_memory,
       "out of memory on {}: {} bytes are needed, and {} of its {} are free; release some arrays or work in "
       "pieces",
       context_->id(), bytes, backend.memory().available, total_bytes());
}

void Pool::give_back(Memory memory, std::size_t bytes) noexcept {
  if (!context_->usable()) return;
  const std::size_t size = size_class(bytes);
  const std::int64_t limit = total_bytes_ / 4;
  if (static_cast<std::int64_t>(size) > limit) {
    context_->backend().release(memory, size);
    return;
  }
  {
    const auto lock = platform::lock_state();
    idle_[size].push_back({memory, ++clock_});
    idle_bytes_ += static_cast<std::int64_t>(size);
    if (++idle_blocks_ <= max_idle_blocks && idle_bytes_ <= limit) return;
  }
  while (release_one_above(limit, max_idle_blocks)) {
  }
}

bool Pool::trim() noexcept {
  bool released = false;
  while (context_->usable() && release_one_above(0, 0)) released = true;
  return released;
}

bool Pool::release_one_above(std::int64_t bytes, std::size_t blocks) noexcept {
  auto lock = platform::lock_state();
  if (idle_bytes_ <= bytes && idle_blocks_ <= blocks) return false;
  auto& [size, oldest] = *std::ranges::min_element(idle_, {}, [](const auto& entry) {
    return entry.second.empty() ? UINT64_MAX : entry.second.front().age;
  });
  Memory memory = oldest.front().memory;
  oldest.pop_front();
  idle_bytes_ -= static_cast<std::int64_t>(size);
  --idle_blocks_;
  lock.unlock();
  context_->backend().release(memory, size);
  return true;
}

void require_host_room(Context& device, std::size_t bytes, const char* purpose) {
  if (platform::host_has_room(bytes) || (device.pool().trim() && platform::host_has_room(bytes))) return;
  fail(Code::out_of_memory,
       "out of memory on the host: {} needs {} bytes, and {} are free; release some arrays or work in pieces",
       purpose, bytes, platform::host_memory().available);
}

}  // namespace weft::runtime
