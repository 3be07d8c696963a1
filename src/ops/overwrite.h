// Deciding whether an assignment can be one kernel that writes into the target's own buffer.
//
//   d(:, j) = (d(:, j) + r * d(:, j - 1)) * w;
//
// The right side is a lazy array that reads d, and all of it counts as read before anything is written. That
// holds without a temporary if each element reads d only at the place that it writes, or outside the slice.
// Nothing else may see d's old values afterwards, so every reference to them must come from within the right
// side. The right side itself may well live on, as a variable, and so is redefined as the slice that it was
// written to.
#pragma once
#include "ops/pick.h"

namespace weft::detail {

/// Whether computing one element takes a loop. That may take long, so it must be open to cancellation, which
/// a write in place is not.
[[nodiscard]] bool has_loop(const NodePtr& node);

class Overwrite {
 public:
  /// The target is stored, and the caller holds just this one reference to it.
  Overwrite(const NodePtr& target, const Picks& picks, const NodePtr& value);
  Overwrite(const Overwrite&) = delete;
  Overwrite& operator=(const Overwrite&) = delete;
  ~Overwrite();

  /// The target's buffer, or null if it cannot be written in place.
  [[nodiscard]] const runtime::BufferPtr& buffer() const { return buffer_; }
  /// Call it after the write, with the target's new node.
  void redefine_value(const NodePtr& target, const Picks& picks);

 private:
  runtime::BufferPtr buffer_;
  /// The value, if it reads the target. Other threads wait for it while this lives.
  NodePtr reader_;
};

}  // namespace weft::detail
