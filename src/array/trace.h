// The kernel that a function given to arrayfun is building on this thread.
#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "array/lowering.h"

namespace weft::detail {

/// The base of whatever a language's front end needs to remember while it traces one kernel.
class LanguageState {
 protected:
  ~LanguageState() = default;
};

/// While one lives, array operations on this thread emit into it instead of launching kernels.
class Trace : public Lowering {
 public:
  explicit Trace(runtime::Context& device);

  /// Null outside arrayfun.
  [[nodiscard]] static Trace* current();
  /// The current trace, ready to emit for the current operation.
  [[nodiscard]] static Trace& active();

  /// Whether the device has been told to cancel since the trace began.
  [[nodiscard]] bool is_cancelled() const;

  /// The innermost open region: the body of the function, of a loop or of a branch. A value made in a region
  /// may not be used after it closes. Regions are numbered in the order they open, over the whole process.
  [[nodiscard]] std::uint64_t region() const { return open_.back().serial; }
  [[nodiscard]] bool is_open(std::uint64_t region) const;
  /// The loop that `break_if` leaves, if the function being traced has one open.
  [[nodiscard]] std::optional<ir::Value> innermost_loop() const;

  /// A counter that grows whenever a variable may have changed. Two reads at the same epoch give the same
  /// value.
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  void advance_epoch() { ++epoch_; }

  /// An i64 variable: how many random values the element has drawn.
  [[nodiscard]] ir::Value draws() const { return draws_; }

  /// Set by the front end that is tracing into this kernel, so that its helpers can reach its state.
  LanguageState* language = nullptr;

 private:
  friend class Region;
  enum class Kind : std::uint8_t { function, loop, branch };
  struct Open {
    std::uint64_t serial;
    Kind kind;
    ir::Value opener;
  };

  void enter(Kind kind, ir::Value opener);
  void leave();

  ScopedValue<Trace*> current_;
  std::uint32_t cancellations_before_;
  ir::Value draws_;
  std::vector<Open> open_;
  std::uint64_t epoch_ = 1;
};

/// An IR region in which arrays are made. If it dies unclosed, its code is dropped: that keeps the trace
/// whole when an exception passes, and lets a front end trace something just to learn its types.
class Region {
 public:
  using Kind = Trace::Kind;

  /// `opener` has just been emitted.
  Region(Trace& trace, Kind kind, ir::Value opener);
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region();

  [[nodiscard]] ir::Value opener() const { return opener_; }
  /// Starts the second branch of an if.
  void otherwise();
  void close();

 private:
  Trace* trace_;
  ir::Value opener_;
  bool closed_ = false;
};

/// Suspends the current trace, to work on whole arrays that do not depend on it.
class Untraced {
 public:
  Untraced();

 private:
  ScopedValue<Trace*> suspended_;
};

/// 0 outside a trace.
[[nodiscard]] std::uint64_t current_region();
/// Refuses a value of a traced region that has closed, or that is not this thread's.
void check_in_scope(std::uint64_t region);
/// Where new arrays go: the trace's device, or the current one.
[[nodiscard]] runtime::Context& default_device();

}  // namespace weft::detail
