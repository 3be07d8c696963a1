#include "schedule/cpu/lane_patterns.h"

#include <algorithm>
#include <numeric>

#include "analysis/indices.h"
#include "schedule/cpu/plan.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

/// Offsets stay far from overflow.
constexpr std::int64_t largest_factor = std::int64_t{1} << 26;

bool is_modest(std::int64_t number) { return number > -largest_factor && number < largest_factor; }

class PatternFinder {
 public:
  PatternFinder(const ir::Kernel& kernel, const Plan& plan)
      : kernel_(kernel), plan_(plan), lanes_(most_lanes / plan.period * plan.period) {}

  [[nodiscard]] std::optional<LanePattern> pattern_of(Value index) const {
    LanePattern pattern{std::vector<unsigned>(lanes_), std::vector<std::int64_t>(lanes_)};
    const analysis::Stride& stride = plan_.lanes.strides[index];
    if (stride.dense() || !(plan_.period == 1 ? fill_along_axis(pattern, index) : fill(pattern, index)))
      return std::nullopt;
    const unsigned vectors = (lanes_ - 1) / plan_.width + 1;
    for (unsigned first = 0; first < lanes_; first += plan_.width) {
      const unsigned last = std::min(first + plan_.width, lanes_);
      pattern.windows += static_cast<double>(pattern.windows_of(first, last, plan_.width).size()) / vectors;
      pattern.runs += static_cast<double>(pattern.runs_of(first, last).size()) / vectors;
    }
    // With one axis, the alternative is a strided access. With several it is a gather, which costs more.
    const double most = plan_.period == 1 ? 0.5 * plan_.width : std::max(0.75 * plan_.width, 2.0);
    return pattern.windows <= most ? std::optional(pattern) : std::nullopt;
  }

 private:
  /// Groups start at multiples of half the width, since a border's vectors may have half as many lanes as the
  /// interior's. So a quotient or remainder by a divisor of that has a pattern too.
  bool fill_along_axis(LanePattern& pattern, Value index) const {
    const bool is_affine = plan_.lanes.strides[index].affine();
    for (const auto& [atom, scale] : (is_affine ? analysis::Affine::of(index) : indices_.form(index)).terms) {
      const std::optional<std::int64_t> step = plan_.lanes.strides[atom].step;
      if (step == 0) continue;
      if (!is_modest(scale)) return false;
      if (step && is_modest(*step)) {
        for (unsigned lane = 0; lane < lanes_; ++lane) pattern.offsets[lane] += scale * *step * lane;
        continue;
      }
      const ir::Inst& inst = kernel_[atom];
      if (inst.op != Op::div && inst.op != Op::rem) return false;
      const std::int64_t divisor = kernel_.known(inst.args[1]).value_or(0);
      const analysis::Affine dividend = indices_.form(inst.args[0]);
      if (divisor < 1 || plan_.width / 2 % divisor != 0 || dividend.terms.size() != 1 ||
          dividend.terms[0].scale != 1 || !is_lane_position(dividend.terms[0].atom) ||
          dividend.constant < 0 || !is_modest(dividend.constant))
        return false;
      const auto in_lane = [&](std::int64_t lane) {
        return inst.op == Op::div ? (lane + dividend.constant) / divisor
                                  : (lane + dividend.constant) % divisor;
      };
      for (unsigned lane = 0; lane < lanes_; ++lane)
        pattern.offsets[lane] += scale * (in_lane(lane) - in_lane(0));
    }
    return true;
  }

  [[nodiscard]] bool is_lane_position(Value v) const {
    return kernel_[v].op == Op::index && kernel_[v].imm == plan_.lane_axis;
  }

