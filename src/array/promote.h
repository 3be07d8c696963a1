// C++'s rules for mixing types.
#pragma once
#include <initializer_list>
#include <span>

#include "weft/array.h"

namespace weft::detail {

/// The wider type of the higher kind; of two integer types of one width, the unsigned.
[[nodiscard]] DType promote(DType a, DType b);
/// The type in which operands meet. Host numbers count only if their kind is higher than the arrays'.
[[nodiscard]] DType common_type(std::span<const Operand> operands);
/// The common type, or i32 if that is bool.
[[nodiscard]] DType number_type(std::initializer_list<Operand> operands);
/// The common type, or f64 if that is not floating.
[[nodiscard]] DType float_type(std::initializer_list<Operand> operands);
/// Whether a host integer is within an integer type's range. True of every other operand and type.
[[nodiscard]] bool fits(const Operand& operand, DType type);
/// An operand in the common type. Integers wrap, as in C++; a host integer that does not fit is an error.
[[nodiscard]] Array promoted(const Operand& operand, DType type);
/// Likewise, but a real operand stays real: it then costs less, and 0 times Inf does not arise.
[[nodiscard]] Array promoted_parts(const Operand& operand, DType type);
/// Whether `promoted` would wrap an operand's negative values around.
[[nodiscard]] bool may_lose_sign(const Operand& operand, DType type);
/// Refuses negative values that would wrap around, in the elements where `is_taken` says that the result is
/// the operand's own value.
void check_sign_kept(const Operand& operand, DType type, const Operand& is_taken = true);
/// One integer as i64. Unlike an Extent it does not saturate, since it need not be within any array.
[[nodiscard]] Array signed_number(const Operand& operand);

}  // namespace weft::detail
