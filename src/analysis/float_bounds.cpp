#include "analysis/float_bounds.h"

#include <algorithm>
#include <cmath>

namespace weft::analysis {
namespace {

using ir::Inst;
using ir::Op;
using ir::Value;

constexpr int max_depth = 6;
constexpr double infinity = std::numeric_limits<double>::infinity();

struct Interval {
  double low = -infinity;
  double high = infinity;
  bool may_be_nan = true;

  [[nodiscard]] bool is_finite() const { return !may_be_nan && low > -infinity && high < infinity; }
};

double number_of(const Inst& constant) {
  return ir::from_bits<double>(ir::convert(constant.imm, constant.type, f64));
}

Interval negated(const Interval& a) { return {-a.high, -a.low, a.may_be_nan}; }

/// An operand that may be NaN does not raise the other's lower bound.
Interval larger(const Interval& a, const Interval& b) {
  double low = std::max(a.low, b.low);
  if (a.may_be_nan) low = b.low;
  if (b.may_be_nan) low = std::min(low, a.low);
  return {low, std::max(a.high, b.high), a.may_be_nan && b.may_be_nan};
}

struct Search {
  const ir::Kernel& kernel;
  const RangeOf& range_of;

  [[nodiscard]] Interval interval(Value value, int depth) const {
    const Range range = range_of(value);
    if (range.known()) return {static_cast<double>(range.low), static_cast<double>(range.high), false};
    return interval(kernel[value], depth);
  }

  [[nodiscard]] Interval interval(const Inst& inst, int depth) const {
    if (inst.op == Op::constant && !std::isnan(number_of(inst)))
      return {number_of(inst), number_of(inst), false};
    if (depth == 0) return {};
    const auto operand = [&](int k) { return interval(inst.args.at(k), depth - 1); };
    if (is_rounding(inst.op)) {
      const Interval a = operand(0);
      return {std::floor(a.low), std::ceil(a.high), a.may_be_nan};
    }
    switch (inst.op) {
      case Op::max: return larger(operand(0), operand(1));
      case Op::min: return negated(larger(negated(operand(0)), negated(operand(1))));
      case Op::add:
      case Op::sub:
      case Op::mul: {
        const Interval a = inst.fast ? Interval{} : operand(0);
        return a.is_finite() ? over_corners(inst, a, operand(1)) : Interval{};
      }
      default: return {};
    }
  }

  /// Rounding never reverses an order, so the extremes are the operation's own results at the corners.
  [[nodiscard]] static Interval over_corners(const Inst& inst, const Interval& a, const Interval& b) {
    if (!b.is_finite()) return {};
    const auto at = [&](double x, double y) {
      const std::array operands{ir::convert(ir::to_bits(x), f64, inst.type),
                                ir::convert(ir::to_bits(y), f64, inst.type)};
      return number_of({.type = inst.type, .imm = evaluate(inst.op, inst.type, inst.type, operands)});
    };
    const auto [low, high] =
        std::minmax({at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)});
    return {low, high, false};
  }

  [[nodiscard]] bool integral(const Inst& inst, int depth) const {
    if (!is_float(inst.type) || is_rounding(inst.op)) return true;
    if (inst.op == Op::constant) return std::floor(number_of(inst)) == number_of(inst);
    const auto operand = [&](int k) {
      const Value value = inst.args.at(k);
      return range_of(value).known() || (depth > 0 && integral(kernel[value], depth - 1));
    };
    switch (inst.op) {
      case Op::neg:
      case Op::abs:
      case Op::copysign:
      case Op::cast: return operand(0);
      // A result is rounded only where floats are too far apart to have fractions.
      case Op::add:
      case Op::sub:
      case Op::mul:
      case Op::rem:
      case Op::min:
      case Op::max: return operand(0) && operand(1);
      case Op::select: return operand(1) && operand(2);
      default: return false;
    }
  }
};

}  // namespace

Range bounds_of_float(const ir::Kernel& kernel, const Inst& inst, const RangeOf& range_of) {
  constexpr double vast = 0x1p62;
  const Interval found = Search{kernel, range_of}.interval(inst, max_depth);
  if (found.may_be_nan || std::abs(found.low) > vast || std::abs(found.high) > vast) return {};
  return {static_cast<std::int64_t>(std::floor(found.low)), static_cast<std::int64_t>(std::ceil(found.high))};
}

bool is_integral(const ir::Kernel& kernel, const Inst& inst, const RangeOf& range_of) {
  return Search{kernel, range_of}.integral(inst, max_depth);
}

}  // namespace weft::analysis
