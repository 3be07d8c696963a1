// How threads share one Array or Var.
//
// A "slot" is the pointer in an Array to its current node. It is read and replaced under a lock that is held
// only while the pointer is copied. A write in place takes longer, so the writer claims the slot: it leaves a
// marker there, and other threads wait for the new node.
#pragma once
#include "array/node.h"

namespace weft::detail {

/// What an Array holds at one moment.
struct Contents {
  NodePtr node;
  std::shared_ptr<Source> source;

  /// Null for an array that was never given a value.
  [[nodiscard]] NodePtr read() && { return source ? source->read() : std::move(node); }
};

/// `source`, if the slot's owner has one, changes only under a Claim on the slot.
[[nodiscard]] Contents load(const NodePtr& slot, const std::shared_ptr<Source>& source = {});
/// Just the node, which is null if there is a source. It is the usual case, and takes half the time.
[[nodiscard]] NodePtr load_node(const NodePtr& slot);

/// While it lives, this thread alone may change the slot, and must reach it only through `node`.
class Claim {
 public:
  explicit Claim(NodePtr& slot);
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

  /// Refuses the result of `a + b` if `a` is this slot, and another thread has changed it since it was read.
  void replace(NodePtr value);

  NodePtr node;

 private:
  NodePtr* slot_;
  bool is_updated_ = false;
};

/// Detects a lost update. `a += b` reads `a`, adds, and assigns, so it would undo a write that another thread
/// made in between. Each operator makes one of these to note where its left operand came from, and
/// Claim::replace checks that the slot still holds that node.
class Update {
 public:
  explicit Update(const NodePtr& left);
  /// Notes the operator's result, and returns it.
  [[nodiscard]] Array giving(Array result) const;

 private:
  const NodePtr* slot_ = nullptr;
  const NodePtr* left_;
};

/// Says that a slot is new, or is being emptied, so that no update is under way there.
void forget(const NodePtr& slot);

[[noreturn]] void reject_lost_update();

}  // namespace weft::detail
