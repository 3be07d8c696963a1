// Branches whose conditions only the kernel knows.
//
// Both sides are traced, and the live variables are merged where they meet. The kernel's variables for that
// must be declared before the branch, when it is not yet known what classes and sizes the sides will give
// them. So the branch is traced with the layouts found so far, and traced again if it has to widen them.
#pragma once
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "matlab/interpreter/context.h"
#include "matlab/interpreter/frames.h"
#include "matlab/interpreter/join.h"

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
  Flow branch(const MemoKey& key, const Array& condition, const Slots& live, const Body& then,
              const Body& otherwise);
  /// Gives the values of one alternative or the other, which may differ in class and size. If the only result
  /// will replace the value `replaced`, that may be updated in place.
  Values select_values(const MemoKey& key, const Array& condition, const Alternative& then,
                       const Alternative& otherwise, const Value& replaced = {});
  /// Gives `alternative(position)` by a binary search, for a traced position from 0 to count - 1.
  Values select_among(const void* node, Question question, const Extent& position, std::size_t count,
                      const std::function<Values(std::size_t)>& alternative);
  [[nodiscard]] bool has_traced(const MemoKey& key) const { return layouts_.contains(key); }

  // The steps that branches, jumps and loops are made of.

  /// Traces a region whose paths meet at its end, until their layouts settle. `open` emits its first
  /// instruction.
  Flow merge(const MemoKey& key, const Slots& live, const std::function<ir::Value()>& open,
             const std::function<void(Join&, detail::Region&)>& paths);
  /// Traces one path of a region to its end. An error on it becomes a check that fails.
  void run_path(Join& join, const Slots& live, const Body& body);
  /// The layouts that earlier traces of a region found, brought up to date for another.
  [[nodiscard]] std::vector<Layout>& layouts_for(const MemoKey& key, const Slots& live);

 private:
  Frames& frames_;
  Context& context_;
  std::map<MemoKey, std::vector<Layout>> layouts_;
};

}  // namespace weft::matlab
