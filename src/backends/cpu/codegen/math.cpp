#include "backends/cpu/codegen/math.h"

#include <limits>

#include "backends/cpu/codegen/exact_cases.h"
#include "backends/cpu/codegen/inline_math.h"
#include "backends/cpu/codegen/routines.h"

namespace weft::cpu {
namespace {

using ir::Op;

/// Splits and concatenates vectors into others of `lanes` lanes, repeating the last to fill up. Sizes are
/// powers of 2.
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

Nodes call_on_vectors(Group& group, Op op, const Routine& routine, const std::vector<Pack>& operands) {
  Writer& out = group.out;
  std::vector<Nodes> chunks;
  for (const Pack& pack : operands) {
    Nodes vectors = group.vectors(pack);
    if (!group.mask_slots.empty()) {
      // A branch often guards a function's domain, and lanes outside it would take the routine's slow path.
      vectors =
          group.blend(vectors, Nodes(vectors.size(), out.float_like(vectors[0], op == Op::acosh ? 2 : 0.5)));
    }
    chunks.push_back(regroup(out, vectors, routine.lanes));
  }
  Nodes results;
  for (std::size_t k = 0; k < chunks[0].size(); ++k) {
    Nodes arguments;
    for (const Nodes& operand : chunks) arguments.push_back(operand[k]);
    results.push_back(out.call(routine.name, arguments));
  }
  results = regroup(out, results, group.plan.width);
  results.resize(group.plan.interleave);
  return results;
}

/// The squares of singles are exact in double, and cannot overflow there.
Node hypot_of_singles(Writer& out, Node a, Node b) {
  const auto square = [&](Node x) {
    Node wide = out.convert(LLVMFPExt, x, out.value_type(f64));
    return out.binary(LLVMFMul, wide, wide);
  };
  Node root = out.intrinsic("sqrt", {out.binary(LLVMFAdd, square(a), square(b))});
  // An infinity wins over a NaN.
  Node infinity = out.float_like(a, std::numeric_limits<double>::infinity());
  const auto is_infinite = [&](Node x) {
    return out.compare(LLVMRealOEQ, out.intrinsic("fabs", {x}), infinity);
  };
  return out.select(out.either(is_infinite(a), is_infinite(b)), infinity,
                    out.convert(LLVMFPTrunc, root, out.value_type(f32)));
}

}  // namespace

Pack apply_math(Group& group, Op op, const std::vector<Pack>& operands, bool uniform) {
  Writer& out = group.out;
  Pack result{.type = operands[0].type};
  if (inline_size(group.target, op) > 0) {
    if (uniform)
      return {.type = result.type, .scalar = inline_math(group, op, result.type, {operands[0].scalar})[0]};
    result.vectors = inline_math(group, op, result.type, operands[0].vectors);
    return result;
  }
  if (op == Op::hypot && result.type == f32) {
    if (uniform)
      return {.type = f32, .scalar = hypot_of_singles(out, operands[0].scalar, operands[1].scalar)};
    result.vectors = group.each_vector([&](unsigned p) {
      return hypot_of_singles(out, group.vector(operands[0], p), group.vector(operands[1], p));
    });
    return result;
  }
  const Routine routine = routine_for(group.target, op, result.type);
  if (uniform) {
    Nodes arguments;
    for (const Pack& pack : operands) arguments.push_back(out.splat(pack.scalar, routine.lanes));
    result.scalar = out.call(routine.name, arguments);
    if (routine.lanes != 0) result.scalar = out.extract(result.scalar, 0);
  } else if (routine.lanes == 0) {
    result.vectors =
        group.map_lanes(result.type, operands, [&](const Nodes& x) { return out.call(routine.name, x); });
  } else {
    result.vectors = call_on_vectors(group, op, routine, operands);
  }
  return with_exact_cases(group, op, operands, result);
}

}  // namespace weft::cpu
