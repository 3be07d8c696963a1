// Integer inference. MATLAB indexes with doubles, so each float that is provably whole is also computed as
// an i64, which subscripts and comparisons then use. Narrow integers that cannot wrap get the same.
#include <algorithm>
#include <cmath>

#include "passes/folder.h"

namespace weft::passes {

Value Folder::integer_of(Value value) {
  if (at(value).type == i64) return value;
  if (is_constant(value) && range(value).known()) return integer(range(value).low);
  return facts_[value].integer;
}

void Folder::set_integer(Value value, Value equal) {
  facts_[value].integer = equal;
  narrow(value, range(equal));
}

void Folder::find_integer(Value value) {
  const Inst inst = at(value);
  if (inst.type == i64 || inst.type == boolean) return;
  Value equal = no_value;
  if (inst.op == Op::param) {
    if (range(value).known()) equal = share(make(Op::cast, i64, value));
  } else if (inst.op == Op::cast || inst.op == Op::bitcast) {
    const DType from = at(inst.args[0]).type;
    if (inst.op == Op::bitcast && (is_float(from) || is_float(inst.type))) return;
    equal = integer_of(inst.args[0]);
    if (equal == no_value && !is_float(from) && is_float(inst.type) && range(value).known()) {
      equal = cast(inst.args[0], i64);
    }
  } else if (inst.op == Op::floor || inst.op == Op::ceil || inst.op == Op::trunc) {
    equal = integer_quotient(inst.op, inst.args[0]);
  } else if (is_scalar_op(inst.op)) {
    equal = integer_arithmetic(inst);
  }
  // A float that was rounded and clamped has no integers behind it, but what is computed from it then has.
  const bool bounds = is_rounding(inst.op) || inst.op == Op::min || inst.op == Op::max;
  if (equal == no_value && bounds && is_float(inst.type) && range(value).known())
    equal = share(make(Op::cast, i64, value));
  if (equal != no_value && range(equal).within(exact_range(inst.type))) set_integer(value, equal);
}

/// The same operation on the operands' integers. The caller checks that the result fits the type.
Value Folder::integer_arithmetic(const Inst& inst) {
  const bool selects = inst.op == Op::select;
  const bool arithmetic = family_of(inst.op) == ir::Family::arithmetic && scalar_op(inst.op).accepts(i64);
  if (!selects && (!arithmetic || inst.op == Op::mul_high)) return no_value;
  const bool unary = inst.arity() == 1;
  const Value a = integer_of(inst.args.at(selects ? 1 : 0));
  const Value b = unary || a == no_value ? a : integer_of(inst.args.at(selects ? 2 : 1));
  if (b == no_value) return no_value;
  if (selects) return op(Op::select, inst.args[0], a, b);
  if (is_float(inst.type) && inst.op == Op::div) return exact_quotient(a, b);
  if (is_float(inst.type) && inst.op == Op::rem && range(b).contains(0)) return no_value;
  if (!range_of(out_.kernel, make(inst.op, i64, a, b), ranges_).known()) return no_value;
  return op(inst.op, a, unary ? no_value : b);
}

/// a / n, if n is sure to divide a, as in `(k - mod(k, n)) / n`.
Value Folder::exact_quotient(Value a, Value n) {
  if (range(n).low < 1) return no_value;
  const Affine dividend = exact_form_of(a);
  for (const auto& [atom, scale] : dividend.terms) {
    const Inst remainder = at(atom);
    if (remainder.op != Op::rem || remainder.args[1] != n || scale != -1) continue;
    const Affine rest = dividend.without(atom).minus(exact_form_of(remainder.args[0]));
    const bool is_multiple =
        rest.terms.empty() && (rest.constant == 0 || (is_constant(n) && rest.constant % range(n).low == 0));
    if (is_multiple && !rest.wrapped)
      return op(Op::add, op(Op::div, remainder.args[0], n), integer(rest.constant / range(n).low));
  }
  const Value left_over = op(Op::rem, a, n);
  return is_number(left_over, 0) ? op(Op::div, a, n) : no_value;
}

/// A quotient of exact whole numbers is never rounded onto or across a whole number, so rounding it to
/// one gives what integer division does.
Value Folder::integer_quotient(Op rounding, Value quotient) {
  const Inst inst = at(quotient);
  if (inst.op != Op::div && inst.op != Op::mul) return no_value;
  const Value a = integer_of(inst.args[0]);
  Value n = no_value;
  if (inst.op == Op::div) {
    n = integer_of(inst.args[1]);
  } else if (is_constant(inst.args[1])) {
    int exponent = 0;
    const auto factor = ir::from_bits<double>(ir::convert(at(inst.args[1]).imm, inst.type, f64));
    const bool halves = std::frexp(factor, &exponent) == 0.5 && exponent <= 0 && exponent > -60;
    if (halves) n = integer(std::int64_t{1} << (1 - exponent));
  }
  if (a == no_value || n == no_value || range(n).low < 1) return no_value;
  const Value zero = integer(0);
  if (rounding == Op::ceil && is_below(zero, a, 0))
    return op(Op::div, op(Op::add, a, op(Op::sub, n, integer(1))), n);
  const Value truncated = op(Op::div, a, n);
  if (rounding == Op::trunc) return truncated;
  if (rounding == Op::floor && is_below(zero, a, 0)) return truncated;
  const Value remainder = op(Op::rem, a, n);
  if (rounding == Op::floor) return op(Op::sub, truncated, cast(op(Op::lt, remainder, zero), i64));
  return op(Op::add, truncated, cast(op(Op::lt, zero, remainder), i64));
}

bool Folder::may_be_minus_zero(Value value, int depth) const {
  const Inst inst = at(value);
  if (range(value).known() && (inst.op == Op::constant || inst.op == Op::param || !range(value).contains(0)))
    return false;
  if (inst.op == Op::cast) return is_float(at(inst.args[0]).type);
  if (depth == 0 || (inst.op != Op::add && inst.op != Op::sub)) return true;
  return may_be_minus_zero(inst.args[0], depth - 1) &&
         (inst.op == Op::sub || may_be_minus_zero(inst.args[1], depth - 1));
}

/// In `i - r`, where i is r plus a loop's counter, the integers show that r cancels.
Value Folder::fold_cancelling(const Inst& inst) {
  const Value x = integer_of(inst.args[0]);
  const Value y = x == no_value ? x : integer_of(inst.args[1]);
  if (y == no_value || may_be_minus_zero(inst.args[0])) return no_value;
  const Affine a = form_of(x);
  const Affine b = form_of(y);
  const Affine result = a.plus(b, inst.op == Op::add ? 1 : -1);
  const bool cancels =
      std::ranges::any_of(b.terms, [&](const auto& term) { return result.scale_of(term.atom) == 0; });
  if (!cancels || !range_of_arithmetic(inst.op, range(x), range(y)).within(exact_range(inst.type)))
    return no_value;
  return cast(materialise(result), inst.type);
}

/// A rounded quotient needs no division if the integers need none, as in the steps of a loop that was split.
Value Folder::fold_known_quotient(const Inst& inst) {
  const Value quotient = integer_quotient(inst.op, inst.args[0]);
  if (quotient == no_value) return no_value;
  const Value dividend = at(inst.args[0]).args[0];
  const auto divides = [&](const Affine::Term& term) { return at(term.atom).op == Op::div; };
  if (range(dividend).low < 0 || may_be_minus_zero(dividend) ||
      std::ranges::any_of(form_of(quotient).terms, divides))
    return no_value;
  return cast(quotient, inst.type);
}

Value Folder::fold_whole(const Inst& inst) {
  if (is_float(inst.type) && (inst.op == Op::add || inst.op == Op::sub)) return fold_cancelling(inst);
  if (is_rounding(inst.op) && inst.op != Op::round && inst.op != Op::rint) return fold_known_quotient(inst);
  const Value a = inst.args[0];
  const DType type = at(a).type;
  if (inst.op == Op::cast && is_integer(inst.type) && type != i64 && (inst.type == i64 || type == f64)) {
    const Value equal = integer_of(a);
    return equal == no_value ? no_value : cast(equal, inst.type);
  }
  if (inst.op == Op::eq && is_float(type) && integer_of(a) != no_value &&
      integer_of(a) == integer_of(inst.args[1]))
    return truth(true);
  // Vectors of f32 are twice as long as those of i64, so they are better left as they are.
  if (type != f64 || (inst.op != Op::rem && !is_comparison(inst.op))) return no_value;
  const Value x = integer_of(a);
  const Value y = x == no_value ? x : integer_of(inst.args[1]);
  if (y == no_value) return no_value;
  if (inst.op != Op::rem) return op(inst.op, x, y);
  if (range(y).contains(0)) return no_value;
  const Value remainder = op(Op::rem, x, y);
  const Value result = op(Op::copysign, cast(remainder, type), a);
  set_integer(result, remainder);
  return result;
}

}  // namespace weft::passes
