// From LLVM IR to object code, and from object code to something that can be called.
#pragma once
#include <llvm-c/Types.h>

#include <memory>
#include <string>
#include <string_view>

#include "backends/cpu/codegen/frame.h"
#include "schedule/cpu/plan.h"

namespace weft::cpu {

/// Optimises the module and returns an object file. WEFT_LOG's topics `llvm` and `asm` show the steps.
[[nodiscard]] std::string generate_object(LLVMModuleRef module, const Target& target);

/// The same code as text.
[[nodiscard]] std::string generate_assembly(LLVMModuleRef module, const Target& target);
/// The compiler and all that it is told, as `opt` and `llc` would spell it.
[[nodiscard]] std::string compiler_flags(const Target& target, const Plan& plan);

struct LoadedCode {
  Entry entry = nullptr;
  /// The code is unloaded when this is destroyed.
  std::shared_ptr<void> lifetime;
};

[[nodiscard]] LoadedCode load_object(std::string_view object);

}  // namespace weft::cpu
