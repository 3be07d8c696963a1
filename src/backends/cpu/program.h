#pragma once
#include <functional>
#include <memory>
#include <string_view>

#include "runtime/backend.h"
#include "schedule/cpu/plan.h"

namespace weft::cpu {

/// Makes a kernel's binary.
using Compiler = std::function<std::string(const ir::Kernel&)>;

/// A kernel's binary is this header, which says what launches need of the plan, and then its object code.
[[nodiscard]] std::string program_header(const ir::Kernel& kernel, const Plan& plan);

/// A launch cuts the domain into tiles, which threads take in order.
[[nodiscard]] std::unique_ptr<runtime::Program> load_program(const ir::Kernel& kernel,
                                                             std::string_view binary, const Target& target,
                                                             Compiler compile_unjammed);

}  // namespace weft::cpu
