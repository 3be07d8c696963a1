#pragma once
#include <string_view>

#include "schedule/cpu/target.h"

namespace weft::cpu {

/// This machine. Tests choose another with WEFT_TEST_CPU: an x86-64 level such as `x86-64-v2`, or `wide`
/// for this machine's instructions arranged as they would be for AVX-512. A bad WEFT_THREADS throws.
[[nodiscard]] Target host_target();

[[nodiscard]] std::string_view llvm_version();

}  // namespace weft::cpu
