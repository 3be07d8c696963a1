// The operators of the language.
#pragma once
#include <cstdint>

namespace weft::matlab {

enum class UnaryOp : std::uint8_t { uplus, uminus, not_, transpose, ctranspose };

enum class BinaryOp : std::uint8_t {
  plus,
  minus,
  times,
  rdivide,
  ldivide,
  power,
  mtimes,
  mrdivide,
  mldivide,
  mpower,
  eq,
  ne,
  lt,
  le,
  gt,
  ge,
  and_,
  or_,
};

/// Whether it is one of * / \ ^, which treat their operands as matrices.
[[nodiscard]] constexpr bool is_matrix_operator(BinaryOp op) {
  return op == BinaryOp::mtimes || op == BinaryOp::mrdivide || op == BinaryOp::mldivide ||
         op == BinaryOp::mpower;
}

}  // namespace weft::matlab
