// The instructions of the kernel IR. Each is a row of a table in op.cpp, which gives its properties.
#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ir/bits.h"

namespace weft::ir {

/// Operands are listed in parentheses. Counts and indices are i64; conditions are bool. No instruction
/// has a complex type: the array layer splits complex numbers into parts.
enum class Op : std::uint8_t {
  // Scalar operations are pure and total: none traps, so any may be evaluated early. Integers wrap.
  neg,
  abs,
  bit_not,  ///< Logical on bool, as are the other bit_ operations.
  add,
  sub,
  mul,
  div,       ///< Integers truncate; x / 0 is 0, and the minimum / -1 wraps.
  rem,       ///< The sign of the dividend. Integers: x % 0 is 0. Floats: fmod.
  mul_high,  ///< The upper half of the full product.
  min,       ///< Skips a NaN, and gives the first of equals. So does max.
  max,
  bit_and,
  bit_or,
  bit_xor,
  shl,  ///< A count that is negative, or the width or more, shifts everything out. Likewise for shr.
  shr,  ///< Arithmetic on signed types.
  eq,
  ne,
  lt,
  le,
  in_range,  ///< (index, extent): 0 <= index < extent, for an extent that is not negative.
  select,    ///< (condition, if true, if false)
  cast,      ///< See `convert`.
  bitcast,   ///< Between types of one width; between any two integer types it wraps or extends.
  sqrt,
  floor,
  ceil,
  trunc,
  round,  ///< Halves go away from zero.
  rint,   ///< Halves go to even.
  copysign,
  fma,  ///< (a, b, c): a * b + c, rounded once.
  // Math functions: each device has its own routine, so these are never folded on the host.
  exp,
  exp2,
  expm1,
  log,
  log2,
  log10,
  log1p,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  cbrt,
  erf,
  erfc,
  tgamma,
  lgamma,
  atan2,
  hypot,
  pow,

  constant,  ///< `imm` holds the bits.
  param,     ///< Scalar argument number `imm`.
  index,     ///< The element's position along axis `imm` of the domain.

  // Buffer number `imm`. The front end guarantees that every access that executes is in bounds, by
  // construction or with an earlier check, so an access may not move above a check, exit or branch.
  load,    ///< (index)
  store,   ///< (index, value). Elements that store to one place store the same value.
  atomic,  ///< (index, value): buffer[index] = combine(buffer[index], value), for add, min or max.

  var,    ///< (initial value): a mutable scalar, visible to the end of its region.
  read,   ///< (var)
  write,  ///< (var, value)

  // Arrays private to one element. Reading what was never written gives an unspecified value.
  local,        ///< An array of `type`, with no room until it is reserved.
  reserve,      ///< (local, count): makes room for at least `count` values, keeping the contents.
  snapshot,     ///< (local, count): a new local, never written, holding the first `count` values.
  load_local,   ///< (local, index)
  store_local,  ///< (local, index, value)

  // Each opener starts a region, and its `imm` is the position of the instruction that closes it.
  // Values are visible to the end of the region that defines them.
  if_,    ///< (condition). Closed by else_ or end.
  else_,  ///< (if_). Closes the first branch and opens the second.
  for_,   ///< (count): its value runs from 0 to count - 1. A count below 1 runs nothing.
  loop,   ///< Repeats until an exit leaves it.
  block,  ///< Runs once: a target for exits, such as `continue` and `return`.
  exit,   ///< (target, condition): if the condition holds, leaves that enclosing for_, loop or block.
  end,    ///< (opener)

  /// (count): like for_, but folds one term per step with `combine` (add, mul, min, max, bit_and or
  /// bit_or) in the order of ir/sum_order.h. Its region changes nothing declared outside it and has no
  /// check and no exit that leaves it, so steps may run in any order, or at once.
  reduce,
  yield,  ///< (reduce, term): closes a reduce. Its value, the result, belongs to the enclosing region.

