#include "runtime/buffer.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <mutex>

#include "runtime/backend.h"
#include "runtime/context.h"
#include "runtime/pool.h"
#include "support/error.h"
#include "support/log.h"
#include "support/thread_context.h"

namespace weft::runtime {

/// Host copies of the ranges that `peek` has read, by offset. They never overlap. The first miss fetches a
/// few KiB and each further one fetches more, so a loop that reads many elements makes few transfers.
struct Buffer::Mirror {
  static constexpr std::size_t first_bytes = std::size_t{8} << 10;
  /// Small enough to fetch in about a millisecond.
  static constexpr std::size_t most_bytes = std::size_t{16} << 20;
  std::mutex mutex;
  std::map<std::size_t, std::vector<std::byte>> pages;
  std::size_t page_bytes = first_bytes;
};

Buffer::Buffer(Context& context, std::size_t bytes)
    : context_(&context),
      bytes_(bytes),
      memory_(context.pool().take(bytes)),
      counted_(static_cast<std::int64_t>(bytes)) {}

Buffer::Buffer(Context& context, std::size_t bytes, void* memory, bool writable, std::shared_ptr<void> owner)
    : context_(&context),
      bytes_(bytes),
      memory_(memory),
      counted_(0),
      owner_(std::move(owner)),
      writable_(writable) {
  ensure(is_foreign(), "foreign memory has no owner");
}

Buffer::Buffer(BufferPtr block, std::size_t bytes)
    : context_(block->context_),
      bytes_(bytes),
      memory_(block->memory_),
      counted_(0),
      block_(std::move(block)) {}

Buffer::~Buffer() {
  delete mirror_.load();
  if (block_) return;
  if (!is_foreign()) {
    context_->pool().give_back(memory_, bytes_);
    return;
  }
  try {
    context_->backend().wait();
  } catch (const std::exception& error) {
    // The process is exiting or forked, or the device is broken, so none of its work will run.
    log_line("interop", error.what());
  }
}

void* Buffer::memory() const {
  ++thread_context.buffer_reads;
  return memory_;
}

void Buffer::check_range(std::size_t offset, std::size_t bytes) const {
  ensure(offset <= bytes_ && bytes <= bytes_ - offset, "a transfer reaches outside its buffer");
}

void Buffer::mark_written() {
  ensure(writable_, "a read-only buffer is written");
  signs_ = Signs::unknown;
  if (Mirror* mirror = mirror_) {
    const std::scoped_lock lock(mirror->mutex);
    mirror->pages.clear();
    mirror->page_bytes = Mirror::first_bytes;
  }
}

void Buffer::upload(std::size_t offset, const void* from, std::size_t bytes) {
  check_range(offset, bytes);
  ensure(writable_, "a read-only buffer is written");
  if (bytes == 0) return;
  signs_ = Signs::unknown;
  context_->backend().upload(memory_, offset, from, bytes);
  Mirror* mirror = mirror_;
  if (mirror == nullptr) return;
  // The copies are kept current, so that a loop which reads and writes elements downloads once.
  const std::scoped_lock lock(mirror->mutex);
  for (auto& [start, page] : mirror->pages) {
    const std::size_t first = std::max(start, offset);
    const std::size_t last = std::min(start + page.size(), offset + bytes);
    if (first >= last) continue;
    std::memcpy(page.data() + (first - start), static_cast<const std::byte*>(from) + (first - offset),
                last - first);
  }
}

void Buffer::download(void* to, std::size_t offset, std::size_t bytes) const {
  check_range(offset, bytes);
  if (bytes == 0) return;
  context_->backend().download(to, memory(), offset, bytes);
  count(Event::download);
}

void Buffer::peek(void* to, std::size_t offset, std::size_t bytes) const {
  check_range(offset, bytes);
  if (bytes == 0) return;
  ++thread_context.buffer_reads;
  if (context_->backend().shares_host_memory()) {
    std::memcpy(to, static_cast<const std::byte*>(memory_) + offset, bytes);
    return;
  }
  if (offset % Mirror::first_bytes + bytes > Mirror::first_bytes) {
    download(to, offset, bytes);
    return;
  }
  if (mirror_ == nullptr) {
    auto* fresh = new Mirror;
    if (Mirror* none = nullptr; !mirror_.compare_exchange_strong(none, fresh)) delete fresh;
  }
  Mirror& mirror = *mirror_;
  const std::scoped_lock lock(mirror.mutex);
  auto page = mirror.pages.upper_bound(offset);
  if (page == mirror.pages.begin() || offset >= std::prev(page)->first + std::prev(page)->second.size()) {
    // Pages are aligned to their size, which only grows. So a new page wholly contains any old one that it
    // overlaps.
    const std::size_t start = offset - offset % mirror.page_bytes;
    std::vector<std::byte> contents(std::min(mirror.page_bytes, bytes_ - start));
    download(contents.data(), start, contents.size());
    page = mirror.pages.erase(mirror.pages.lower_bound(start),
                              mirror.pages.lower_bound(start + contents.size()));
    mirror.pages.emplace_hint(page, start, std::move(contents));
    mirror.page_bytes = std::min(16 * mirror.page_bytes, Mirror::most_bytes);
  }
  const auto& [start, contents] = *std::prev(page);
  std::memcpy(to, contents.data() + (offset - start), bytes);
}

void Buffer::copy_from(const Buffer& source, std::size_t offset) {
  ensure(source.context_ == context_, "a copy joins two devices");
  source.check_range(offset, bytes_);
  if (bytes_ == 0) return;
  mark_written();
  context_->backend().copy(memory_, source.memory(), offset, bytes_);
}

BufferPtr Buffer::extended(std::size_t bytes) const {
  if (std::size_t end = bytes_;
      block_ && bytes <= block_->bytes_ && block_->taken_.compare_exchange_strong(end, bytes))
    return std::make_shared<Buffer>(block_, bytes);
  // Spare room must not be what exhausts the device.
  const auto spare = std::min(bytes / 2, static_cast<std::size_t>(context_->pool().total_bytes() / 32));
  auto block = std::make_shared<Buffer>(*context_, bytes + spare);
  block->taken_ = bytes;
  Buffer(block, bytes_).copy_from(*this, 0);
  return std::make_shared<Buffer>(std::move(block), bytes);
}

BufferPtr copy_of(const Buffer& buffer) {
  auto copy = std::make_shared<Buffer>(buffer.context(), buffer.bytes());
  copy->copy_from(buffer, 0);
  return copy;
}

BufferPtr aligned(BufferPtr buffer, std::size_t alignment) {
  if (!buffer->is_foreign() || !buffer->context().backend().has_pointers() ||
      std::bit_cast<std::uintptr_t>(buffer->memory()) % alignment == 0) {
    return buffer;
  }
  return copy_of(*buffer);
}

}  // namespace weft::runtime
