#pragma once
#include <span>

#include "array/operation.h"
#include "runtime/launch.h"

namespace weft::detail {

/// As runtime::launch, and tells `explain` and the log if they listen. `sites` are those of the instructions.
[[nodiscard]] std::optional<runtime::Failure> launch_explained(runtime::Context& device,
                                                               const ir::Kernel& kernel,
                                                               const runtime::Inputs& inputs,
                                                               std::span<const SourceLocation> sites);

}  // namespace weft::detail
