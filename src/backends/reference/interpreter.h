#pragma once
#include "runtime/backend.h"

namespace weft::reference {

/// Runs a kernel over host memory, one element and one instruction at a time. This defines the IR's
/// meaning. An access out of range, or a scalar outside its param's bounds, throws Code::internal.
/// Locals grow as asked, while the host has room.
[[nodiscard]] runtime::Outcome interpret(const ir::Kernel& kernel, const runtime::Arguments& arguments);

}  // namespace weft::reference
