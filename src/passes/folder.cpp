#include "passes/folder.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace weft::passes {
namespace {

bool commutes(const Inst& inst) {
  switch (inst.op) {
    case Op::add:
    case Op::mul:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::eq:
    case Op::ne: return true;
    // For floats, the first of 0 and -0 wins.
    case Op::min:
    case Op::max: return !is_float(inst.type);
    default: return false;
  }
}

}  // namespace

std::size_t Folder::SignatureHash::operator()(const Signature& signature) const noexcept {
  const auto bytes = std::bit_cast<std::array<char, sizeof signature>>(signature);
  return std::hash<std::string_view>()({bytes.data(), bytes.size()});
}

Value Folder::append(Inst inst) {
  // The builder fills this in when the region closes, which is how is_open tells.
  if (opens_region(inst.op)) inst.imm = 0;
  ranges_.push_back(range_of(out_.kernel, inst, ranges_));
  const Value value = out_.append(inst);
  Facts facts{.region = region()};
  if (inst.op == Op::index) {
    facts.rank = inst.imm == 0 ? 2 : 1;
  } else if (is_expression(inst.op)) {
    for_each_operand(inst, [&](Value operand) { facts.rank = std::max(facts.rank, facts_[operand].rank); });
  } else {
    facts.rank = 2 + out_.open_regions().size();
  }
  facts_.push_back(std::move(facts));
  if (closes_region(inst.op)) constraints_.leave();
  if (opens_region(inst.op)) constraints_.enter();
  constraints_.define(value);
  return value;
}

Value Folder::share(const Inst& inst) {
  const auto args = std::bit_cast<std::array<std::uint64_t, 2>>(inst.args);
  const std::uint64_t kind = static_cast<std::uint64_t>(inst.op) << 16U |
                             static_cast<std::uint64_t>(inst.type) << 8U |
                             static_cast<std::uint64_t>(inst.fast);
  const auto [entry, fresh] = shared_.try_emplace({kind, args[0], args[1], inst.imm});
  if (!fresh && is_open(facts_[entry->second].region)) return entry->second;
  const Value value = entry->second = append(inst);
  find_integer(value);
  return value;
}

Inst Folder::make(Op op, DType type, Value a, Value b, Value c) const {
  return {.op = op, .type = type, .site = out_.site, .args = {a, b, c, no_value}};
}

Value Folder::op(Op op, Value a, Value b, Value c) {
  const DType type =
      scalar_op(op).rule == ir::TypeRule::compare ? boolean : at(op == Op::select ? b : a).type;
  return fold(make(op, type, a, b, c));
}

Value Folder::cast(Value value, DType type) { return fold(make(Op::cast, type, value)); }

Value Folder::constant(DType type, Bits bits) {
  return share({.type = type, .site = out_.site, .imm = bits});
}

bool Folder::is_number(Value value, double number) const {
  return is_constant(value) && at(value).imm == ir::convert(ir::to_bits(number), f64, at(value).type);
}

void Folder::narrow(Value value, Range range) {
  const Range both{std::max(range.low, ranges_[value].low), std::min(range.high, ranges_[value].high)};
  // Bounds can contradict each other only in code that never runs.
  if (both.low <= both.high) ranges_[value] = both;
}

Value Folder::resolve(Value value) {
  const DType type = at(value).type;
  if (is_constant(value)) return value;
  if (const std::optional<bool> known = truth_of(value)) return truth(*known);
  const Range bounds = range(value);
  if (bounds.low != bounds.high || (is_float(type) && bounds.low == 0)) return value;
  return constant(type, ir::convert(ir::to_bits(bounds.low), i64, type));
}

Value Folder::fold(Inst inst) {
  for (Value& arg : inst.args) arg = arg == no_value ? arg : resolve(arg);
  if (!is_scalar_op(inst.op) || is_math(inst.op)) return resolve(share(inst));
  const auto order = [this](Value value) { return std::pair(is_constant(value), value); };
  if (commutes(inst) && order(inst.args[1]) < order(inst.args[0])) std::swap(inst.args[0], inst.args[1]);
  for (const auto rule : {&Folder::fold_constants, &Folder::fold_logic, &Folder::fold_select,
                          &Folder::fold_into_select, &Folder::fold_comparison, &Folder::fold_whole,
                          &Folder::fold_cast, &Folder::fold_float, &Folder::fold_integer}) {
    if (const Value simpler = (this->*rule)(inst); simpler != no_value) return resolve(simpler);
  }
  return resolve(share(inst));
}

