// Random arrays from Philox 4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
// 1, 2, 3", 2011).
//
// Each call takes the next key of the seed's sequence. The counter is the number of the value within the
// call, and in a kernel the number of the element and of the values that it has drawn. So values depend on
// neither device nor schedule, and a kernel that is run again repeats them.
#pragma once
#include <array>
#include <cstdint>

#include "ops/term.h"

namespace weft::detail {

/// The block function, on u32 words.
[[nodiscard]] std::array<Term, 4> philox(std::array<Term, 4> counter, std::array<Term, 2> key);

/// Restarts the process's sequence of calls. It starts with seed 0.
void seed_random(std::uint64_t seed);

/// Where the sequence has got to, and going back there, so that work which is redone draws the same values.
[[nodiscard]] std::uint64_t random_position();
void rewind_random(std::uint64_t position);

/// f32 or f64, strictly between 0 and 1.
[[nodiscard]] Array random_uniform(const Extents& shape, DType type);
/// f32 or f64, with mean 0 and variance 1.
[[nodiscard]] Array random_normal(const Extents& shape, DType type);
/// i64 from 0 to count - 1, for one positive i64 `count`.
[[nodiscard]] Array random_below(const Extents& shape, const Array& count);

/// The numbers from 0 to count - 1 in random order, as a vector of i64.
[[nodiscard]] Array random_order(const Extent& count);

}  // namespace weft::detail
