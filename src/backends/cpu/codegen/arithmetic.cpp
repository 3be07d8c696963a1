#include "backends/cpu/codegen/arithmetic.h"

#include <limits>

#include "support/error.h"

namespace weft::cpu {
namespace {

using ir::Op;

unsigned bits_in(DType type) { return static_cast<unsigned>(8 * size_of(type)); }

/// The least and the greatest value of an integer type.
ir::Bits least(DType type) { return ir::identity_of(Op::max, type); }
ir::Bits greatest(DType type) { return ir::identity_of(Op::min, type); }

Node constant_like(Writer& out, Node model, DType type, ir::Bits bits) {
  return out.splat(out.constant(type, bits), lanes_of(model));
}

Node integer_from_integer(Writer& out, Node x, DType from, DType to) {
  const auto limit = [&](ir::Bits bound) {
    return constant_like(out, x, from, ir::convert(bound, to, from));
  };
  if (ir::convert(least(to), to, from) != least(from)) x = out.intrinsic("smax", {x, limit(least(to))});
  if (greatest(to) < greatest(from)) {
    x = out.intrinsic(is_signed(from) ? "smin" : "umin", {x, limit(greatest(to))});
  }
  return out.resize(x, out.value_type(to), is_signed(from));
}

Node integer_from_float(Writer& out, Node x, DType from, DType to) {
  Node low = constant_like(out, x, from, ir::convert(least(to), to, from));
  Node high = constant_like(out, x, from, ir::convert(greatest(to), to, from));
  Node result = out.convert(is_signed(to) ? LLVMFPToSI : LLVMFPToUI, x, out.value_type(to));
  result = out.select(out.compare(LLVMRealOLE, x, low), constant_like(out, x, to, least(to)), result);
  result = out.select(out.compare(LLVMRealOGE, x, high), constant_like(out, x, to, greatest(to)), result);
  return out.select(out.compare(LLVMRealUNO, x, x), constant_like(out, x, to, 0), result);
}

Node cast(Writer& out, Node x, DType from, DType to) {
  if (from == to) return x;
  if (to == boolean) {
    return is_float(from) ? out.compare(LLVMRealUNE, x, out.float_like(x, 0)) : out.compare(LLVMIntNE, x, 0);
  }
  if (from == boolean) {
    return out.select(x, constant_like(out, x, to, ir::convert(1, boolean, to)),
                      constant_like(out, x, to, 0));
  }
  if (is_integer(to)) return (is_float(from) ? integer_from_float : integer_from_integer)(out, x, from, to);
  if (is_float(from)) return out.convert(to == f64 ? LLVMFPExt : LLVMFPTrunc, x, out.value_type(to));
  return out.convert(is_signed(from) ? LLVMSIToFP : LLVMUIToFP, x, out.value_type(to));
}

/// For a divisor that is neither 0 nor -1. No processor divides vectors of integers, but a float with more
/// digits than they have gives the exact quotient.
Node safe_quotient(Writer& out, DType type, Node a, Node b) {
  if (lanes_of(a) == 0 || size_of(type) == 8 || LLVMIsConstant(b) != 0) {
    return out.binary(is_signed(type) ? LLVMSDiv : LLVMUDiv, a, b);
  }
  const DType real = size_of(type) == 4 ? f64 : f32;
  Node quotient = out.binary(LLVMFDiv, cast(out, a, type, real), cast(out, b, type, real));
  return out.convert(is_signed(type) ? LLVMFPToSI : LLVMFPToUI, quotient, out.value_type(type));
}

Node divide(Writer& out, Op op, DType type, Node a, Node b) {
  Node zero = out.integer_like(a, 0);
  Node by_zero = out.compare(LLVMIntEQ, b, zero);
  Node by_minus_one = is_signed(type) ? out.compare(LLVMIntEQ, b, -1) : LLVMConstNull(LLVMTypeOf(by_zero));
  Node divisor = out.select(out.either(by_zero, by_minus_one), out.integer_like(b, 1), b);
  Node quotient = safe_quotient(out, type, a, divisor);
  if (op == Op::rem) return out.sub(a, out.mul(quotient, divisor));
  return out.select(by_zero, zero, out.select(by_minus_one, out.sub(zero, a), quotient));
}

Node upper_half(Writer& out, DType type, Node a, Node b) {
  Type wide = out.integer_type(2 * bits_in(type));
  Node product = out.mul(out.resize(a, wide, is_signed(type)), out.resize(b, wide, is_signed(type)));
  Node upper = out.binary(LLVMLShr, product, out.integer_like(product, bits_in(type)));
  return out.resize(upper, out.value_type(type), false);
}

Node shift(Writer& out, Op op, DType type, Node a, Node count) {
  Node in_range = out.compare(LLVMIntULT, count, bits_in(type));
  if (op == Op::shr && is_signed(type)) {
    return out.binary(LLVMAShr, a, out.select(in_range, count, out.integer_like(count, bits_in(type) - 1)));
  }
  return out.select(in_range, out.binary(op == Op::shl ? LLVMShl : LLVMLShr, a, count),
                    out.integer_like(a, 0));
}

Node compute_integer(Writer& out, Op op, DType type, Node a, Node b) {
  const bool sign = is_signed(type);
  switch (op) {
    case Op::neg: return out.sub(out.integer_like(a, 0), a);
    case Op::abs: return sign ? out.intrinsic("abs", {a, out.constant(boolean, 0)}) : a;
    case Op::bit_not: return out.invert(a);
    case Op::add: return out.add(a, b);
    case Op::sub: return out.sub(a, b);
    case Op::mul: return out.mul(a, b);
    case Op::div:
    case Op::rem: return divide(out, op, type, a, b);
    case Op::mul_high: return upper_half(out, type, a, b);
    case Op::min: return out.intrinsic(sign ? "smin" : "umin", {a, b});
    case Op::max: return out.intrinsic(sign ? "smax" : "umax", {a, b});
    case Op::bit_and: return out.both(a, b);
    case Op::bit_or: return out.either(a, b);
    case Op::bit_xor: return out.binary(LLVMXor, a, b);
    case Op::shl:
    case Op::shr: return shift(out, op, type, a, b);
    case Op::eq: return out.compare(LLVMIntEQ, a, b);
    case Op::ne: return out.compare(LLVMIntNE, a, b);
    case Op::lt: return out.compare(sign ? LLVMIntSLT : LLVMIntULT, a, b);
    case Op::le: return out.compare(sign ? LLVMIntSLE : LLVMIntULE, a, b);
    case Op::in_range: return out.compare(LLVMIntULT, a, b);
    default: internal_error("the cpu back end met an operation that integers do not have");
  }
}

Node extreme(Writer& out, LLVMRealPredicate better, Node a, Node b) {
  return out.select(out.compare(LLVMRealUNO, a, a), b, out.select(out.compare(better, b, a), b, a));
}

Node compute_float(Writer& out, Op op, Node a, Node b) {
  switch (op) {
    case Op::neg: return out.negate_float(a);
    case Op::abs: return out.intrinsic("fabs", {a});
    case Op::add: return out.binary(LLVMFAdd, a, b);
    case Op::sub: return out.binary(LLVMFSub, a, b);
    case Op::mul: return out.binary(LLVMFMul, a, b);
    case Op::div: return out.binary(LLVMFDiv, a, b);
    case Op::min: return extreme(out, LLVMRealOLT, a, b);
    case Op::max: return extreme(out, LLVMRealOGT, a, b);
    case Op::eq: return out.compare(LLVMRealOEQ, a, b);
    case Op::ne: return out.compare(LLVMRealUNE, a, b);
    case Op::lt: return out.compare(LLVMRealOLT, a, b);
    case Op::le: return out.compare(LLVMRealOLE, a, b);
    case Op::sqrt:
    case Op::floor:
    case Op::ceil:
    case Op::trunc:
    case Op::round:
    case Op::rint: return out.intrinsic(ir::name_of(op), {a});
    case Op::copysign: return out.intrinsic("copysign", {a, b});
    default: internal_error("the cpu back end met an operation that floats do not have");
  }
}

}  // namespace

Node compute(Writer& out, Op op, DType operand, DType result, const Nodes& x) {
  if (op == Op::select) return out.select(x[0], x[1], x[2]);
  if (op == Op::fma) return out.intrinsic("fma", {x[0], x[1], x[2]});
  if (op == Op::cast) return cast(out, x[0], operand, result);
  if (op == Op::bitcast) {
    if (is_integer(operand) && is_integer(result))
      return out.resize(x[0], out.value_type(result), is_signed(operand));
    return out.convert(LLVMBitCast, x[0], out.value_type(result));
  }
  if (is_float(operand)) return compute_float(out, op, x.front(), x.back());
  return compute_integer(out, op, operand, x.front(), x.back());
}

}  // namespace weft::cpu