  /// (condition, up to three values to report): unless the condition holds, the launch fails with
  /// check number `imm`. Of several failing elements, the lowest is reported.
  check,
};

/// The group that an instruction belongs to. Code asks for this, and never relies on the order of `Op`.
enum class Family : std::uint8_t {
  arithmetic,  ///< Exact or correctly rounded on every device, from neg to fma.
  bitwise,
  comparison,
  selection,
  conversion,
  rounding,  ///< To a whole number.
  math,
  leaf,      ///< A value with no operands.
  access,    ///< Reads or writes a buffer.
  variable,  ///< Declares, reads or writes a var.
  local,     ///< Declares, sizes, reads or writes a local array.
  control,   ///< Opens, closes or leaves a region, or checks.
};

/// The table's column of families, indexed by `Op`.
extern const std::array<Family, 256> families;

[[nodiscard]] inline Family family_of(Op op) { return families[static_cast<std::uint8_t>(op)]; }
[[nodiscard]] inline bool is_math(Op op) { return family_of(op) == Family::math; }
[[nodiscard]] inline bool is_leaf(Op op) { return family_of(op) == Family::leaf; }
[[nodiscard]] inline bool is_access(Op op) { return family_of(op) == Family::access; }
[[nodiscard]] inline bool is_comparison(Op op) { return family_of(op) == Family::comparison; }
[[nodiscard]] inline bool is_rounding(Op op) { return family_of(op) == Family::rounding; }

constexpr bool is_scalar(Family family) {
  return family != Family::leaf && family != Family::access && family != Family::variable &&
         family != Family::local && family != Family::control;
}
[[nodiscard]] inline bool is_scalar_op(Op op) { return is_scalar(family_of(op)); }
/// Its value follows from its operands and the element's position, so it may be computed anywhere.
[[nodiscard]] inline bool is_pure(Op op) { return is_scalar_op(op) || is_leaf(op); }
/// It is pure or a load: a formula of the kernel's inputs, with no effect.
[[nodiscard]] inline bool is_expression(Op op) { return is_pure(op) || op == Op::load; }

/// On floats, its result depends on the order of a chain of them, which `Inst::fast` lets a back end change.
constexpr bool may_reassociate(Op op) { return op == Op::add || op == Op::sub || op == Op::mul; }
constexpr bool is_loop(Op op) { return op == Op::for_ || op == Op::loop || op == Op::reduce; }
constexpr bool opens_region(Op op) {
  return is_loop(op) || op == Op::if_ || op == Op::else_ || op == Op::block;
}
constexpr bool closes_region(Op op) { return op == Op::else_ || op == Op::end || op == Op::yield; }

/// How a scalar operation's type follows from its operands', which agree with each other.
enum class TypeRule : std::uint8_t {
  same,
  compare,  ///< bool
  select,   ///< That of the operands after the condition.
  convert,  ///< Given by the instruction.
};

struct ScalarOp {
  Op op;
  /// Also the function's name in C, for those that C has.
  std::string_view name;
  Family family;
  int arity;
  TypeRule rule;
  /// One bit for each Kind of operand that it takes.
  unsigned kinds;
  Bits (*meaning)(DType operand, DType result, const Bits* x);

  [[nodiscard]] constexpr bool accepts(DType type) const {
    return (kinds >> static_cast<unsigned>(kind_of(type)) & 1U) != 0;
  }
};

[[nodiscard]] const ScalarOp& scalar_op(Op op);
[[nodiscard]] std::span<const ScalarOp> scalar_ops();
[[nodiscard]] std::vector<Op> math_functions();
[[nodiscard]] std::string_view name_of(Op op);

/// The reference meaning of a scalar operation. `operand` is the type of its last operand.
[[nodiscard]] inline Bits evaluate(Op op, DType operand, DType result, std::span<const Bits> x) {
  return scalar_op(op).meaning(operand, result, x.data());
}

/// The result of reducing nothing with `combine`. For float min and max it is NaN, which they skip.
[[nodiscard]] Bits identity_of(Op combine, DType type);

}  // namespace weft::ir
