#include "array/promote.h"

#include <optional>

#include "array/evaluate.h"
#include "array/map.h"

namespace weft::detail {

DType promote(DType a, DType b) {
  if (kind_of(a) < kind_of(b)) std::swap(a, b);
  if (a == c64 && b == f64) return c128;
  if (kind_of(a) != kind_of(b)) return a;
  if (size_of(a) != size_of(b)) return size_of(a) > size_of(b) ? a : b;
  return is_unsigned(a) ? a : b;
}

DType common_type(std::span<const Operand> operands) {
  std::optional<DType> arrays;
  std::optional<DType> numbers;
  for (const Operand& operand : operands) {
    std::optional<DType>& type = operand.is_host_number() ? numbers : arrays;
    type = promote(type.value_or(boolean), operand.node()->type);
  }
  if (!arrays || !numbers) return arrays.value_or(numbers.value_or(f64));
  if (kind_of(*numbers) <= kind_of(*arrays)) return *arrays;
  return is_float(*arrays) ? complex_type(*arrays) : *numbers;
}

DType number_type(std::initializer_list<Operand> operands) {
  const DType type = common_type(operands);
  return type == boolean ? i32 : type;
}

DType float_type(std::initializer_list<Operand> operands) {
  const DType type = common_type(operands);
  return kind_of(type) < Kind::real ? f64 : type;
}

bool fits(const Operand& operand, DType type) {
  const Node& node = *operand.node();
  if (!operand.is_host_number() || !is_integer(node.type) || !is_integer(type)) return true;
  return ir::convert(node.literal.re, node.type, type) == node.literal.re;
}

Array promoted(const Operand& operand, DType type) {
  const DType from = operand.node()->type;
  if (!fits(operand, type)) {
    reject(Code::invalid_argument, "the number {} does not fit in {}; cast the array to a wider type first",
           ir::to_string(operand.node()->literal.re, from), name_of(type));
  }
  if (!is_signed(from) || !is_unsigned(type)) return convert(operand.array(), type);
  return map(type, {operand.array()}, [type](ir::Builder& out, std::span<const Scalar> x) {
    return Scalar{out.emit(ir::Op::bitcast, type, {x[0].re})};
  });
}

Array promoted_parts(const Operand& operand, DType type) {
  return promoted(operand, is_complex(operand.node()->type) ? type : part_type(type));
}

bool may_lose_sign(const Operand& operand, DType type) {
  return !operand.is_host_number() && is_signed(operand.node()->type) && is_unsigned(type);
}

void check_sign_kept(const Operand& operand, DType type, const Operand& is_taken) {
  if (!may_lose_sign(operand, type)) return;
  const Array negative = map(ir::Op::lt, {operand.array(), constant(0, operand.node()->type)});
  require(map(ir::Op::bit_not, {map(ir::Op::bit_and, {negative, is_taken.array()})}), {},
          complaint(Code::invalid_argument,
                    "the result is unsigned, and cannot hold a negative operand; cast all to a signed type"));
}

Array signed_number(const Operand& operand) {
  const Array number = Extent(operand.array()).array();
  if (operand.node()->type == u64) {
    require(map(ir::Op::lt, {operand.array(), constant(0x1p63, u64)}), {},
            complaint(Code::invalid_argument, "a number of 2^63 or more does not fit in i64"));
  }
  return number;
}

}  // namespace weft::detail
