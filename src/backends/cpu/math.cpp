#include "backends/cpu/math.h"

#include <numbers>

#include "backends/cpu/routines.h"

namespace weft::cpu {
namespace {

using ir::Op;

/// Inline, because the library's exp saves every vector register, and leaves underflow to scalar code.
///
/// exp(x) = 2^n * exp(r), where n = round(x / ln 2) and r = x - n ln 2. The first factor of ln 2 is short
/// enough for its product with n to be exact (Cody and Waite), and exp(r) is its Taylor series. The scaling
/// takes two steps so that it overflows and underflows as it should.
Node exponential(Group& group, DType type, Node x) {
  Writer& out = group.out;
  const bool single = type == f32;
  const int fraction_bits = single ? 23 : 52;
  const int exponent_bias = single ? 127 : 1023;
  const int degree = single ? 7 : 13;
  const double ln2_high = single ? 0x1.62e4p-1 : 0x1.62e42feep-1;
  const double ln2_low = single ? 0x1.7f7d1cf79abcap-20 : 0x1.a39ef35793c76p-33;

  const auto number = [&](double value) { return out.float_like(x, value); };
  const auto multiply_add = [&](Node a, Node b, Node c) {
    if (group.target.fused_multiply_add) return out.intrinsic("fma", {a, b, c});
    return out.binary(LLVMFAdd, out.binary(LLVMFMul, a, b), c);
  };
  Node limit = number(single ? 110 : 750);
  x = out.select(out.compare(LLVMRealOLT, limit, x), limit, x);
  x = out.select(out.compare(LLVMRealOGT, out.negate_float(limit), x), out.negate_float(limit), x);

  // Adding this rounds to a whole number, and leaves n + 2 * bias in the low bits.
  Node shifter = number(1.5 * static_cast<double>(1LL << fraction_bits) + 2 * exponent_bias);
  Node shifted = multiply_add(x, number(std::numbers::log2e), shifter);
  Node n = out.binary(LLVMFSub, shifted, shifter);
  Node r = multiply_add(n, number(-ln2_low), multiply_add(n, number(-ln2_high), x));

  double factorial = 1;
  for (int k = 2; k <= degree; ++k) factorial *= k;
  Node series = number(1 / factorial);
  for (int k = degree; k > 0; --k) {
    factorial /= k;
    series = multiply_add(series, r, number(1 / factorial));
  }

  Node exponents = out.convert(LLVMBitCast, shifted, out.value_type(single ? i32 : i64));
  Node half = out.binary(LLVMLShr, exponents, out.integer_like(exponents, 1));
  for (Node exponent : {half, out.sub(exponents, half)}) {
    Node power = out.binary(LLVMShl, exponent, out.integer_like(exponent, fraction_bits));
    series = out.binary(LLVMFMul, series, out.convert(LLVMBitCast, power, out.value_type(type)));
  }
  return series;
}

/// Cuts and joins vectors into others of `lanes` lanes, repeating the last to fill up. Sizes are powers of 2.
Nodes regroup(Writer& out, Nodes vectors, unsigned lanes) {
  while (lanes_of(vectors[0]) != lanes) {
    const unsigned now = lanes_of(vectors[0]);
    Nodes next;
    for (std::size_t k = 0; k < vectors.size(); k += now < lanes ? 2 : 1) {
      if (now < lanes) {
        next.push_back(out.slice(vectors[k], vectors[std::min(k + 1, vectors.size() - 1)], 0, 1, 2 * now));
      } else {
        next.push_back(out.slice(vectors[k], nullptr, 0, 1, now / 2));
        next.push_back(out.slice(vectors[k], nullptr, static_cast<int>(now / 2), 1, now / 2));
      }
    }
    vectors = next;
  }
  return vectors;
}

Nodes call_on_parts(Group& group, Op op, const Routine& routine, const std::vector<Pack>& operands) {
  Writer& out = group.out;
  std::vector<Nodes> chunks;
  for (const Pack& pack : operands) {
    Nodes parts = group.parts(pack);
    if (!group.mask_slots.empty()) {
      // A branch often guards a function's domain, and lanes outside it would take the routine's slow path.
      parts = group.blend(parts, Nodes(parts.size(), out.float_like(parts[0], op == Op::acosh ? 2 : 0.5)));
    }
    chunks.push_back(regroup(out, parts, routine.lanes));
  }
  Nodes results;
  for (std::size_t k = 0; k < chunks[0].size(); ++k) {
    Nodes arguments;
    for (const Nodes& operand : chunks) arguments.push_back(operand[k]);
    results.push_back(out.call(routine.name, arguments));
  }
  results = regroup(out, results, group.plan.width);
  results.resize(group.plan.parts);
  return results;
}

}  // namespace

Pack apply_math(Group& group, Op op, const std::vector<Pack>& operands, bool uniform) {
  Writer& out = group.out;
  Pack result{.type = operands[0].type};
  if (op == Op::exp) {
    if (uniform) return {.type = result.type, .scalar = exponential(group, result.type, operands[0].scalar)};
    result.parts =
        group.each_part([&](unsigned p) { return exponential(group, result.type, operands[0].parts[p]); });
    return result;
  }
  const Routine routine = routine_for(group.target, op, result.type);
  if (uniform) {
    Nodes arguments;
    for (const Pack& pack : operands) arguments.push_back(out.splat(pack.scalar, routine.lanes));
    result.scalar = out.call(routine.name, arguments);
    if (routine.lanes != 0) result.scalar = out.extract(result.scalar, 0);
  } else if (routine.lanes == 0) {
    result.parts =
        group.map_lanes(result.type, operands, [&](const Nodes& x) { return out.call(routine.name, x); });
  } else {
    result.parts = call_on_parts(group, op, routine, operands);
  }
  return result;
}

}  // namespace weft::cpu
