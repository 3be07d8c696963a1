// Decides comparisons, from ranges and from the inequalities that hold where the kernel has got to.
#include "passes/folder.h"

namespace weft::passes {

std::optional<bool> Folder::truth_of(Value condition) const {
  if (at(condition).type != boolean) return std::nullopt;
  if (is_constant(condition)) return at(condition).imm != 0;
  return constraints_.assumed(condition);
}

bool Folder::is_below(Value a, Value b, std::int64_t gap) const {
  const DType type = at(a).type;
  if (type != i64 && !(range(a).known() && range(b).known())) return a == b && gap == 0 && !is_float(type);
  if (a == b) return gap == 0;
  if (__int128_t{range(a).high} + gap <= range(b).low) return true;
  return type == i64 && is_not_negative(exact_form_of(b).minus(exact_form_of(a)).plus(-gap));
}

std::optional<bool> Folder::decide(Op comparison, Value a, Value b) const {
  if (comparison == Op::lt || comparison == Op::le) {
    const std::int64_t gap = comparison == Op::lt ? 1 : 0;
    if (is_below(a, b, gap)) return true;
    if (is_below(b, a, 1 - gap)) return false;
  } else if (comparison == Op::in_range) {
    if (is_below(a, b, 1) &&
        (range(a).low >= 0 || (at(a).type == i64 && is_not_negative(exact_form_of(a))))) {
      return true;
    }
  } else {
    if (is_below(a, b, 1) || is_below(b, a, 1)) return comparison == Op::ne;
    if (is_below(a, b, 0) && is_below(b, a, 0)) return comparison == Op::eq;
  }
  return std::nullopt;
}

Value Folder::fold_comparison(const Inst& inst) {
  if (!is_comparison(inst.op)) return no_value;
  const Value a = inst.args[0];
  const Value b = inst.args[1];
  if (const std::optional<bool> known = decide(inst.op, a, b)) return truth(*known);
  if (inst.op == Op::in_range && at(a).type == i64) {
    // A subscript that saturates far beyond the extent is out of range either way.
    const Affine sum = exact_form_of(a);
    const Inst limited = at(sum.terms.size() == 1 && sum.terms[0].scale == 1 ? sum.terms[0].atom : a);
    if (limited.op == Op::min && sum.terms.size() == 1 && sum.terms[0].scale == 1 && range(b).low >= 0 &&
        __int128_t{range(limited.args[1]).low} + sum.constant >= range(b).high &&
        range_of_arithmetic(Op::add, range(limited.args[0]), {sum.constant, sum.constant}).known()) {
      return op(Op::in_range, op(Op::add, limited.args[0], integer(sum.constant)), b);
    }
  }
  if ((inst.op != Op::eq && inst.op != Op::ne) || !is_number(b, 0)) return no_value;
  const Value flag = at(a).op == Op::cast ? at(a).args[0] : a;
  if (at(flag).type != boolean) return no_value;
  return inst.op == Op::ne ? flag : op(Op::bit_not, flag);
}

}  // namespace weft::passes
