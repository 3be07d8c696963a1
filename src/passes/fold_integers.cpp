// Integer arithmetic. An i64 sum keeps its instructions, but also knows its affine form.
#include <algorithm>

#include "passes/folder.h"

namespace weft::passes {

Affine Folder::form_of(Value value) const {
  if (is_constant(value)) return {.constant = ir::from_bits<std::int64_t>(at(value).imm)};
  return facts_[value].form.value_or(Affine::of(value));
}

Affine Folder::exact_form_of(Value value) const {
  Affine form = form_of(value);
  return form.is_exact(ranges_) ? form : Affine::of(value);
}

Value Folder::share_sum(const Inst& inst, Affine sum) {
  const Value value = share(inst);
  const auto [low, high] = sum.extremes(ranges_);
  narrow(value, range_between(low, high));
  sum.wrapped = false;
  if (!facts_[value].form && sum.terms.size() <= max_affine_terms) facts_[value].form = std::move(sum);
  return value;
}

Value Folder::materialise(const Affine& sum) {
  std::vector<Affine::Term> terms = sum.terms;
  std::ranges::stable_sort(terms, {}, [this](const Affine::Term& term) { return facts_[term.atom].rank; });
  Value total = no_value;
  Affine so_far;
  for (const auto& [atom, scale] : terms) {
    const bool subtracts = scale == -1 && total != no_value;
    const Affine term = Affine::of(atom).times(scale);
    const Value part =
        scale == 1 || subtracts ? atom : share_sum(make(Op::mul, i64, atom, integer(scale)), term);
    so_far = so_far.plus(term);
    total =
        total == no_value ? part : share_sum(make(subtracts ? Op::sub : Op::add, i64, total, part), so_far);
  }
  if (total == no_value) return integer(sum.constant);
  return sum.constant == 0 ? total : share_sum(make(Op::add, i64, total, integer(sum.constant)), sum);
}

Value Folder::canonical(Value value) {
  const Affine sum = form_of(resolve(value));
  Affine settled = sum;
  // A check since the sum was made may have shown that a limit is not reached.
  for (const auto& [atom, scale] : sum.terms) {
    const Inst inst = at(atom);
    if (inst.op == Op::min && is_constant(inst.args[1]) && is_below(inst.args[0], inst.args[1], 0))
      settled = settled.plus(form_of(inst.args[0]).minus(Affine::of(atom)), scale);
  }
  return materialise(settled);
}

/// Multiplies out, if one factor is a single term.
std::optional<Affine> Folder::product(Value a, Value b) {
  Affine sum = form_of(a);
  Affine factor = form_of(b);
  const auto is_single = [](const Affine& form) { return form.terms.size() == 1 && form.constant == 0; };
  if (!is_single(factor)) std::swap(sum, factor);
  if (!is_single(factor) || sum.terms.size() > 3) return std::nullopt;
  const auto [other, other_scale] = factor.terms[0];
  Affine result = Affine::of(other).times(sum.constant);
  for (const auto& [atom, scale] : sum.terms) {
    result = result.plus(Affine::of(share(make(Op::mul, i64, std::min(atom, other), std::max(atom, other)))),
                         scale);
  }
  return result.times(other_scale);
}

/// Replaces a / n * n by a - a % n where that leaves fewer terms, which finds the remainder in a - a / n * n.
Affine Folder::with_remainders(Affine sum) {
  for (const auto& [atom, scale] : sum.terms) {
    Inst quotient = at(atom);
    std::int64_t multiples = scale;
    if (quotient.op == Op::mul) {
      const int side = at(quotient.args[0]).op == Op::div ? 0 : 1;
      const Value factor = quotient.args.at(1 - side);
      quotient = at(quotient.args.at(side));
      if (quotient.op != Op::div || quotient.args[1] != factor || range(factor).contains(0)) continue;
    } else {
      if (quotient.op != Op::div || !is_constant(quotient.args[1])) continue;
      const std::int64_t divisor = range(quotient.args[1]).low;
      if (divisor < 1 || scale % divisor != 0) continue;
      multiples = scale / divisor;
    }
    const Affine remainder = Affine::of(share(make(Op::rem, i64, quotient.args[0], quotient.args[1])));
    Affine other =
        sum.minus(Affine::of(atom).times(scale)).plus(form_of(quotient.args[0]).minus(remainder), multiples);
    if (other.terms.size() < sum.terms.size()) return other;
  }
  return sum;
}

Value Folder::fold_sum(const Inst& inst) {
  const Value a = inst.args[0];
  const Value b = inst.args[1];
  std::optional<Affine> sum = combine(inst.op, form_of(a), form_of(inst.op == Op::neg ? a : b));
  if (!sum && inst.op == Op::mul) sum = product(a, b);
  if (sum && (inst.op == Op::add || inst.op == Op::sub)) sum = with_remainders(*sum);
  if (!sum) return no_value;
  if (sum->terms.size() > 1) return share_sum(inst, *sum);
  const Value value = materialise(*sum);
  narrow(value, range_of(out_.kernel, inst, ranges_));
  return value;
}

/// Takes the multiples of n out of a dividend: (n * q + r) / n = q + r / n, which is q where r lies in [0,
/// n).
Value Folder::fold_division(const Inst& inst) {
  const Value a = inst.args[0];
  const Value n = inst.args[1];
  const Affine dividend = exact_form_of(a);
  if (range(n).low < 0 || !(range(a).low >= 0 || is_not_negative(dividend))) return no_value;
  const std::int64_t number = is_constant(n) ? range(n).low : 0;
  Affine quotient;
  Affine rest{.constant = dividend.constant};
  for (const auto& [atom, scale] : dividend.terms) {
    const Inst term = at(atom);
    if (number != 0 && scale % number == 0) {
      quotient = quotient.plus(Affine::of(atom), scale / number);
    } else if (atom == n) {
      quotient = quotient.plus(scale);
    } else if (term.op == Op::mul && (term.args[0] == n || term.args[1] == n) &&
               range_of_arithmetic(Op::mul, range(term.args[0]), range(term.args[1])).known()) {
      quotient = quotient.plus(form_of(term.args.at(term.args[0] == n ? 1 : 0)), scale);
    } else {
      rest = rest.plus(Affine::of(atom), scale);
    }
  }
  if (const auto [low, high] = rest.extremes(ranges_); number != 0 && range_between(low, high).known()) {
    const auto whole_times = static_cast<std::int64_t>(low / number - (low % number < 0 ? 1 : 0));
    quotient = quotient.plus(whole_times);
    rest = rest.plus({.constant = number}, -whole_times);
  }
  if (!is_not_negative(rest)) return no_value;
  if (is_not_negative(exact_form_of(n).minus(rest).plus(-1)))
    return materialise(inst.op == Op::div ? quotient : rest);
  // Only a rest below n proves that n is not 0.
  if (range(n).low == 0) return no_value;
  if ((quotient.terms.empty() && quotient.constant == 0) || !rest.is_exact(ranges_)) return no_value;
  const Value part = share(make(inst.op, i64, materialise(rest), n));
  return inst.op == Op::div ? materialise(quotient.plus(form_of(part))) : part;
}

Value Folder::fold_integer(const Inst& inst) {
  if (!is_integer(inst.type)) return no_value;
  const Value a = inst.args[0];
  const Value b = inst.args[1];
  switch (inst.op) {
    case Op::neg:
    case Op::shl: return inst.type == i64 ? fold_sum(inst) : no_value;
    case Op::add:
    case Op::sub:
    case Op::mul:
      return is_number(b, inst.op == Op::mul ? 1 : 0) ? a : inst.type == i64 ? fold_sum(inst) : no_value;
    case Op::div:
    case Op::rem:
      if (is_number(b, 1)) return inst.op == Op::div ? a : constant(inst.type, 0);
      return inst.type == i64 ? fold_division(inst) : no_value;
    case Op::abs: return is_below(constant(inst.type, 0), a, 0) ? a : no_value;
    case Op::min: return is_below(a, b, 0) ? a : is_below(b, a, 0) ? b : no_value;
    case Op::max: return is_below(a, b, 0) ? b : is_below(b, a, 0) ? a : no_value;
    default: return no_value;
  }
}

}  // namespace weft::passes
