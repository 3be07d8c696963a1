#pragma once
#include "backends/cpu/codegen/writer.h"

namespace weft::cpu {

/// Whether a group passes the checks of an Interior's test; see schedule/cpu/split_interior.h.
/// `position` is that of its first lane, along each axis.
[[nodiscard]] Node emit_interior_test(Writer& out, const ir::Kernel& test, const Nodes& params,
                                      const Nodes& position);

}  // namespace weft::cpu
