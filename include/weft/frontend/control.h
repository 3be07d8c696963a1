// Tracing branches and loops in languages whose variables have no declared type.
//
//   y = 0; if x > 0, y = [x x]; end
//
// A kernel must declare the variables that carry y out of the branch before the branch, when the types and
// sizes that will arrive are not yet known. So a region is traced with the layouts found so far. If a path
// ends with a value that they cannot hold, they are widened, the code is dropped, and the region is traced
// again. Layouts only widen, so this ends, and for a loop it finds the fixed point. They are also remembered
// between traces of an enclosing region, or nesting would take exponential time.
#pragma once
#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "weft/frontend/rules.h"

namespace weft::detail::frontend {

struct Layout;

/// Tells a region from all others, and is the same whenever that region is traced again.
struct RegionKey {
  /// Usually a node of the syntax tree, and which of that node's regions this is.
  const void* node = nullptr;
  std::uint64_t role = 0;
  /// Identifies the calls and unrolled iterations that led here. See `mix`.
  std::uint64_t context = 0;

  friend auto operator<=>(const RegionKey&, const RegionKey&) = default;
};

/// The context for step number `step` within another.
[[nodiscard]] inline std::uint64_t mix(std::uint64_t context, std::uint64_t step) {
  const std::uint64_t mixed = (context ^ step) * 0x9E3779B97F4A7C15ULL + 1;
  return mixed ^ mixed >> 29U;
}

/// Where the paths through a region meet. It lasts for one trace of the region.
class Merge {
 public:
  /// Ends a path with these values, one for each that the region was entered with. In a loop they start the
  /// next iteration, unless `leave` follows. A path that ends in an error, or leaves an outer region, does
  /// not arrive.
  virtual void arrive(const Values& values) = 0;
  /// Jumps out of a block or a loop from any depth, after `arrive`.
  virtual void leave() = 0;

  /// The i64 number of a counted loop's iteration, from 0.
  [[nodiscard]] virtual Array counter() const = 0;
  /// What variable `k` has been widened to so far.
  [[nodiscard]] virtual const Layout& layout(std::size_t k) const = 0;

 protected:
  ~Merge() = default;
};

/// Traces code from the region's entry. It may be called several times, and an exception drops the region.
using Path = std::function<void(Merge&)>;

struct Loop {
  /// An i64 scalar. Without one, only a jump ends the loop.
  std::optional<Array> count{};
  /// Receives the variables at the top of an iteration.
  std::function<void(Merge&, const Values&)> body;
  /// Whether the code after a counted loop may rely on its having run. It is asked only if that would rule
  /// out a variable's initial class, as after `s = 0` and a loop that adds singles.
  std::function<bool()> runs{};
  /// Throws the language's error for a record that wraps its earlier self, and so has no fixed point.
  std::function<void()> refuse_nesting{};
};

/// Each function takes the variables before a region, and returns them after it, or nothing if no path gets
/// there.
class ControlFlow {
 public:
  /// Both outlive it.
  ControlFlow(const Rules& rules, WriteLog& writes);
  ControlFlow(const ControlFlow&) = delete;
  ControlFlow& operator=(const ControlFlow&) = delete;
  ~ControlFlow();

  /// `condition` is one bool.
  std::optional<Values> branch(const RegionKey& key, const Values& entry, const Array& condition,
                               const Path& then, const Path& otherwise);
  /// Code that `Merge::leave` may end early.
  std::optional<Values> block(const RegionKey& key, const Values& entry, const Path& body);
  std::optional<Values> loop(const RegionKey& key, const Values& entry, const Loop& loop);

  [[nodiscard]] bool has_traced(const RegionKey& key) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft::detail::frontend
