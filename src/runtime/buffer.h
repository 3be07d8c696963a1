#pragma once
#include <atomic>
#include <cstddef>
#include <memory>

#include "runtime/counters.h"

namespace weft::runtime {

class Context;

/// Device memory, from the pool or from other code. Offsets and sizes are in bytes, and may be 0.
class Buffer {
 public:
  /// Uninitialised. Throws Code::out_of_memory if emptying the pool does not help.
  Buffer(Context& context, std::size_t bytes);
  /// Foreign memory, which has no padding, is aligned only to its elements and never enters the pool. `owner`
  /// is kept until the device has finished with it.
  Buffer(Context& context, std::size_t bytes, void* memory, bool writable, std::shared_ptr<void> owner);
  /// The start of a larger buffer. See `extended`.
  Buffer(std::shared_ptr<Buffer> block, std::size_t bytes);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// The back end's Memory, which is never null. Whoever writes through it calls `mark_written`.
  [[nodiscard]] void* memory() const;
  [[nodiscard]] bool is_foreign() const { return owner_ != nullptr; }
  /// If not, even its only owner must copy it before writing.
  [[nodiscard]] bool is_writable() const { return writable_ && block_.use_count() <= 1; }
  /// Drops the host copy that `peek` keeps, and what is known of the signs.
  void mark_written();

  /// What is known of its elements' signs. `any` means that some may be negative, or -0. See array/signs.h.
  enum class Signs : std::uint8_t { unknown, positive, any };
  [[nodiscard]] Signs signs() const { return is_foreign() ? Signs::any : signs_.load(); }
  void remember(Signs signs) { signs_ = signs; }

  void upload(std::size_t offset, const void* from, std::size_t bytes);
  void download(void* to, std::size_t offset, std::size_t bytes) const;
  /// Like download, for a few bytes. It keeps a host copy of their surroundings until the buffer is next
  /// written.
  void peek(void* to, std::size_t offset, std::size_t bytes) const;
  /// Fills this buffer from `offset` in another on the same device.
  void copy_from(const Buffer& source, std::size_t offset);
  /// A longer buffer that starts with this one's bytes, and whose other bytes the caller may write. It leaves
  /// spare room. The first call on the result takes that room and shares the bytes, so that a run of appends
  /// takes amortised constant time.
  [[nodiscard]] std::shared_ptr<Buffer> extended(std::size_t bytes) const;

 private:
  struct Mirror;
  void check_range(std::size_t offset, std::size_t bytes) const;

  Context* context_;
  std::size_t bytes_;
  void* memory_;
  CountedBytes counted_;
  std::shared_ptr<void> owner_;
  /// The buffer whose start this is, if any. In that one, `taken_` is the length of the longest such start.
  std::shared_ptr<Buffer> block_;
  std::atomic<std::size_t> taken_ = 0;
  bool writable_ = true;
  std::atomic<Signs> signs_ = Signs::unknown;
  /// Owned, and made by the first peek.
  mutable std::atomic<Mirror*> mirror_ = nullptr;
};

using BufferPtr = std::shared_ptr<Buffer>;

/// The same bytes in new memory from the pool.
[[nodiscard]] BufferPtr copy_of(const Buffer& buffer);
/// The buffer itself, or a copy if it is foreign and its address is not a multiple of `alignment`.
[[nodiscard]] BufferPtr aligned(BufferPtr buffer, std::size_t alignment);

}  // namespace weft::runtime
