#include "analysis/ranges.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <utility>

#include "analysis/float_bounds.h"
#include "ir/structure.h"
#include "ir/whole.h"

namespace weft::analysis {
namespace {

using ir::Inst;
using ir::Kernel;
using ir::no_value;
using ir::Op;
using ir::Value;
using Wide = __int128_t;

Wide magnitude(Range a) { return std::max(-Wide{a.low}, Wide{a.high}); }

/// For an operation whose extremes lie at the corners.
template <class F>
Range over_corners(Range a, Range b, F f) {
  const auto [low, high] =
      std::minmax({f(a.low, b.low), f(a.low, b.high), f(a.high, b.low), f(a.high, b.high)});
  return range_between(low, high);
}

Range range_of_quotient(Range a, Range b) {
  if (!b.contains(0)) return over_corners(a, b, std::divides<Wide>());
  return b.low == 0 ? hull(a, {0, 0}) : range_between(-magnitude(a), magnitude(a));
}

Range range_of_remainder(Range a, Range b) {
  const Wide most = std::max<Wide>(magnitude(b) - 1, 0);
  return range_between(std::clamp<Wide>(a.low, -most, 0), std::clamp<Wide>(a.high, 0, most));
}

Range range_of_bits(Op op, Range a, Range b) {
  if (op == Op::bit_and && (a.low >= 0 || b.low >= 0)) {
    return {0, std::min(a.low >= 0 ? a.high : b.high, b.low >= 0 ? b.high : a.high)};
  }
  if (a.low < 0 || b.low < 0) return {};
  return range_between(0,
                       (Wide{1} << std::bit_width(static_cast<std::uint64_t>(std::max(a.high, b.high)))) - 1);
}

Range range_of_type(DType type) { return is_float(type) || type == u64 ? Range{} : exact_range(type); }

/// A result that does not fit has wrapped or been rounded.
Range fitted(Range range, DType type) {
  return range.within(exact_range(type)) ? range : range_of_type(type);
}

Range range_of_cast(Range source, DType to) {
  if (!source.known() || to == boolean || is_float(to)) return fitted(source, to);
  const Range target = exact_range(to);
  return {std::clamp(source.low, target.low, target.high), std::clamp(source.high, target.low, target.high)};
}

Range range_of_rounding(const Kernel& kernel, Value operand, const auto& ranges) {
  const Inst& quotient = kernel[operand];
  if (quotient.op != Op::div) return ranges[operand];
  return ranges[quotient.args[1]].low >= 1 ? hull(ranges[quotient.args[0]], {0, 0}) : Range{};
}

Range range_of_scalar(const Kernel& kernel, const Inst& inst, const auto& ranges) {
  const Range a = ranges[inst.args[0]];
  const Range b = ranges[inst.args.at(inst.arity() > 1 ? 1 : 0)];
  if (inst.op == Op::select) return hull(b, ranges[inst.args[2]]);
  if (inst.op == Op::cast) return range_of_cast(a, inst.type);
  if (inst.op == Op::bitcast) return is_float(inst.type) || is_float(kernel[inst.args[0]].type) ? Range{} : a;
  if (is_rounding(inst.op)) return range_of_rounding(kernel, inst.args[0], ranges);
  if (is_float(inst.type) && (inst.op == Op::div || (inst.op == Op::rem && b.contains(0)))) return {};
  if (inst.type != i64 && !(a.known() && b.known())) return {};
  for (int side = 0; inst.op == Op::mul && inst.type == i64 && side < 2; ++side) {
    // x / n * n lies between 0 and x, however little is known of n.
    const Inst& quotient = kernel[inst.args.at(side)];
    if (quotient.op == Op::div && quotient.args[1] == inst.args.at(1 - side))
      return hull(ranges[quotient.args[0]], {0, 0});
  }
  return range_of_arithmetic(inst.op, a, b);
}

/// For a float that is whole because it was rounded, and small because it was clamped.
Range range_of_clamped(const Kernel& kernel, const Inst& inst, const RangeOf& range_of) {
  if (inst.op == Op::cast && inst.type == i64 && is_float(kernel[inst.args[0]].type))
    return bounds_of_float(kernel, kernel[inst.args[0]], range_of);
  if (!is_float(inst.type) || (!is_rounding(inst.op) && inst.op != Op::min && inst.op != Op::max)) return {};
  return is_integral(kernel, inst, range_of) ? bounds_of_float(kernel, inst, range_of) : Range{};
}

Range counting_to(Range count) { return {0, std::max<std::int64_t>(count.high, 1) - 1}; }

Range range_from_operands(const Kernel& kernel, const Inst& inst, const auto& ranges) {
  Range range;
  if (is_scalar_op(inst.op)) {
    if (inst.type != boolean) range = range_of_scalar(kernel, inst, ranges);
    if (!range.known()) range = range_of_clamped(kernel, inst, [&](Value value) { return ranges[value]; });
  } else if (inst.op == Op::constant) {
    if (const auto whole = ir::whole_value(inst.imm, inst.type)) range = {*whole, *whole};
  } else if (inst.op == Op::param && kernel.params[inst.imm].bounded) {
    const ir::Param& param = kernel.params[inst.imm];
    range = is_float(inst.type) ? Range{param.low, param.high}
                                : range_of_cast({param.low, param.high}, inst.type);
  } else if (inst.op == Op::index) {
    const Value extent = kernel.domain[inst.imm];
    range = counting_to(extent < ranges.size() ? ranges[extent] : Range{});
    range.high = std::min(range.high, ir::max_elements - 1);
  } else if (inst.op == Op::for_ || inst.op == Op::reduce) {
    range = counting_to(ranges[inst.args[0]]);
  } else if (inst.op == Op::read) {
    range = ranges[inst.args[0]];
  }
  return fitted(range, inst.type);
}

/// Stands in for a table of ranges, and works out only the entries that are read.
class LaunchRanges {
 public:
  LaunchRanges(const Kernel& kernel, const Arguments& arguments) : kernel_(kernel), arguments_(arguments) {}

