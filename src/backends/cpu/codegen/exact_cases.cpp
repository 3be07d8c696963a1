#include "backends/cpu/codegen/exact_cases.h"

#include <limits>
#include <utility>

#include "backends/cpu/codegen/routines.h"
#include "ir/exact_cases.h"

namespace weft::cpu {
namespace {

using ir::Op;

/// The most that a vector routine is off by, in units of the last place.
constexpr std::int64_t slack = 4;

/// Tests on scalars or vectors of one floating type.
class ExactCaseTests {
 public:
  ExactCaseTests(Writer& out, DType type) : out_(out), single_(type == f32) {}

  /// Whether `y`, the vector routine's result for `x`, may have missed an exact case.
  Node may_be_exact(Op op, const Nodes& x, Node y) {
    Node offset = offset_from_short(y);
    Node near = out_.compare(LLVMIntULE, offset, 2 * slack);
    switch (op) {
      // A logarithm must not reach a whole number too early either, or its floor miscounts the digits.
      case Op::log2:
      case Op::log10: return out_.both(near, is_ordinary(y));
      case Op::pow: return about_power(x[0], x[1], y, near);
      default: return out_.both(near, out_.compare(LLVMIntNE, offset, slack));
    }
  }

  /// A quicker test, which holds wherever `may_be_exact` does.
  Node screen(Op op, const Nodes& x, Node y) {
    if (op != Op::pow) return may_be_exact(op, x, y);
    return out_.either(out_.compare(LLVMIntULE, offset_from_short(y), 2 * slack), is_whole(x[1]));
  }

 private:
  /// The units in the last place from the nearest short number below, after adding the slack.
  Node offset_from_short(Node y) {
    const std::int64_t tail = (std::int64_t{1} << (single_ ? 16 : 20)) - 1;
    return masked(out_.add(bits(y), out_.integer_like(bits(y), slack)), tail);
  }

  /// A whole power of a short base, such as 10^22, may be exact although it fills every bit.
  Node about_power(Node base, Node exponent, Node y, Node near) {
    const std::int64_t tail = (std::int64_t{1} << (single_ ? 15 : 40)) - 1;
    Node short_base = out_.either(is_whole(base), out_.compare(LLVMIntEQ, masked(bits(base), tail), 0));
    Node candidates = out_.either(near, out_.both(short_base, is_whole(exponent)));
    // No other whole number is within the slack of a small one.
    Node counted = out_.both(out_.both(is_whole(base), is_whole(exponent)),
                             out_.both(is_whole(y), below(y, single_ ? 0x1p20 : 0x1p49)));
    Node settled = out_.either(counted, out_.compare(LLVMRealOEQ, y, out_.float_like(y, 1)));
    return out_.both(out_.both(candidates, is_ordinary(y)), out_.invert(settled));
  }

  Node bits(Node x) { return out_.convert(LLVMBitCast, x, out_.value_type(single_ ? i32 : i64)); }
  Node masked(Node x, std::int64_t mask) { return out_.both(x, out_.integer_like(x, mask)); }
  Node is_whole(Node x) { return out_.compare(LLVMRealOEQ, x, out_.intrinsic("rint", {x})); }
  Node below(Node x, double limit) {
    return out_.compare(LLVMRealOLT, out_.intrinsic("fabs", {x}), out_.float_like(x, limit));
  }
  Node is_ordinary(Node x) {
    return out_.both(out_.compare(LLVMRealONE, x, out_.float_like(x, 0)),
                     below(x, std::numeric_limits<double>::infinity()));
  }

  Writer& out_;
  bool single_;
};

}  // namespace

Pack with_exact_cases(Group& group, Op op, const std::vector<Pack>& operands, const Pack& result) {
  if (!ir::has_exact_cases(op)) return result;
  Writer& out = group.out;
  ExactCaseTests tests(out, result.type);
  const std::string routine = rounding_routine_for(op, result.type);
  if (result.uniform()) {
    Nodes x;
    for (const Pack& pack : operands) x.push_back(pack.scalar);
    const Nodes y = out.choose(
        tests.may_be_exact(op, x, result.scalar), Odds::unlikely, [&] { return Nodes{out.call(routine, x)}; },
        [&] { return Nodes{result.scalar}; });
    return {.type = result.type, .scalar = y[0]};
  }

  const auto lanes_where = [&](Node (ExactCaseTests::*test)(Op, const Nodes&, Node)) {
    return group.active_where(group.each_vector([&](unsigned p) {
      Nodes x;
      for (const Pack& pack : operands) x.push_back(group.vector(pack, p));
      return group.to_mask((tests.*test)(op, x, result.vectors[p]));
    }));
  };
  const auto again = [&](const Nodes& candidates) {
    const Nodes slots = group.each_vector([&](unsigned) { return out.slot(group.vector_type(boolean)); });
    const Nodes outer = std::exchange(group.mask_slots, slots);
    group.store_vectors(candidates, slots);
    const Nodes rounded =
        group.map_lanes(result.type, operands, [&](const Nodes& x) { return out.call(routine, x); });
    Nodes vectors = group.blend(rounded, result.vectors);
    group.mask_slots = outer;
    for (Node slot : slots) out.release(slot);
    return vectors;
  };
  const auto if_any = [&](const Nodes& lanes, const std::function<Nodes()>& then) {
    return out.choose(group.any(lanes), Odds::unlikely, then, [&] { return result.vectors; });
  };
  return {.type = result.type, .vectors = if_any(lanes_where(&ExactCaseTests::screen), [&] {
                                 const Nodes candidates = lanes_where(&ExactCaseTests::may_be_exact);
                                 return if_any(candidates, [&] { return again(candidates); });
                               })};
}

}  // namespace weft::cpu
