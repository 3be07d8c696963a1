#pragma once
#include <utility>

#include "array/node.h"

namespace weft::detail {

/// The result of indexing, which is only taken from the array when it is first read. Until then it can be
/// assigned through, as in `a(i) = x`. The debugger printers read these members.
class Deferred : public Source {
 protected:
  explicit Deferred(NodePtr base) : base_(std::move(base)) {}

  /// The whole array until then, and afterwards the part.
  NodePtr base_;
  NodePtr result_;
};

}  // namespace weft::detail
