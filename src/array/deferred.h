#pragma once
#include <utility>

#include "array/node.h"

namespace weft::detail {

/// Part of an array that is only taken when it is first read. Debuggers look at these members.
class Deferred : public Source {
 protected:
  explicit Deferred(NodePtr base) : base_(std::move(base)) {}

  /// The whole array until then, and afterwards the part.
  NodePtr base_;
  NodePtr result_;
};

}  // namespace weft::detail
