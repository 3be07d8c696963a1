#include "analysis/affine.h"

#include <algorithm>

#include "ir/whole.h"

namespace weft::analysis {
namespace {

using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Value;

constexpr int max_depth = 64;

}  // namespace

Affine Affine::plus(const Affine& other, std::int64_t scale) const {
  Affine sum = *this;
  sum.wrapped = wrapped || other.wrapped;
  const auto accumulate = [&](std::int64_t& total, std::int64_t number) {
    const __int128_t exact = total + __int128_t{number} * scale;
    total = static_cast<std::int64_t>(exact);
    sum.wrapped = sum.wrapped || total != exact;
  };
  accumulate(sum.constant, other.constant);
  for (const Term& term : other.terms) {
    auto place = std::ranges::lower_bound(sum.terms, term.atom, {}, &Term::atom);
    if (place == sum.terms.end() || place->atom != term.atom) place = sum.terms.insert(place, {term.atom, 0});
    accumulate(place->scale, term.scale);
    if (place->scale == 0) sum.terms.erase(place);
  }
  return sum;
}

std::pair<__int128_t, __int128_t> Affine::extremes(std::span<const Range> ranges) const {
  // Far beyond i64, with room left for one more product.
  constexpr __int128_t vast = __int128_t{1} << 120;
  __int128_t low = constant;
  __int128_t high = constant;
  for (const auto& [atom, scale] : terms) {
    low += __int128_t{scale} * (scale > 0 ? ranges[atom].low : ranges[atom].high);
    high += __int128_t{scale} * (scale > 0 ? ranges[atom].high : ranges[atom].low);
    if (low < -vast || high > vast) return {-vast, vast};
  }
  return {low, high};
}

std::int64_t Affine::scale_of(Value atom) const {
  const auto found = std::ranges::find(terms, atom, &Term::atom);
  return found == terms.end() ? 0 : found->scale;
}

bool Affine::is_exact(std::span<const Range> ranges) const {
  const auto [low, high] = extremes(ranges);
  return low >= Range{}.low && high <= Range{}.high;
}

bool may_be_affine(Op op) {
  return op == Op::neg || op == Op::add || op == Op::sub || op == Op::mul || op == Op::shl;
}

std::optional<Affine> combine(Op op, const Affine& a, const Affine& b) {
  switch (op) {
    case Op::neg: return a.times(-1);
    case Op::add: return a.plus(b);
    case Op::sub: return a.minus(b);
    case Op::mul:
      if (b.terms.empty()) return a.times(b.constant);
      return a.terms.empty() ? std::optional(b.times(a.constant)) : std::nullopt;
    case Op::shl:
      if (!b.terms.empty() || b.constant < 0 || b.constant > 62) return std::nullopt;
      return a.times(std::int64_t{1} << b.constant);
    default: return std::nullopt;
  }
}

std::uint64_t AffineForms::key_of(Value a, Value b) {
  return std::uint64_t{std::min(a, b)} << 32U | std::max(a, b);
}

std::optional<std::int64_t> AffineForms::number(Value value) {
  const Inst& inst = kernel_[value];
  if (inst.op == Op::constant) return ir::whole_value(inst.imm, inst.type);
  if (inst.op != Op::param || !arguments_) return std::nullopt;
  used_arguments_ = true;
  return ir::whole_value(arguments_(inst.imm), inst.type);
}

bool AffineForms::is_in_reach(DType type) const {
  return type == i64 || (reach_ == Reach::all_integers && is_integer(type)) ||
         (reach_ == Reach::doubles && type == f64);
}

Affine AffineForms::expand(Value value) {
  const Inst& inst = kernel_[value];
  if (!is_in_reach(inst.type)) return Affine::of(value);
  if (inst.op == Op::cast || (inst.op == Op::bitcast && is_integer(inst.type))) {
    const DType from = kernel_[inst.args[0]].type;
    const bool widens = is_integer(from) && size_of(from) <= size_of(inst.type);
    return widens && is_in_reach(from) ? of(inst.args[0]) : Affine::of(value);
  }
  if (!may_be_affine(inst.op)) return Affine::of(value);
  const Affine a = of(inst.args[0]);
  const std::optional<Affine> form = combine(inst.op, a, inst.op == Op::neg ? a : of(inst.args[1]));
  return form && form->terms.size() <= max_affine_terms ? *form : Affine::of(value);
}

Affine AffineForms::of(Value value) {
  if (const std::optional<std::int64_t> known = number(value)) return {.constant = *known};
  if (const auto found = forms_.find(value); found != forms_.end()) return found->second;
  if (depth_ == max_depth) return Affine::of(value);
  ++depth_;
  Affine form = expand(value);
  --depth_;
  return forms_[value] = std::move(form);
}

bool AffineForms::are_same(Value a, Value b) {
  if (a == b) return true;
  if (a == no_value || b == no_value || depth_ == max_depth) return false;
  if (const auto found = same_.find(key_of(a, b)); found != same_.end()) return found->second;
  const Inst& x = kernel_[a];
  const Inst& y = kernel_[b];
  if (x.type != y.type) return false;
  if (is_leaf(x.op) || is_leaf(y.op)) {
    if (x.op == y.op && x.imm == y.imm) return true;
    const std::optional<std::int64_t> known = number(a);
    return known && known == number(b);
  }
  const bool repeatable = is_scalar_op(x.op) || (x.op == Op::load && !kernel_.buffers[x.imm].written);
  if (!repeatable || x.op != y.op || x.imm != y.imm) return false;
  ++depth_;
  const bool same = std::ranges::equal(x.args, y.args, [this](Value p, Value q) { return are_same(p, q); });
  --depth_;
  return same_[key_of(a, b)] = same;
}

std::optional<std::int64_t> AffineForms::difference(Value a, Value b) {
  const Affine sum = of(a).minus(of(b));
  Affine merged{.constant = sum.constant, .wrapped = sum.wrapped};
  for (const Affine::Term& term : sum.terms) {
    const auto twin = std::ranges::find_if(
        sum.terms, [&](const Affine::Term& other) { return are_same(other.atom, term.atom); });
    merged = merged.plus(Affine::of(twin->atom), term.scale);
  }
  // Doubles do not wrap as the form did.
  if (!merged.terms.empty() || (merged.wrapped && reach_ == Reach::doubles)) return std::nullopt;
  return merged.constant;
}

}  // namespace weft::analysis
