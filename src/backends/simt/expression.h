// Scalar operations as C expressions, with exactly the meaning of ir/op.cpp and no undefined behaviour.
#pragma once
#include <span>
#include <string>
#include <string_view>

#include "ir/op.h"

namespace weft::simt {

[[nodiscard]] std::string_view c_type(DType type);
/// In memory, a bool is a byte.
[[nodiscard]] std::string_view stored_type(DType type);
[[nodiscard]] DType unsigned_of_size(std::size_t bytes);

[[nodiscard]] std::string literal(ir::Bits bits, DType type);

/// The value of `type` whose bits are the low ones of an integer expression.
[[nodiscard]] std::string from_word(std::string_view word, DType type);
/// An integer expression with the bits of a value.
[[nodiscard]] std::string to_word(std::string_view value, DType type);

/// The operands `x` are names, as they may appear twice. `operand` is the type of the last.
[[nodiscard]] std::string expression(ir::Op op, DType operand, DType result, std::span<const std::string> x);
/// For an operation whose operands and result have one type.
[[nodiscard]] std::string combined(ir::Op op, DType type, std::string a, std::string b);

}  // namespace weft::simt
