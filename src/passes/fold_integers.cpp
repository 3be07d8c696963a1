// Integer arithmetic. An i64 sum keeps its instructions, but also knows its linear form.
#include <algorithm>

#include "passes/folder.h"

namespace weft::passes {
namespace {

/// A longer sum becomes an atom, which keeps every step's cost constant.
constexpr std::size_t max_terms = 8;

}  // namespace

Linear Folder::form_of(Value value) const {
  if (is_constant(value)) return {.constant = ir::from_bits<std::int64_t>(at(value).imm)};
  return facts_[value].form.value_or(Linear::of(value));
}

Linear Folder::exact_form_of(Value value) const {
  Linear form = form_of(value);
  const auto [low, high] = form.extremes(ranges_);
  return low >= Range{}.low && high <= Range{}.high ? form : Linear::of(value);
}

Value Folder::share_sum(const Inst& inst, Linear sum) {
  const Value value = share(inst);
  const auto [low, high] = sum.extremes(ranges_);
  narrow(value, range_between(low, high));
  sum.wrapped = false;
  if (!facts_[value].form && sum.terms.size() <= max_terms) facts_[value].form = std::move(sum);
  return value;
}

Value Folder::materialise(const Linear& sum) {
  std::vector<Linear::Term> terms = sum.terms;
  std::ranges::stable_sort(terms, {}, [this](const Linear::Term& term) { return facts_[term.atom].rank; });
  Value total = no_value;
  Linear so_far;
  for (const auto& [atom, scale] : terms) {
    const bool subtracts = scale == -1 && total != no_value;
    const Linear term = Linear::of(atom).times(scale);
    const Value part =
        scale == 1 || subtracts ? atom : share_sum(make(Op::mul, i64, atom, integer(scale)), term);
    so_far = so_far.plus(term);
    total =
        total == no_value ? part : share_sum(make(subtracts ? Op::sub : Op::add, i64, total, part), so_far);
  }
  if (total == no_value) return integer(sum.constant);
  return sum.constant == 0 ? total : share_sum(make(Op::add, i64, total, integer(sum.constant)), sum);
}

Value Folder::canonical(Value value) { return materialise(form_of(resolve(value))); }

/// Multiplies out, if one factor is a constant or a single term.
std::optional<Linear> Folder::product(Value a, Value b) {
  Linear sum = form_of(a);
  Linear factor = form_of(b);
  if (factor.terms.empty()) return sum.times(factor.constant);
  const auto is_single = [](const Linear& form) { return form.terms.size() == 1 && form.constant == 0; };
  if (!is_single(factor)) std::swap(sum, factor);
  if (!is_single(factor) || sum.terms.size() > 3) return std::nullopt;
  const auto [other, other_scale] = factor.terms[0];
  Linear result = Linear::of(other).times(sum.constant);
  for (const auto& [atom, scale] : sum.terms) {
    result = result.plus(Linear::of(share(make(Op::mul, i64, std::min(atom, other), std::max(atom, other)))),
                         scale);
  }
  return result.times(other_scale);
}

/// Replaces a / n * n by a - a % n where that leaves fewer terms, which finds the remainder in a - a / n * n.
Linear Folder::with_remainders(Linear sum) {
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
    const Linear remainder = Linear::of(share(make(Op::rem, i64, quotient.args[0], quotient.args[1])));
    Linear other =
        sum.minus(Linear::of(atom).times(scale)).plus(form_of(quotient.args[0]).minus(remainder), multiples);
    if (other.terms.size() < sum.terms.size()) return other;
  }
  return sum;
}

Value Folder::fold_sum(const Inst& inst) {
  const Value a = inst.args[0];
  const Value b = inst.args[1];
  std::optional<Linear> sum;
  if (inst.op == Op::mul) {
    sum = product(a, b);
  } else if (inst.op == Op::neg) {
    sum = form_of(a).times(-1);
  } else {
    sum = with_remainders(form_of(a).plus(form_of(b), inst.op == Op::add ? 1 : -1));
  }
  if (!sum) return no_value;
  if (sum->terms.size() > 1) return share_sum(inst, *sum);
  const Value value = materialise(*sum);
  narrow(value, range_of(out_.kernel, inst, ranges_));
  return value;
}

/// Finds (n * q + r) / n = q, and the remainder r, where r lies in [0, n).
Value Folder::fold_division(const Inst& inst) {
  const Value a = inst.args[0];
  const Value n = inst.args[1];
  const Linear dividend = exact_form_of(a);
  if (range(n).low < 1 || !(range(a).low >= 0 || is_not_negative(dividend))) return no_value;
  const std::int64_t number = is_constant(n) ? range(n).low : 0;
  Linear quotient;
  Linear rest{.constant = dividend.constant};
  for (const auto& [atom, scale] : dividend.terms) {
    const Inst term = at(atom);
    if (number != 0 && scale % number == 0) {
      quotient = quotient.plus(Linear::of(atom), scale / number);
    } else if (atom == n) {
      quotient = quotient.plus(scale);
    } else if (term.op == Op::mul && (term.args[0] == n || term.args[1] == n) &&
               range_of_arithmetic(Op::mul, range(term.args[0]), range(term.args[1])).known()) {
      quotient = quotient.plus(form_of(term.args.at(term.args[0] == n ? 1 : 0)), scale);
    } else {
      rest = rest.plus(Linear::of(atom), scale);
    }
  }
  if (const auto [low, high] = rest.extremes(ranges_); number != 0 && range_between(low, high).known()) {
    const auto whole_times = static_cast<std::int64_t>(low / number - (low % number < 0 ? 1 : 0));
    quotient = quotient.plus(whole_times);
    rest = rest.plus({.constant = number}, -whole_times);
  }
  if (!is_not_negative(rest) || !is_not_negative(exact_form_of(n).minus(rest).plus(-1))) return no_value;
  return materialise(inst.op == Op::div ? quotient : rest);
}

Value Folder::fold_integer(const Inst& inst) {
  if (!is_integer(inst.type)) return no_value;
  const Value a = inst.args[0];
  const Value b = inst.args[1];
  switch (inst.op) {
    case Op::neg: return inst.type == i64 ? fold_sum(inst) : no_value;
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
