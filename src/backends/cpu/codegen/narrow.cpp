#include "backends/cpu/codegen/narrow.h"

#include <algorithm>

#include "backends/cpu/codegen/arithmetic.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

bool fits(analysis::Range range) { return range.within(analysis::exact_range(i32)); }

bool is_extended(const Pack& pack) {
  return pack.varying() && std::ranges::all_of(pack.vectors, [](Node vector) {
           return LLVMIsASExtInst(vector) != nullptr || LLVMIsAZExtInst(vector) != nullptr;
         });
}

Node widened(Writer& out, Node x) { return out.resize(x, out.value_type(i64), true); }

Node narrowed(Group& group, const Pack& pack, unsigned p) {
  Writer& out = group.out;
  if (pack.type != i64) return group.operand(pack, p);
  if (pack.uniform()) return out.splat(out.resize(pack.scalar, out.value_type(i32), true), group.plan.width);
  if (!is_extended(pack)) return out.resize(group.vector(pack, p), out.value_type(i32), true);
  return out.resize(LLVMGetOperand(pack.vectors[p], 0), out.value_type(i32),
                    LLVMIsASExtInst(pack.vectors[p]) != nullptr);
}

/// An inactive lane may be out of range, and must get some value all the same.
std::optional<Pack> from_bounded_float(Group& group, const Pack& x, analysis::Range range) {
  Writer& out = group.out;
  const auto convert = [&](Node value) {
    return widened(out, out.freeze(out.convert(LLVMFPToSI, value, out.value_type(fits(range) ? i32 : i64))));
  };
  if (x.uniform())
    return Pack{.type = i64, .scalar = out.freeze(out.convert(LLVMFPToSI, x.scalar, out.value_type(i64)))};
  if (!fits(range) && !group.target.mask_registers) return std::nullopt;
  return Pack{.type = i64, .vectors = group.each_vector([&](unsigned p) { return convert(x.vectors[p]); })};
}

/// With a constant that is neither 0 nor NaN, one comparison skips NaN and has no ties to break.
std::optional<Pack> clamped(Group& group, const ir::Inst& inst, const ir::Inst& limit,
                            const std::vector<Pack>& x) {
  if (limit.op != Op::constant || !x[0].varying()) return std::nullopt;
  const auto number = ir::from_bits<double>(ir::convert(limit.imm, limit.type, f64));
  if (!(number < 0 || number > 0)) return std::nullopt;
  return Pack{.type = inst.type, .vectors = group.each_vector([&](unsigned p) {
                Node a = x[0].vectors[p];
                Node b = group.vector(x[1], p);
                return group.out.select(
                    group.out.compare(inst.op == Op::min ? LLVMRealOLT : LLVMRealOGT, a, b), a, b);
              })};
}

bool is_truncated(const Pack& pack) {
  return pack.varying() && std::ranges::all_of(pack.vectors, [](Node vector) {
           return LLVMIsATruncInst(vector) != nullptr &&
                  element_bits(LLVMTypeOf(LLVMGetOperand(vector, 0))) == 64;
         });
}

/// The rounds of a random number generator want both halves of 32-bit products. Beside doubles, they are best
/// left in 64-bit lanes throughout, where one instruction gives both.
std::optional<Pack> in_long_lanes(Group& group, const ir::Inst& inst, const std::vector<Pack>& x) {
  Writer& out = group.out;
  const bool continues =
      (inst.op == Op::mul || inst.op == Op::bit_xor || (inst.op == Op::cast && inst.type == u64)) &&
      std::ranges::any_of(x, is_truncated);
  if (64 * group.plan.width != group.target.vector_bits || std::ranges::none_of(x, &Pack::varying) ||
      (inst.op != Op::mul_high && !continues))
    return std::nullopt;
  // Its upper half may hold anything.
  const auto lanes = [&](const Pack& pack, unsigned p) {
    if (is_truncated(pack)) return LLVMGetOperand(pack.vectors[p], 0);
    if (pack.uniform())
      return out.splat(out.resize(pack.scalar, out.value_type(u64), false), group.plan.width);
    return out.resize(pack.vectors[p], out.value_type(u64), false);
  };
  const auto lower = [&](Node wide) { return out.both(wide, out.integer_like(wide, 0xffffffff)); };
  return Pack{.type = inst.type, .vectors = group.each_vector([&](unsigned p) {
                Node a = lanes(x.front(), p);
                if (inst.op == Op::cast) return lower(a);
                Node b = lanes(x.back(), p);
                Node wide = inst.op == Op::bit_xor ? out.binary(LLVMXor, a, b) : out.mul(lower(a), lower(b));
                if (inst.op == Op::mul_high) wide = out.binary(LLVMLShr, wide, out.integer_like(wide, 32));
                return out.resize(wide, out.value_type(u32), false);
              })};
}

bool has_narrow_form(const ir::Inst& inst) {
  switch (inst.op) {
    case Op::neg:
    case Op::abs:
    case Op::add:
    case Op::sub:
    case Op::mul:
    case Op::div:
    case Op::rem:
    case Op::min:
    case Op::max:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::select: return true;
    case Op::cast: return is_float(inst.type);
    default: return is_comparison(inst.op);
  }
}

}  // namespace

std::optional<Pack> apply_narrow(Group& group, const ir::Kernel& kernel, const analysis::Indices& indices,
                                 Value v, const std::vector<Pack>& operands) {
  const ir::Inst& inst = kernel[v];
  const DType from = operands.back().type;
  if (from == u32) return in_long_lanes(group, inst, operands);
  if (is_float(from)) {
    if (inst.op == Op::min || inst.op == Op::max) return clamped(group, inst, kernel[inst.args[1]], operands);
    if (inst.op != Op::cast || inst.type != i64 || !indices.range(v).known()) return std::nullopt;
    return from_bounded_float(group, operands[0], indices.range(v));
  }
  // Narrowing an operand takes an instruction, which pays only if another is narrow already.
  const auto is_narrow = [](const Pack& pack) { return pack.type == i64 && is_extended(pack); };
  if (from != i64 || !has_narrow_form(inst) || std::ranges::none_of(operands, is_narrow)) return std::nullopt;
  const auto is_small = [&](Value x) {
    return x == ir::no_value || kernel[x].type != i64 || fits(indices.range(x));
  };
  if (!is_small(v) || !std::ranges::all_of(inst.args, is_small)) return std::nullopt;
  return Pack{.type = inst.type, .vectors = group.each_vector([&](unsigned p) {
                Nodes x;
                for (const Pack& pack : operands) x.push_back(narrowed(group, pack, p));
                Node result = compute(group.out, inst.op, i32, inst.type == i64 ? i32 : inst.type, x);
                if (inst.type == boolean) return group.to_mask(result);
                return inst.type == i64 ? widened(group.out, result) : result;
              })};
}

}  // namespace weft::cpu
