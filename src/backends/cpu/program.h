#pragma once
#include <memory>
#include <string_view>

#include "backends/cpu/plan.h"
#include "runtime/backend.h"

namespace weft::cpu {

/// A kernel's binary is this header, which says what launches need of the plan, and then its object code.
[[nodiscard]] std::string program_header(const ir::Kernel& kernel, const Plan& plan);

/// A launch cuts the domain into tiles, which threads take in order.
[[nodiscard]] std::unique_ptr<runtime::Program> load_program(std::string_view binary);

}  // namespace weft::cpu