Value Folder::fold_constants(const Inst& inst) {
  std::array<Bits, 3> x{};
  for (int k = 0; k < inst.arity(); ++k) {
    if (!is_constant(inst.args.at(k))) return no_value;
    x.at(k) = at(inst.args.at(k)).imm;
  }
  return constant(inst.type, ir::evaluate(inst.op, at(inst.args.at(inst.arity() - 1)).type, inst.type, x));
}

Value Folder::fold_logic(const Inst& inst) {
  const Value a = inst.args[0];
  const Value b = inst.args[1];
  const auto is_all_ones = [&] { return is_constant(b) && at(b).imm == identity_of(Op::bit_and, inst.type); };
  switch (inst.op) {
    case Op::neg:
    case Op::bit_not: return at(a).op == inst.op ? at(a).args[0] : no_value;
    case Op::bit_and: return a == b || is_all_ones() ? a : is_number(b, 0) ? b : no_value;
    case Op::bit_or: return a == b || is_number(b, 0) ? a : is_all_ones() ? b : no_value;
    case Op::bit_xor:
    case Op::shl:
    case Op::shr: return is_number(b, 0) ? a : no_value;
    default: return no_value;
  }
}

Value Folder::fold_cast(const Inst& inst) {
  if (inst.op != Op::cast && inst.op != Op::bitcast) return no_value;
  const Inst source = at(inst.args[0]);
  if (source.type == inst.type) return inst.args[0];
  if (inst.op != Op::cast) return no_value;
  if (source.op == Op::cast) {
    const DType origin = at(source.args[0]).type;
    if (origin == boolean || (origin == f32 && source.type == f64)) return cast(source.args[0], inst.type);
    if (origin == i64 && inst.type == i64 && is_integer(source.type) && source.type != u64) {
      // There and back is a clamp, and often one of its sides is out of reach.
      const Value wide = source.args[0];
      const Range limits = exact_range(source.type);
      if (range(wide).high <= limits.high) return op(Op::max, wide, integer(limits.low));
      if (range(wide).low >= limits.low) return op(Op::min, wide, integer(limits.high));
    }
  }
  if (!is_integer(source.type) || !is_integer(inst.type)) return no_value;
  // A bitcast does not spend time on saturation.
  const Range target = exact_range(inst.type);
  const Range bounds = range(inst.args[0]);
  const bool type_fits = source.type != u64 && exact_range(source.type).within(target);
  if (type_fits || !bounds.known() || !bounds.within(target)) return no_value;
  return share(make(Op::bitcast, inst.type, inst.args[0]));
}

Value Folder::fold_float(const Inst& inst) {
  if (!is_float(inst.type)) return no_value;
  const Value a = inst.args[0];
  const Value b = inst.args[1];
  if (is_rounding(inst.op)) return range(a).known() || is_rounding(at(a).op) ? a : no_value;
  if (inst.op == Op::add) return is_number(b, -0.0) ? a : no_value;
  if (inst.op == Op::sub) return is_number(b, 0.0) ? a : no_value;
  if (inst.op == Op::mul) return is_number(b, 1) ? a : no_value;
  if (inst.op != Op::div || !is_constant(b)) return no_value;
  const auto divisor = ir::from_bits<double>(ir::convert(at(b).imm, inst.type, f64));
  int exponent = 0;
  if (std::abs(std::frexp(divisor, &exponent)) != 0.5 || std::abs(exponent) > 100) return no_value;
  Inst scaled = inst;
  scaled.op = Op::mul;
  scaled.args[1] = constant(inst.type, ir::convert(ir::to_bits(1 / divisor), f64, inst.type));
  return fold(scaled);
}

}  // namespace weft::passes
