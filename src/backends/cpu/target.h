// The processor that kernels are compiled for.
#pragma once
#include <string>

namespace weft::cpu {

struct Target {
  /// As LLVM spells them.
  std::string triple;
  std::string processor;
  std::string features;
  /// The width of the vectors that kernels use.
  unsigned vector_bits = 128;
  /// The width of the math library's vector routines, or 0 where it has none.
  unsigned library_bits = 0;
  /// Masks are one bit a lane, as in AVX-512.
  bool mask_registers = false;
  bool fused_multiply_add = false;
  /// Additions and multiplications have separate units, of which the latter can add as well.
  bool separate_adders = false;
  int threads = 1;
};

/// This machine. Tests choose another with WEFT_TEST_CPU: an x86-64 level such as `x86-64-v2`, or `wide`
/// for this machine's instructions arranged as they would be for AVX-512. A bad WEFT_THREADS throws.
[[nodiscard]] Target host_target();

}  // namespace weft::cpu
