// What MATLAB code keeps while one kernel is traced: its assumptions, and which local arrays it has written.
//
// Many constructs have a common case that is much cheaper than the general one. `sqrt(x)` is nearly always
// real, for example. The first trace assumes the common case, and emits a check of it. If the check fails,
// the assumption is recorded as refuted and the function is traced again, this time with the general code.
#pragma once
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "array/trace.h"
#include "matlab/values/numeric.h"

namespace weft::matlab {

/// A place in the user's program.
struct ProgramPoint {
  /// A node of the syntax tree.
  const void* node = nullptr;
  /// Tells the traces of one call apart, if it is traced once for each shape that its argument may have.
  std::uint64_t shape_case = 0;

  friend auto operator<=>(const ProgramPoint&, const ProgramPoint&) = default;
};

/// Names something that a trace takes for granted until it is refuted.
struct Assumption {
  enum class Kind : std::uint8_t {
    /// A condition that was passed to `assume` holds.
    condition,
    /// No `break` of this loop lies under a condition that only the kernel knows.
    static_break,
    /// Likewise for `continue`, and for a function's `return`.
    static_continue,
    static_return,
    /// No variable changes its class, or turns from a scalar into an array, in this loop's first iteration.
    needs_no_peeling,
    /// The loop can be traced after its first iteration has been peeled off.
    can_peel,
    /// This `while` loop ends after a few iterations that the host can follow.
    can_unroll,
    /// An argument of arrayfun that starts with whole numbers holds nothing else.
    whole_numbers,
  };

  ProgramPoint point;
  Kind kind = Kind::condition;
  /// Tells apart the conditions at one point.
  std::uint64_t instance = 0;

  friend auto operator<=>(const Assumption&, const Assumption&) = default;
};

/// Thrown, by the trace or by the kernel, when an assumption proves false. The function is then traced again
/// without that assumption.
struct Refuted {
  Assumption assumption;
};

/// Thrown when the code being traced cannot be reached, because every path to it ends in a check that fails.
struct Unreachable {};

class Session final : public detail::LanguageState {
 public:
  /// Attaches itself to the trace. Both arguments outlive it.
  Session(detail::Trace& trace, const std::set<Assumption>& refuted);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// For operators and builtins, which emit into the current trace. It is null outside a kernel. The
  /// interpreter is given its session instead.
  [[nodiscard]] static Session* of_current_trace();

  [[nodiscard]] bool may_assume(const Assumption& assumption) const {
    return !refuted_->contains(assumption);
  }
  /// Whether any assumption made at the current point has been refuted.
  [[nodiscard]] bool has_refuted_here() const;

  /// Reads a local array. The value remembers where it is stored.
  [[nodiscard]] Value read_local(std::shared_ptr<detail::Variable> variable, std::uint32_t resizable) const;
  /// The local array that a value was read from. It is null if any path since then may have overwritten it.
  [[nodiscard]] const LocalStorage* storage_of(const Value& a) const;

  /// The expression being traced.
  ProgramPoint point;

  /// The local arrays written on the path being traced. Null marks the start of a loop, which may write any.
  std::vector<const detail::Variable*> writes;

 private:
  detail::Trace* trace_;
  const std::set<Assumption>* refuted_;
};

}  // namespace weft::matlab
