// Reading a large cell array or struct array of the host's at a position that only the kernel knows.
#pragma once
#include <optional>

#include "matlab/values/value.h"

namespace weft::matlab {

/// The item at a traced position, if all are known matrices of one class, or structs of such. They may differ
/// in size: their elements are copied into one array, with tables of where each starts and of its extents.
[[nodiscard]] std::optional<Value> look_up_packed(const Values& items, const Extent& position);

}  // namespace weft::matlab
