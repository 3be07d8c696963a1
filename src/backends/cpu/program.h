#pragma once
#include <memory>
#include <string_view>

#include "backends/cpu/plan.h"
#include "runtime/backend.h"

namespace weft::cpu {

/// Loads a kernel's object code. A launch cuts the domain into tiles, which threads take in order.
[[nodiscard]] std::unique_ptr<runtime::Program> load_program(const ir::Kernel& kernel, const Plan& plan,
                                                             std::string_view object);

}  // namespace weft::cpu
