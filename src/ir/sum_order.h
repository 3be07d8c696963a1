// The order of every reduction, which depends on the number of terms alone.
//
// Up to `sequential_terms` terms are folded from left to right, starting from the identity.
//
// More are cut into blocks of `block_terms`. A block has `block_partials` partial results: partial p folds
// the block's terms p, p + 32, p + 64... from left to right, starting from the identity, so neighbouring
// lanes or threads read neighbouring terms. All partials, block after block, are then combined pairwise:
// (0 + 1), (2 + 3)..., again and again, an odd one out passing up unchanged.
//
// A missing term or partial may be replaced by the identity without changing a bit.
//
// Partials can overflow where a plain loop does not, as in 1e308 - 1e308 + 1e308... So a floating sum that
// comes out as Inf or NaN is done again from left to right.
#pragma once
#include <cstdint>

#include "ir/kernel.h"

namespace weft::ir {

inline constexpr std::int64_t sequential_terms = 128;
inline constexpr std::int64_t block_partials = 32;
inline constexpr std::int64_t partial_terms = 64;
inline constexpr std::int64_t block_terms = block_partials * partial_terms;

/// The `imm` of a yield whose terms are the partials of another reduction. They are combined pairwise,
/// however few they are, and never done again.
inline constexpr std::uint64_t pairwise = 1;

[[nodiscard]] inline bool is_pairwise(const Kernel& kernel, Value reduce) {
  return kernel[kernel.closer(reduce)].imm == pairwise;
}

/// Whether a reduce of more than `sequential_terms` is done again if its result is not finite.
[[nodiscard]] inline bool is_redone_in_order(const Kernel& kernel, Value reduce) {
  return kernel[reduce].combine == Op::add && is_float(kernel[kernel.closer(reduce)].type) &&
         !is_pairwise(kernel, reduce);
}

}  // namespace weft::ir
