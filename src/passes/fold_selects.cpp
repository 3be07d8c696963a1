// Simplifies choices. Branches that were converted into selects then cost what min or max would have.
#include "passes/folder.h"

namespace weft::passes {

Value Folder::fold_select(const Inst& inst) {
  if (inst.op != Op::select) return no_value;
  const auto [condition, a, b, unused] = inst.args;
  if (is_constant(condition)) return at(condition).imm != 0 ? a : b;
  if (a == b) return a;
  if (at(condition).op == Op::bit_not) return op(Op::select, at(condition).args[0], b, a);
  const auto asks_again = [&, test = condition](Value side) {
    return at(side).op == Op::select && at(side).args[0] == test;
  };
  if (asks_again(a)) return op(Op::select, condition, at(a).args[1], b);
  if (asks_again(b)) return op(Op::select, condition, a, at(b).args[2]);
  if (inst.type == boolean) {
    if (is_constant(a))
      return at(a).imm != 0 ? op(Op::bit_or, condition, b) : op(Op::bit_and, op(Op::bit_not, condition), b);
    if (is_constant(b))
      return at(b).imm != 0 ? op(Op::bit_or, op(Op::bit_not, condition), a) : op(Op::bit_and, condition, a);
    return no_value;
  }
  const Value clamped = fold_clamp(condition, a, b);
  return clamped != no_value ? clamped : factor_select(condition, a, b);
}

bool Folder::selects_constants(Value value, int depth) const {
  const Inst inst = at(value);
  return inst.op == Op::constant ||
         (inst.op == Op::select && depth > 0 && selects_constants(inst.args[1], depth - 1) &&
          selects_constants(inst.args[2], depth - 1));
}

/// Tests and converts a choice among constants by choosing among the results. That settles the tags of
/// classes.
Value Folder::fold_into_select(const Inst& inst) {
  if (inst.op != Op::cast && !is_comparison(inst.op)) return no_value;
  const int side = is_constant(inst.args[0]) && inst.arity() == 2 ? 1 : 0;
  const Inst choice = at(inst.args.at(side));
  if (choice.op != Op::select || !selects_constants(inst.args.at(side), 2)) return no_value;
  if (inst.arity() == 2 && !is_constant(inst.args.at(1 - side))) return no_value;
  const auto applied_to = [&](Value operand) {
    Inst one = inst;
    one.args.at(side) = operand;
    return fold(one);
  };
  const Value if_true = applied_to(choice.args[1]);
  return op(Op::select, choice.args[0], if_true, applied_to(choice.args[2]));
}

/// A choice between the two sides of its own comparison.
Value Folder::fold_clamp(Value condition, Value a, Value b) {
  const Inst test = at(condition);
  if (test.op != Op::lt && test.op != Op::le) return no_value;
  const auto [x, y, z, w] = test.args;
  if (is_float(at(a).type)) return no_value;
  if (at(a).type != i64 || at(x).type != i64)
    return x == a && y == b ? op(Op::min, a, b) : x == b && y == a ? op(Op::max, a, b) : no_value;

  // The condition is `margin >= 0`. It may be a <= b, or a < b, in another spelling.
  const Affine margin = exact_form_of(y).minus(exact_form_of(x)).plus(test.op == Op::lt ? -1 : 0);
  const auto means_below = [&](Value low, Value high) {
    const Affine gap = exact_form_of(high).minus(exact_form_of(low)).minus(margin);
    return !gap.wrapped && gap.terms.empty() && (gap.constant == 0 || gap.constant == 1);
  };
  if (means_below(a, b)) return op(Op::min, a, b);
  if (means_below(b, a)) return op(Op::max, a, b);

  // if (v < low) low else min(v, high), and its mirror image.
  const Inst other = at(b);
  for (int k = 0; k < 2 && (other.op == Op::min || other.op == Op::max); ++k) {
    const Value v = other.args.at(k);
    const Value limit = other.args.at(1 - k);
    if (other.op == Op::min && means_below(v, a) && is_below(a, limit, 0)) return op(Op::max, b, a);
    if (other.op == Op::max && means_below(a, v) && is_below(limit, a, 0)) return op(Op::min, b, a);
  }
  return no_value;
}

/// c ? f(x, a) : f(x, b) is f(x, c ? a : b).
Value Folder::factor_select(Value condition, Value a, Value b) {
  Inst p = at(a);
  const Inst q = at(b);
  if (!may_reassociate(p.op) || !is_float(p.type) || p.op != q.op || p.fast != q.fast) return no_value;
  // Whole numbers are better left as they are, for their integers.
  if (integer_of(a) != no_value) return no_value;
  for (int k = 0; k < 2; ++k) {
    for (int j = 0; j < 2; ++j) {
      if (p.args.at(k) != q.args.at(j) || (p.op == Op::sub && k != j)) continue;
      p.args.at(1 - k) = op(Op::select, condition, p.args.at(1 - k), q.args.at(1 - j));
      return fold(p);
    }
  }
  return no_value;
}

}  // namespace weft::passes
