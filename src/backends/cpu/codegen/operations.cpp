#include "backends/cpu/codegen/operations.h"

#include <bit>
#include <limits>

#include "backends/cpu/codegen/arithmetic.h"
#include "backends/cpu/codegen/math.h"

namespace weft::cpu {
namespace {

using ir::Op;
using VectorFunction = std::function<Node(unsigned)>;

class Operation {
 public:
  Operation(Group& group, const ir::Inst& inst, const std::vector<Pack>& operands)
      : group_(group), out_(group.out), inst_(inst), x_(operands), type_(operands.back().type) {}

  Node scalar() {
    Nodes scalars;
    for (const Pack& pack : x_) scalars.push_back(pack.scalar);
    return on(scalars);
  }

  /// Each affine operation is linear in its affine operands.
  Node stride() {
    const bool scales = inst_.op == Op::mul || inst_.op == Op::shl;
    Nodes strides;
    for (const Pack& pack : x_) {
      strides.push_back(pack.type == boolean || (scales && pack.uniform()) ? pack.scalar
                                                                           : group_.stride_of(pack));
    }
    return on(strides);
  }

  Nodes vectors() {
    const Op op = inst_.op;
    if (op == Op::rem && is_float(type_)) return float_remainder();
    if ((op == Op::div || op == Op::rem) && is_integer(type_) && size_of(type_) == 8 &&
        !divides_by_shifting()) {
      return long_division();
    }
    if (op == Op::cast && is_float(type_) && is_integer(inst_.type) && size_of(inst_.type) == 8 &&
        !group_.target.mask_registers) {
      return long_from_float();
    }
    if (op == Op::cast && type_ == i64 && is_float(inst_.type) && !group_.target.mask_registers) {
      return float_from_long();
    }
    const bool on_masks = type_ == boolean && family_of(op) == ir::Family::bitwise;
    return group_.each_vector([&](unsigned p) {
      if (op == Op::select) return out_.select(condition(p), vector(1, p), vector(2, p));
      Nodes vectors;
      for (const Pack& pack : x_)
        vectors.push_back(on_masks ? group_.vector(pack, p) : group_.operand(pack, p));
      return inst_.type == boolean ? group_.to_mask(on(vectors)) : on(vectors);
    });
  }

 private:
  Node vector(std::size_t operand, unsigned p) { return group_.vector(x_[operand], p); }
  /// A uniform one becomes a mask too, since LLVM would branch on a scalar, once for each vector.
  Node condition(unsigned p) { return group_.operand(x_[0], p); }

  Node on(const Nodes& operands) {
    if (inst_.op == Op::rem && is_float(type_)) return out_.binary(LLVMFRem, operands[0], operands[1]);
    Node result = compute(out_, inst_.op, type_, inst_.type, operands);
    if (inst_.fast && may_reassociate(inst_.op) && is_float(type_) && LLVMIsAInstruction(result) != nullptr) {
      LLVMSetFastMathFlags(result, LLVMFastMathAllowContract | LLVMFastMathAllowReassoc);
    }
    return result;
  }

  /// Takes a vector shortcut if it is valid in every active lane, and otherwise goes lane by lane.
  Nodes shortcut(const VectorFunction& valid, const VectorFunction& result) {
    return out_.choose(
        group_.holds_throughout(valid), Odds::likely,
        [&] { return group_.each_vector([&](unsigned p) { return out_.freeze(result(p)); }); },
        [&] { return lane_by_lane(); });
  }

  Nodes lane_by_lane() {
    return group_.map_lanes(inst_.type, x_, [&](const Nodes& scalars) { return on(scalars); });
  }

  [[nodiscard]] bool divides_by_shifting() const {
    return x_[1].uniform() && LLVMIsAConstantInt(x_[1].scalar) != nullptr &&
           std::has_single_bit(LLVMConstIntGetZExtValue(x_[1].scalar));
  }

