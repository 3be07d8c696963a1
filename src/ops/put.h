#pragma once
#include "ops/pick.h"

namespace weft::detail {

/// The target's values, in a buffer that may be written and that no other array can see. The caller then
/// drops the node, which may remember things about the old values.
[[nodiscard]] runtime::BufferPtr writable_buffer(const NodePtr& target);

/// Writes `value`, which broadcasts to the shape of the picks, into a buffer that holds an array of shape
/// `whole`. The caller answers for whatever else reads the buffer.
void scatter(const runtime::BufferPtr& buffer, const Extents& whole, const Picks& picks,
             const NodePtr& value);

}  // namespace weft::detail
