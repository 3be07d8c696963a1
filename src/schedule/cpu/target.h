// The processor that kernels are scheduled and compiled for. The defaults describe a modest one.
#pragma once
#include <cstdint>
#include <string>

namespace weft::cpu {

/// A group is the elements that run together, one in each lane. None is larger than this.
inline constexpr unsigned most_lanes = 64;
/// Of buffers and scratch memory.
inline constexpr std::size_t alignment = 64;

struct Target {
  /// As LLVM spells them.
  std::string triple{};
  std::string processor{};
  std::string features{};
  int threads = 1;

  /// The width of the vectors that kernels use.
  unsigned vector_bits = 128;
  unsigned vector_registers = 16;
  /// The width of the math library's vector routines, or 0 where it has none.
  unsigned library_bits = 0;
  /// The width of the vectors whose lanes x86 can permute by a vector of indices, or 0.
  unsigned permute_bits = 0;
  /// Masks are one bit a lane, as in AVX-512.
  bool mask_registers = false;
  bool fused_multiply_add = false;
  /// Additions and multiplications have separate units, of which the latter can add as well.
  bool separate_adders = false;

  /// The data caches of one core.
  std::int64_t first_cache_bytes = 32 << 10;
  std::int64_t second_cache_bytes = 512 << 10;
  /// The last level. A virtual machine reports the whole host's, of which a core can use about this much.
  std::int64_t shared_cache_bytes = 32 << 20;
  /// How many runs of memory the prefetchers follow at once.
  std::int64_t prefetch_streams = 16;
};

}  // namespace weft::cpu