  /// Indices are 64-bit, but their values seldom need more than 31.
  Nodes long_division() {
    const auto narrow = [&](Node wide) { return out_.resize(wide, out_.value_type(i32), false); };
    return shortcut(
        [&](unsigned p) {
          return out_.compare(LLVMIntULT, out_.either(vector(0, p), vector(1, p)), 1LL << 31);
        },
        [&](unsigned p) {
          Node result = compute(out_, inst_.op, i32, i32, {narrow(vector(0, p)), narrow(vector(1, p))});
          return out_.resize(result, out_.value_type(i64), false);
        });
  }

  Nodes long_from_float() {
    return shortcut(
        [&](unsigned p) {
          Node x = vector(0, p);
          return out_.both(
              out_.compare(LLVMRealOGT, x, out_.float_like(x, is_signed(inst_.type) ? -0x1p31 : -1)),
              out_.compare(LLVMRealOLT, x, out_.float_like(x, 0x1p31)));
        },
        [&](unsigned p) {
          return out_.resize(out_.convert(LLVMFPToSI, vector(0, p), out_.value_type(i32)),
                             out_.value_type(i64), true);
        });
  }

  /// Added to the bits of 1.5 * 2^52, a small integer lands in the last places of the fraction.
  Nodes float_from_long() {
    constexpr double shifter = 0x1.8p52;
    return shortcut(
        [&](unsigned p) {
          Node x = vector(0, p);
          return out_.compare(LLVMIntULT, out_.add(x, out_.integer_like(x, 1LL << 51)), 1LL << 52);
        },
        [&](unsigned p) {
          Node x =
              out_.add(vector(0, p), out_.integer_like(vector(0, p), std::bit_cast<std::int64_t>(shifter)));
          x = out_.convert(LLVMBitCast, x, out_.value_type(f64));
          return compute(out_, Op::cast, f64, inst_.type,
                         {out_.binary(LLVMFSub, x, out_.float_like(x, shifter))});
        });
  }

  /// While the quotient is a small enough whole number, a fused multiply-add gives the remainder exactly.
  /// Rounding can make the quotient one too large, which shows as a negative remainder.
  Nodes float_remainder() {
    if (!group_.target.fused_multiply_add) return lane_by_lane();
    const auto magnitude = [&](std::size_t k, unsigned p) { return out_.intrinsic("fabs", {vector(k, p)}); };
    const Nodes quotients = group_.each_vector([&](unsigned p) {
      return out_.intrinsic("floor", {out_.binary(LLVMFDiv, magnitude(0, p), magnitude(1, p))});
    });
    const auto below = [&](Node x, double limit) {
      return out_.compare(LLVMRealOLT, x, out_.float_like(x, limit));
    };
    return shortcut(
        [&](unsigned p) {
          return out_.both(below(quotients[p], type_ == f32 ? 0x1p23 : 0x1p52),
                           below(magnitude(1, p), std::numeric_limits<double>::infinity()));
        },
        [&](unsigned p) {
          Node rest =
              out_.intrinsic("fma", {out_.negate_float(quotients[p]), magnitude(1, p), magnitude(0, p)});
          rest = out_.select(below(rest, 0), out_.binary(LLVMFAdd, rest, magnitude(1, p)), rest);
          return out_.intrinsic("copysign", {rest, vector(0, p)});
        });
  }

  Group& group_;
  Writer& out_;
  const ir::Inst& inst_;
  const std::vector<Pack>& x_;
  DType type_;
};

}  // namespace

Pack apply(Group& group, const ir::Inst& inst, const analysis::Stride& lanes,
           const std::vector<Pack>& operands) {
  if (is_math(inst.op)) return apply_math(group, inst.op, operands, lanes.uniform());
  Operation operation(group, inst, operands);
  if (lanes.varying()) return {.type = inst.type, .vectors = operation.vectors()};
  Pack result{.type = inst.type, .scalar = operation.scalar()};
  if (lanes.affine()) result.stride = lanes.step ? group.out.integer(*lanes.step) : operation.stride();
  return result;
}

}  // namespace weft::cpu
