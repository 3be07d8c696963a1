#pragma once
#include "ops/pick.h"

namespace weft::detail {

/// The target's values, in a buffer that may be written and that no other array can see. The caller then
/// drops the node, which may remember things about the old values.
[[nodiscard]] runtime::BufferPtr writable_buffer(const NodePtr& target);

}  // namespace weft::detail