  [[nodiscard]] std::size_t size() const { return kernel_.size(); }

  Range operator[](Value value) const {
    constexpr int max_depth = 12;
    Inst inst = kernel_[value];
    if (depth_ == max_depth) return range_of_type(inst.type);
    if (const auto found = found_.find(value); found != found_.end()) return found->second;
    if (inst.op == Op::param) inst = {.type = inst.type, .imm = arguments_(inst.imm)};
    ++depth_;
    const Range range = range_from_operands(kernel_, inst, *this);
    --depth_;
    return found_[value] = range;
  }

 private:
  const Kernel& kernel_;
  const Arguments& arguments_;
  mutable int depth_ = 0;
  mutable std::map<Value, Range> found_;
};

/// Finds what each var may hold, from the ranges of what is written to it.
class VarBounder {
 public:
  explicit VarBounder(const Kernel& kernel) : kernel_(kernel), parents_(find_parents(kernel)) {}

  /// Returns whether any var's range changed.
  bool bound(std::vector<Range>& ranges) const {
    std::vector<Range> assigned(kernel_.size());
    std::vector<Range> added(kernel_.size(), Range{0, 0});
    for (Value at = 0; at < kernel_.size(); ++at) {
      const Inst& inst = kernel_[at];
      if (inst.op == Op::var) assigned[at] = ranges[inst.args[0]];
      if (inst.op != Op::write) continue;
      const Value var = inst.args[0];
      if (const Range step = step_of(inst.args[1], var, ranges, 6 * branching); step.known()) {
        const Range total = range_of_arithmetic(Op::mul, step, {0, runs(at, var, ranges)});
        added[var] = range_of_arithmetic(Op::add, added[var], total);
      } else {
        assigned[var] = hull(assigned[var], ranges[inst.args[1]]);
      }
    }
    bool changed = false;
    for (Value at = 0; at < kernel_.size(); ++at) {
      if (kernel_[at].op != Op::var) continue;
      const Range range = fitted(range_of_arithmetic(Op::add, assigned[at], added[at]), kernel_[at].type);
      changed = std::exchange(ranges[at], range) != range || changed;
    }
    return changed;
  }

 private:
  /// A search may follow this many added constants for each choice that it makes.
  static constexpr int branching = 64;

