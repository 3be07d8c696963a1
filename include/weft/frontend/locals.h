// Updating arrays in place, in languages whose arrays are values.
//
// `v(i) = x` means a new array, and copying v in each iteration would make a loop quadratic. So a value that
// was read from a local array of the kernel remembers that array, its Backing. If nothing has written to the
// array since, the assignment can write to it. Older values stay right, because a read is a snapshot, which
// the passes turn into a copy only if it is used after a write.
#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "weft/frontend/arrays.h"

namespace weft::detail {
class Variable;
}

namespace weft::detail::frontend {

/// The local array that held a value when it was read.
struct Backing {
  std::shared_ptr<Variable> variable;
  std::size_t rank = 0;
  /// Bit k is set if axis k can take another extent.
  std::uint32_t resizable = 0;
  /// The length of the WriteLog at that time.
  std::size_t stamp = 0;
};

struct LocalRead {
  NodePtr node;
  Backing backing;
};

/// The local arrays that have been written on the path being traced.
class WriteLog {
 public:
  /// Forgets the writes that are made while it lives.
  class Scope {
   public:
    explicit Scope(WriteLog& log) : log_(&log), size_(log.size()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { log_->rewind(size_); }

   private:
    WriteLog* log_;
    std::size_t size_;
  };

  [[nodiscard]] LocalRead read(std::shared_ptr<Variable> variable, std::uint32_t resizable) const;
  /// Whether the local array still holds what was read, whichever way the kernel got here.
  [[nodiscard]] bool is_current(const Backing& backing) const;

  void add(const Variable& written) { writes_.push_back(&written); }
  /// Counts as a write to every array. It must precede code that may run several times, such as the function
  /// of an inner arrayfun, which could otherwise update an array that its next run reads.
  void add_barrier() { writes_.push_back(nullptr); }

  [[nodiscard]] std::size_t size() const { return writes_.size(); }
  /// The arrays written after the log had this size, without the barriers.
  [[nodiscard]] std::vector<const Variable*> since(std::size_t size) const;
  /// Forgets the writes of code that was dropped, or that lies on another path.
  void rewind(std::size_t size) { writes_.resize(size); }

 private:
  std::vector<const Variable*> writes_;
};

/// The same value, read again here if its local array is unchanged. A snapshot is copied if any write lies
/// between it and a use in the kernel's text, even on another path, and a fresh one has no such write.
[[nodiscard]] LocalRead refreshed(const WriteLog& writes, const LocalRead& read);

/// As `replaced`, in a kernel. It writes to the `backing` of `a`, which may be null, if that is current.
[[nodiscard]] LocalRead replaced(WriteLog& writes, const Array& a, const Backing* backing,
                                 std::span<const Choice> choices, const Array& value);

}  // namespace weft::detail::frontend
