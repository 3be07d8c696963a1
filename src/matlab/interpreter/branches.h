// Branches whose conditions only the kernel knows.
//
// Both sides are traced, and the live variables are merged where they meet. weft/frontend/control.h does
// that; this class moves the variables between it and the frames.
#pragma once
#include <functional>
#include <optional>

#include "matlab/interpreter/context.h"
#include "matlab/interpreter/frames.h"

namespace weft::matlab {

/// How a statement ends.
enum class Flow : std::uint8_t {
  next,
  // A jump that the host is following, since it does not depend on the data.
  broke,
  continued,
  returned,
  /// Nothing after it runs: on every path the kernel has jumped elsewhere, or failed.
  unreachable,
};

/// Traces statements.
using Body = std::function<Flow()>;
/// Traces one of the ways to compute some values.
using Alternative = std::function<Values()>;

class Branches {
 public:
  Branches(Frames& frames, Context& context) : frames_(frames), context_(context) {}

  /// A logical scalar's value, if the host knows it. Outside a kernel it always does.
  [[nodiscard]] std::optional<bool> known_truth(const Array& condition) const;

  /// Traces an if, and merges the `live` slots after it.
  Flow branch(const RegionKey& key, const Array& condition, const Slots& live, const Body& then,
              const Body& otherwise);
  /// Gives the values of one alternative or the other, which may differ in class and size. If the only result
  /// will replace the value `replaced`, that may be updated in place.
  Values select_values(const RegionKey& key, const Array& condition, const Alternative& then,
                       const Alternative& otherwise, const Value& replaced = {});
  /// Gives `alternative(position)` by a binary search, for a traced position from 0 to count - 1.
  Values select_among(const void* node, Question question, const Extent& position, std::size_t count,
                      const std::function<Values(std::size_t)>& alternative);

  // The steps that branches, jumps and loops are made of.

  /// Calls `trace` with the `live` variables, and gives them the values that it returns.
  Flow trace_region(const Slots& live,
                    const std::function<std::optional<frontend::Values>(const frontend::Values&)>& trace);
  /// Traces one path of a region to its end, and then restores the variables. An error on the path becomes a
  /// check that fails.
  void run_path(frontend::Merge& merge, const Slots& live, const Body& body);
  /// Ends a path with the present values of the `live` variables.
  void arrive(frontend::Merge& merge, const Slots& live) const;

 private:
  /// Traces one side of an if.
  Flow run_side(const Body& body) const;

  Frames& frames_;
  Context& context_;
};

}  // namespace weft::matlab
