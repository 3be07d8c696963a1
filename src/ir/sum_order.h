// The order of every reduction, which depends on the number of terms alone.
//
// Up to `sequential_terms` terms are folded from left to right, starting from the identity.
//
// More are cut into blocks of `block_terms`. A block has `block_partials` partial results: partial p folds
// the block's terms p, p + 32, p + 64... from left to right, starting from the identity, so neighbouring
// lanes or threads read neighbouring terms. All partials, block after block, are then joined pairwise:
// (0 + 1), (2 + 3)..., again and again, an odd one out passing up unchanged.
//
// A missing term or partial may be replaced by the identity without changing a bit.
#pragma once
#include <cstdint>

namespace weft::ir {

inline constexpr std::int64_t sequential_terms = 128;
inline constexpr std::int64_t block_partials = 32;
inline constexpr std::int64_t partial_terms = 64;
inline constexpr std::int64_t block_terms = block_partials * partial_terms;

}  // namespace weft::ir
