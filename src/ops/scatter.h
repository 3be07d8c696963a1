// The kernel that writes through subscripts.
#pragma once
#include "ops/pick.h"

namespace weft::detail {

/// Whether some array already has the elements that are written. If so, the write must not stop half way.
enum class Visibility : std::uint8_t { visible, unseen };

/// Writes `value`, which broadcasts to the shape of the picks, into a buffer that holds an array of shape
/// `whole`. The caller answers for whatever else reads the buffer.
void scatter(const runtime::BufferPtr& buffer, const Extents& whole, const Picks& picks, const NodePtr& value,
             Visibility visibility);

}  // namespace weft::detail
