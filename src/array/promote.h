// C++'s rules for mixing types.
#pragma once
#include <span>

#include "weft/array.h"

namespace weft::detail {

/// The wider type of the higher kind; of two integer types of one width, the unsigned.
[[nodiscard]] DType promote(DType a, DType b);
/// The type in which operands meet. Host numbers count only if their kind is higher than the arrays'.
[[nodiscard]] DType common_type(std::span<const Operand> operands);
/// Whether a host integer is within an integer type's range. True of every other operand and type.
[[nodiscard]] bool fits(const Operand& operand, DType type);
/// An operand in the common type. Integers wrap, as in C++; a host integer that does not fit is an error.
[[nodiscard]] Array promoted(const Operand& operand, DType type);
/// Likewise, but a real operand stays real: it then costs less, and 0 times Inf does not arise.
[[nodiscard]] Array promoted_parts(const Operand& operand, DType type);

}  // namespace weft::detail