  bool fill(LanePattern& pattern, Value index) const {
    // The axes along which some term changes in a way that only the running kernel knows.
    std::set<std::size_t> opaque;
    for (const auto& [atom, scale] : indices_.form(index).terms) {
      if (plan_.lanes.strides[atom].uniform()) continue;
      const bool is_position = is_lane_position(atom);
      if (!is_position && !plan_.periodic.contains(atom)) {
        pattern.is_exact = false;
        for (std::size_t axis = 0; axis <= plan_.lane_axis; ++axis) {
          if (!indices_.strides_along(axis)[atom].uniform()) opaque.insert(axis);
        }
        continue;
      }
      for (unsigned lane = 0; lane < lanes_; ++lane) {
        const std::int64_t number =
            is_position ? lane / plan_.period
                        : ir::from_bits<std::int64_t>(plan_.periodic.at(atom)[lane % plan_.period]);
        if (!is_modest(number) || !is_modest(scale)) return false;
        pattern.offsets[lane] += number * scale;
      }
    }
    for (unsigned lane = lanes_; lane-- > 0;) {
      unsigned& anchor = pattern.anchors[lane];
      const auto agrees = [&](std::size_t axis) {
        return position_of_lane(kernel_, plan_, axis, anchor) == position_of_lane(kernel_, plan_, axis, lane);
      };
      while (!std::ranges::all_of(opaque, agrees)) ++anchor;
      pattern.offsets[lane] -= pattern.offsets[anchor];
    }
    return true;
  }

  const ir::Kernel& kernel_;
  const Plan& plan_;
  unsigned lanes_;
  analysis::Indices indices_{kernel_};
};

}  // namespace

std::vector<Window> LanePattern::windows_of(unsigned first, unsigned last, unsigned width) const {
  std::vector<unsigned> order(last - first);
  std::iota(order.begin(), order.end(), first);
  std::ranges::sort(order, {}, [&](unsigned lane) { return std::pair(anchors[lane], offsets[lane]); });
  std::vector<Window> found;
  for (const unsigned lane : order) {
    if (found.empty() || found.back().anchor != anchors[lane] || offsets[lane] >= found.back().start + width)
      found.push_back({.anchor = anchors[lane], .start = offsets[lane]});
    found.back().length = static_cast<unsigned>(offsets[lane] - found.back().start + 1);
    found.back().lanes.push_back(lane - first);
  }
  return found;
}

std::vector<Window> LanePattern::runs_of(unsigned first, unsigned last) const {
  std::vector<Window> found;
  for (unsigned lane = first; lane < last; ++lane) {
    if (lane == first || anchors[lane] != anchors[lane - 1] || offsets[lane] != offsets[lane - 1] + 1)
      found.push_back({.anchor = anchors[lane], .start = offsets[lane]});
    ++found.back().length;
    found.back().lanes.push_back(lane - first);
  }
  return found;
}

std::map<Value, std::vector<ir::Bits>> find_periodic(const ir::Kernel& kernel, const Plan& plan) {
  std::map<Value, std::vector<ir::Bits>> found;
  for (Value v = 0; plan.period > 1 && v < kernel.size(); ++v) {
    const ir::Inst& inst = kernel[v];
    const auto operands = std::span(inst.args).first(inst.arity());
    const bool follows = is_scalar_op(inst.op) && !is_math(inst.op) &&
                         std::ranges::all_of(operands, [&](Value x) { return found.contains(x); });
    for (unsigned lane = 0; lane < plan.period; ++lane) {
      if (inst.op == Op::constant) found[v].push_back(inst.imm);
      if (inst.op == Op::index && inst.imm < plan.lane_axis)
        found[v].push_back(ir::to_bits(position_of_lane(kernel, plan, inst.imm, lane)));
      if (!follows) continue;
      std::array<ir::Bits, 3> x{};
      std::ranges::transform(operands, x.begin(), [&](Value operand) { return found[operand][lane]; });
      found[v].push_back(ir::evaluate(inst.op, kernel[operands.back()].type, inst.type, x));
    }
  }
  std::erase_if(found, [&](const auto& entry) { return plan.lanes.strides[entry.first].uniform(); });
  return found;
}

std::map<Value, LanePattern> find_patterns(const ir::Kernel& kernel, const Plan& plan) {
  const PatternFinder finder(kernel, plan);
  std::map<Value, LanePattern> patterns;
  for (const ir::Inst& inst : kernel.insts) {
    if (!may_follow_pattern(inst, plan) || patterns.contains(inst.args[0])) continue;
    if (auto pattern = finder.pattern_of(inst.args[0])) patterns.emplace(inst.args[0], std::move(*pattern));
  }
  return patterns;
}

}  // namespace weft::cpu
