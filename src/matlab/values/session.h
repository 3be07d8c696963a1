// What MATLAB code keeps while one kernel is traced. The headers in weft/frontend/ explain each part.
#pragma once
#include <cstdint>

#include "array/trace.h"
#include "matlab/values/numeric.h"
#include "weft/frontend/assumptions.h"
#include "weft/frontend/control.h"

namespace weft::matlab {

using frontend::Assumption;
using frontend::AssumptionFailed;
using frontend::ProgramPoint;

/// What a trace may take for granted, until that fails.
enum class Assumed : std::uint8_t {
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
  /// Looking at the elements of an argument would teach nothing.
  needs_no_inspection,
};

[[nodiscard]] inline Assumption assumption_about(const void* node, Assumed kind) {
  return {{node}, static_cast<std::uint32_t>(kind)};
}

/// Thrown when the code being traced cannot be reached, because every path to it ends in a check that fails.
struct Unreachable {};

class Session final : public detail::LanguageState {
 public:
  /// Attaches itself to the trace. Both arguments outlive it.
  Session(detail::Trace& trace, const frontend::Assumptions& assumptions);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// For operators and builtins, which emit into the current trace. It is null outside a kernel. The
  /// interpreter is given its session instead.
  [[nodiscard]] static Session* of_current_trace();

  [[nodiscard]] const frontend::Assumptions& assumptions() const { return *assumptions_; }
  /// The local array that a value was read from. It is null if any path since then may have overwritten it.
  [[nodiscard]] const frontend::Backing* current_backing(const Value& a) const;

  /// The expression being traced.
  ProgramPoint point;
  frontend::WriteLog writes;
  frontend::ControlFlow control;

 private:
  detail::Trace* trace_;
  const frontend::Assumptions* assumptions_;
};

}  // namespace weft::matlab