  /// How far `value`, and each sum on the way to it, lies from something that the var held.
  [[nodiscard]] Range step_of(Value value, Value var, std::span<const Range> ranges, int depth) const {
    const Inst& inst = kernel_[value];
    if (inst.op == Op::read && inst.args[0] == var) return {0, 0};
    if (depth <= 0 || inst.arity() < 2) return {};
    const int cost = kernel_[inst.args[1]].op == Op::constant && inst.op != Op::select ? 1 : branching;
    const auto step = [&](int k) { return step_of(inst.args.at(k), var, ranges, depth - cost); };
    if (inst.op == Op::select) return hull(step(1), step(2));
    if (inst.op != Op::add && inst.op != Op::sub) return {};
    for (int k = 0; k < (inst.op == Op::add ? 2 : 1); ++k) {
      const Range before = step(k);
      const Range addend = ranges[inst.args.at(1 - k)];
      if (before.known() && addend.known()) return hull(before, range_of_arithmetic(inst.op, before, addend));
    }
    return {};
  }

  /// How often a write can run in one life of its var.
  [[nodiscard]] std::int64_t runs(Value write, Value var, std::span<const Range> ranges) const {
    constexpr Wide never_reached = Wide{1} << 50;
    Wide count = 1;
    for (Value region = parents_[write]; region != parents_[var]; region = parents_[region]) {
      if (!is_loop(kernel_[region].op)) continue;
      const Wide trips = kernel_[region].op == Op::loop ? never_reached : Wide{ranges[region].high} + 1;
      count = std::min(count * trips, never_reached);
    }
    return static_cast<std::int64_t>(count);
  }

  const Kernel& kernel_;
  std::vector<Value> parents_;
};

}  // namespace

Range exact_range(DType type) {
  return with_type(type, []<class T>(T) {
    constexpr auto high =
        static_cast<std::int64_t>((Wide{1} << std::min(std::numeric_limits<T>::digits, 63)) - 1);
    if (std::floating_point<T>) return Range{-high, high};
    return Range{std::is_signed_v<T> ? -high - 1 : 0, high};
  });
}

Range range_between(Wide low, Wide high) {
  if (low < Range{}.low || high > Range{}.high) return {};
  return {static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)};
}

Range hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

Range range_of_arithmetic(Op op, Range a, Range b) {
  switch (op) {
    case Op::neg: return range_between(-Wide{a.high}, -Wide{a.low});
    case Op::abs: return range_between(std::max({Wide{a.low}, -Wide{a.high}, Wide{0}}), magnitude(a));
    case Op::add: return over_corners(a, b, std::plus<Wide>());
    case Op::sub: return over_corners(a, b, std::minus<Wide>());
    case Op::mul: return over_corners(a, b, std::multiplies<Wide>());
    case Op::div: return range_of_quotient(a, b);
    case Op::rem: return range_of_remainder(a, b);
    case Op::min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: return range_of_bits(op, a, b);
    case Op::shl:
    case Op::shr:
      if (!b.within({0, 62})) return {};
      return over_corners(a, b, [op](Wide x, Wide n) { return op == Op::shl ? x * (Wide{1} << n) : x >> n; });
    default: return {};
  }
}

Range range_of(const Kernel& kernel, const Inst& inst, std::span<const Range> ranges) {
  return range_from_operands(kernel, inst, ranges);
}

Range range_in_launch(const Kernel& kernel, Value value, const Arguments& arguments) {
  return LaunchRanges(kernel, arguments)[value];
}

std::vector<Range> find_ranges(const Kernel& kernel) {
  // Every round is sound on its own. Later ones see through vars that are set from other vars.
  constexpr int rounds = 3;
  const VarBounder vars(kernel);
  std::vector<Range> ranges(kernel.size());
  for (int round = 0;; ++round) {
    for (Value at = 0; at < kernel.size(); ++at) {
      if (round == 0 || kernel[at].op != Op::var) ranges[at] = range_of(kernel, kernel[at], ranges);
    }
    if (round == rounds || !vars.bound(ranges)) return ranges;
  }
}

}  // namespace weft::analysis
