#include "backends/simt/expression.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "backends/simt/exact_cases.h"

namespace weft::simt {
namespace {

using ir::Op;

std::size_t width_of(DType type) { return 8 * size_of(type); }

/// Integer arithmetic is done in this type, which wraps and is not promoted to int.
std::string_view wrapping_type(DType type) { return size_of(type) == 8 ? "u64" : "u32"; }

std::string arithmetic(DType type, std::string_view a, char sign, std::string_view b) {
  if (is_float(type)) return fmt::format("{} {} {}", a, sign, b);
  return fmt::format("({0})(({1}){2} {3} ({1}){4})", c_type(type), wrapping_type(type), a, sign, b);
}

std::string negated(DType type, std::string_view a) {
  return is_float(type) ? fmt::format("-{}", a) : arithmetic(type, "0", '-', a);
}

std::string magnitude(DType type, const std::string& a) {
  if (is_float(type)) return fmt::format("fabs({})", a);
  return is_signed(type) ? fmt::format("{0} < 0 ? {1} : {0}", a, negated(type, a)) : a;
}

std::string quotient(DType type, std::string_view a, std::string_view b) {
  if (is_float(type)) return fmt::format("{} / {}", a, b);
  if (is_unsigned(type)) return fmt::format("{1} == 0 ? 0 : {0} / {1}", a, b);
  return fmt::format("{1} == 0 ? 0 : {1} == -1 ? {2} : {0} / {1}", a, b, negated(type, a));
}

std::string remainder_of(DType type, std::string_view a, std::string_view b) {
  if (is_float(type)) return fmt::format("fmod({}, {})", a, b);
  if (is_unsigned(type)) return fmt::format("{1} == 0 ? 0 : {0} % {1}", a, b);
  return fmt::format("{1} == 0 || {1} == -1 ? 0 : {0} % {1}", a, b);
}

std::string upper_half(DType type, std::string_view a, std::string_view b) {
  if (size_of(type) == 8) return fmt::format("MUL_HIGH_{}64({}, {})", is_signed(type) ? 'I' : 'U', a, b);
  return fmt::format("({0})(({1}){2} * ({1}){3} >> {4})", c_type(type), is_signed(type) ? "i64" : "u64", a, b,
                     width_of(type));
}

std::string extreme(DType type, std::string_view a, char sign, std::string_view b) {
  if (is_float(type)) return fmt::format("{2} {1} {0} || {0} != {0} ? {2} : {0}", a, sign, b);
  return fmt::format("{2} {1} {0} ? {2} : {0}", a, sign, b);
}

std::string shifted(Op op, DType type, std::string_view a, std::string_view b) {
  const std::string inside = fmt::format("({}){} < {}", wrapping_type(type), b, width_of(type));
  if (op == Op::shl)
    return fmt::format("{} ? ({})(({}){} << {}) : 0", inside, c_type(type), wrapping_type(type), a, b);
  if (is_unsigned(type)) return fmt::format("{} ? {} >> {} : 0", inside, a, b);
  return fmt::format("{} >> ({} ? {} : {})", a, inside, b, width_of(type) - 1);
}

std::string converted(DType from, DType to, std::string_view a) {
  if (to == boolean) return fmt::format("{} != 0", a);
  if (from == boolean) return fmt::format("({})({} ? 1 : 0)", c_type(to), a);
  std::string text = fmt::format("({}){}", c_type(to), a);
  if (!is_integer(to)) return text;
  for (const auto& [limit, sign] : {std::pair{Op::min, ">="}, std::pair{Op::max, "<="}}) {
    const ir::Bits bound = ir::identity_of(limit, to);
    // Between integers, a bound matters only if the source type goes beyond it.
    if (is_integer(from)) {
      const ir::Bits reach = ir::identity_of(limit, from);
      if (ir::convert(ir::convert(reach, from, to), to, from) == reach) continue;
    }
    text = fmt::format("{} {} {} ? {} : {}", a, sign, literal(ir::convert(bound, to, from), from),
                       literal(bound, to), text);
  }
  return is_float(from) ? fmt::format("{0} != {0} ? 0 : {1}", a, text) : text;
}

}  // namespace

std::string_view c_type(DType type) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64"});
  return names.at(static_cast<std::size_t>(type));
}

std::string_view stored_type(DType type) { return c_type(type == boolean ? u8 : type); }

DType unsigned_of_size(std::size_t bytes) {
  return bytes == 1 ? u8 : bytes == 2 ? u16 : bytes == 4 ? u32 : u64;
}

std::string literal(ir::Bits bits, DType type) {
  if (type == boolean) return bits != 0 ? "true" : "false";
  if (is_float(type)) {
    return fmt::format("{} /* {} */", from_word(fmt::format("{:#x}u", bits), type),
                       ir::to_string(bits, type));
  }
  // The least i64 has no decimal literal.
  const bool decimal = is_signed(type) && bits != ir::identity_of(Op::max, i64);
  return fmt::format("({}){}", c_type(type), decimal ? ir::to_string(bits, type) : fmt::format("{}u", bits));
}

std::string from_word(std::string_view word, DType type) {
  if (type == boolean) return fmt::format("({} != 0)", word);
  if (is_float(type)) return fmt::format("AS_F{0}((u{0}){1})", width_of(type), word);
  return fmt::format("({}){}", c_type(type), word);
}

std::string to_word(std::string_view value, DType type) {
  return is_float(type) ? fmt::format("AS_U{}({})", width_of(type), value) : std::string(value);
}

std::string expression(Op op, DType operand, DType result, std::span<const std::string> x) {
  const std::string& a = x.front();
  const std::string& b = x.back();
  const auto infix = [&](std::string_view sign) { return fmt::format("{} {} {}", a, sign, b); };
  switch (op) {
    case Op::neg: return negated(operand, a);
    case Op::abs: return magnitude(operand, a);
    case Op::bit_not: return (operand == boolean ? "!" : "~") + a;
    case Op::add: return arithmetic(operand, a, '+', b);
    case Op::sub: return arithmetic(operand, a, '-', b);
    case Op::mul: return arithmetic(operand, a, '*', b);
    case Op::div: return quotient(operand, a, b);
    case Op::rem: return remainder_of(operand, a, b);
    case Op::mul_high: return upper_half(operand, a, b);
    case Op::min: return extreme(operand, a, '<', b);
    case Op::max: return extreme(operand, a, '>', b);
    case Op::bit_and: return infix("&");
    case Op::bit_or: return infix("|");
    case Op::bit_xor: return infix("^");
    case Op::shl:
    case Op::shr: return shifted(op, operand, a, b);
    case Op::eq: return infix("==");
    case Op::ne: return infix("!=");
    case Op::lt: return infix("<");
    case Op::le: return infix("<=");
    case Op::in_range: return fmt::format("({0}){1} < ({0}){2}", wrapping_type(operand), a, b);
    case Op::select: return fmt::format("{} ? {} : {}", a, x[1], b);
    case Op::fma: return fmt::format("fma({}, {}, {})", a, x[1], b);
    case Op::cast: return operand == result ? a : converted(operand, result, a);
    case Op::bitcast: return from_word(to_word(a, operand), result);
    default: break;
  }
  // Both languages overload C's math functions for float.
  const std::string routine = routine_name(op, operand);
  return x.size() == 1 ? fmt::format("{}({})", routine, a) : fmt::format("{}({}, {})", routine, a, b);
}

std::string combined(Op op, DType type, std::string a, std::string b) {
  return expression(op, type, type, std::array{std::move(a), std::move(b)});
}

}  // namespace weft::simt
