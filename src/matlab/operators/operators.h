// Operators, with Octave's rules for classes and shapes. They serve whole arrays and kernels alike.
#pragma once
#include <cstdint>
#include <span>
#include <string_view>

#include "matlab/values/value.h"

namespace weft::matlab {

enum class UnaryOp : std::uint8_t { uplus, uminus, not_, transpose, ctranspose };

enum class BinaryOp : std::uint8_t {
  plus,
  minus,
  times,
  rdivide,
  ldivide,
  power,
  // Where these four are not element-wise, they call the builtins of the same names.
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

[[nodiscard]] Value unary(UnaryOp op, const Value& a);
[[nodiscard]] Value binary(BinaryOp op, const Value& a, const Value& b);

/// first:last and first:step:last.
[[nodiscard]] Value colon(const Value& first, const Value& last);
[[nodiscard]] Value colon(const Value& first, const Value& step, const Value& last);

/// Joins along an axis, counted from 0. Brackets, horzcat and vertcat skip more kinds of empty array than
/// `cat` does, which is `strict`.
[[nodiscard]] Value concatenate(std::span<const Value> parts, std::size_t axis, bool strict = false);

/// What `if` tests: a logical scalar, true if there are elements and none is zero.
[[nodiscard]] Array truth(const Value& a);

}  // namespace weft::matlab
