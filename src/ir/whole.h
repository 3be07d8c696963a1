// Scalars that are whole numbers, whatever their type.
#pragma once
#include <optional>

#include "ir/kernel.h"

namespace weft::ir {

/// The scalar as an i64, if converting it there and back keeps every bit. So never -0, NaN or Inf.
[[nodiscard]] inline std::optional<std::int64_t> whole_value(Bits bits, DType type) {
  if (type == i64) return from_bits<std::int64_t>(bits);
  const Bits whole = convert(bits, type, i64);
  const auto number = from_bits<std::int64_t>(whole);
  // 2^63 saturates, and then rounds back to itself.
  if (convert(whole, i64, type) != bits || number == std::numeric_limits<std::int64_t>::max())
    return std::nullopt;
  return number;
}

[[nodiscard]] inline bool within_bounds(const Param& param, Bits bits) {
  if (!param.bounded) return true;
  const std::optional<std::int64_t> whole = whole_value(bits, param.type);
  return whole && *whole >= param.low && *whole <= param.high;
}

}  // namespace weft::ir
