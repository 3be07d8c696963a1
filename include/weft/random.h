// Random arrays. After one seed, the same calls give the same uniform numbers on every device and with any
// number of threads. Inside `arrayfun`, each element and each turn of a loop draws its own.
#pragma once
#include <cstdint>

#include "weft/array.h"

namespace weft {

/// Seeds Philox 4x32-10 for the whole process, which starts with seed 0. A seed gives the same uniform
/// numbers on every device.
void set_seed(std::uint64_t seed);

/// f32 or f64, strictly between 0 and 1.
[[nodiscard]] Array randu(const Sizes& shape, DType type = f64,
                          std::source_location where = std::source_location::current());
/// f32 or f64, with mean 0 and variance 1.
[[nodiscard]] Array randn(const Sizes& shape, DType type = f64,
                          std::source_location where = std::source_location::current());
/// i64, from `first` up to but not including `last`.
[[nodiscard]] Array randi(const Sizes& shape, const Operand& first, const Operand& last);

}  // namespace weft
