// Compiling the common case first.
//
// `sqrt(x)` is complex in MATLAB if x is negative, and in R a sum of integers may overflow. Code for such
// cases is slow, and is seldom needed. So the first trace assumes that no element meets them, and the kernel
// checks that. If a check fails, the function is traced and run again without that one assumption.
#pragma once
#include <compare>
#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <vector>

#include "weft/arrayfun.h"

namespace weft::detail {
class Recording;
}

namespace weft::detail::frontend {

/// What is being traced.
struct ProgramPoint {
  /// Usually a node of the syntax tree.
  const void* node = nullptr;
  /// Tells the traces of one node apart, if it is traced once for each case of something.
  std::uint64_t case_number = 0;

  friend auto operator<=>(const ProgramPoint&, const ProgramPoint&) = default;
};

/// Names an assumption, in the same way in every trace of the function.
struct Assumption {
  ProgramPoint point{};
  /// The language's number for what is assumed there, and which one this is if it assumes several of a kind.
  std::uint32_t kind = 0;
  std::uint64_t instance = 0;

  friend auto operator<=>(const Assumption&, const Assumption&) = default;
};

/// Thrown when an assumption proves false, by the kernel's check or already while tracing.
struct AssumptionFailed {
  Assumption assumption;
};

/// The assumptions that have failed during one call of a function.
class Assumptions {
 public:
  /// Calls `attempt`, which traces and runs a kernel, until no assumption fails. Each attempt draws the same
  /// random numbers, since fresh ones would make the rare cases rarer than they should be.
  void retry(const std::function<void()>& attempt,
             const std::function<void(const Assumption&)>& on_failure = {});

  /// Whether the code that follows may rely on every element of a bool array holding. In a kernel that is so
  /// until the assumption has failed. Outside one, the answer is read from the device.
  [[nodiscard]] bool assume(const Assumption& assumption, const Array& condition) const;

  [[nodiscard]] bool allows(const Assumption& assumption) const { return !failed_.contains(assumption); }
  [[nodiscard]] bool has_failed_at(const ProgramPoint& point) const;

 private:
  std::set<Assumption> failed_;
};

/// As detail::map_elements, where only the trace shows how many arrays `f` returns. It assumes that there are
/// `likely_outputs`, and traces again if not. `recording` may be null.
[[nodiscard]] std::vector<Array> map_function(const ElementFunction& f, std::span<const Operand> arguments,
                                              std::size_t likely_outputs, Recording* recording = nullptr);

}  // namespace weft::detail::frontend
