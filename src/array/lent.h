#pragma once
#include <atomic>

#include "array/node.h"

namespace weft::detail {

/// What an Array refers to once it has been lent for writing. Weft cannot see the borrower's writes, so
/// until the loan ends no other node may share the buffer, and each read takes a copy.
class Lent final : public Source {
 public:
  explicit Lent(NodePtr stored) : stored_(std::move(stored)) {}

  [[nodiscard]] NodePtr read() override {
    if (!is_out()) return stored_;
    return make_stored(stored_->type, stored_->shape, runtime::copy_of(*stored_->state().buffer)).node();
  }

  /// For its type, shape and device alone.
  [[nodiscard]] const NodePtr& layout() const { return stored_; }
  [[nodiscard]] bool is_out() const { return out_; }
  void end() { out_ = false; }

 private:
  NodePtr stored_;
  std::atomic<bool> out_ = true;
};

}  // namespace weft::detail
