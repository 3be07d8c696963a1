// One scalar of any real type, as the IR, the interpreter and kernel arguments hold it.
#pragma once
#include <bit>
#include <cstdint>
#include <string>

#include "support/types.h"

namespace weft::ir {

/// Integers are extended to 64 bits by their own signedness, bool is 0 or 1, and f32 fills the low half.
using Bits = std::uint64_t;

template <class T>
constexpr Bits to_bits(T value) {
  if constexpr (std::same_as<T, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::same_as<T, double>) {
    return std::bit_cast<Bits>(value);
  } else {
    return static_cast<Bits>(value);
  }
}

template <class T>
constexpr T from_bits(Bits bits) {
  if constexpr (std::same_as<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  } else if constexpr (std::same_as<T, double>) {
    return std::bit_cast<double>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

/// The meaning of Op::cast. To bool: nonzero, NaN included. To an integer: truncated and saturated, with
/// NaN giving 0. To a float: rounded to nearest.
[[nodiscard]] Bits convert(Bits value, DType from, DType to);

/// Element `index` of an array of `type` in host memory.
[[nodiscard]] Bits read_bits(const void* data, std::int64_t index, DType type);
void write_bits(void* data, std::int64_t index, DType type, Bits value);

/// The shortest text that reads back exactly, whatever the locale.
[[nodiscard]] std::string to_string(Bits value, DType type);

}  // namespace weft::ir
