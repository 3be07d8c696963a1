#include "schedule/cpu/gathers.h"

#include <algorithm>

#include "ir/structure.h"

namespace weft::cpu {
namespace {

using analysis::Affine;
using analysis::Range;
using ir::Op;
using ir::Value;

/// The integers that come from memory or from floats. The others are clamped or wrapped positions, which are
/// nearly always consecutive.
std::vector<bool> find_data(const ir::Kernel& kernel, const Plan& plan) {
  std::vector<bool> is_data(kernel.size());
  for (Value v = 0; v < kernel.size(); ++v) {
    const ir::Inst& inst = kernel[v];
    if (!plan.lanes.strides[v].varying()) continue;
    is_data[v] = !is_scalar_op(inst.op) || is_float(inst.type);
    for_each_operand(inst, [&](Value operand) { is_data[v] = is_data[v] || is_data[operand]; });
  }
  return is_data;
}

class Finder {
 public:
  Finder(const ir::Kernel& kernel, const analysis::Indices& indices, const Plan& plan)
      : kernel_(kernel), indices_(indices), plan_(plan), ranges_(indices.ranges()) {}

  std::map<Value, Gather> run() && {
    const std::vector<bool> is_data = find_data(kernel_, plan_);
    for (Value v = 0; v < kernel_.size(); ++v) {
      const ir::Inst& inst = kernel_[v];
      for (; !narrowed_.empty() && !dominates(narrowed_.back().check, v); narrowed_.pop_back())
        ranges_[narrowed_.back().value] = narrowed_.back().before;
      if (inst.op == Op::check) learn(inst.args[0], v, 4);
      if (inst.op != Op::load || !is_data[inst.args[0]]) continue;
      // Runs and windows stray beyond what the kernel asks for.
      if (kernel_.buffers[inst.imm].padded && !kernel_.buffers[inst.imm].written) add(v);
    }
    return std::move(gathers_);
  }

 private:
  struct Narrowed {
    Value check;
    Value value;
    Range before;
  };

  [[nodiscard]] bool dominates(Value earlier, Value later) const {
    const Value region = indices_.parent(earlier);
    return region == ir::no_value || later < kernel_.closer(region);
  }

  void learn(Value condition, Value check, int depth) {
    const ir::Inst& test = kernel_[condition];
    if (test.op == Op::bit_and && depth > 0)
      for_each_operand(test, [&](Value operand) { learn(operand, check, depth - 1); });
    if (test.op != Op::in_range || kernel_[test.args[0]].type != i64) return;
    const Affine sum = indices_.form(test.args[0]);
    const Range extent = ranges_[test.args[1]];
    if (sum.terms.size() != 1 || sum.terms[0].scale != 1 || extent.low < 0) return;
    const Range passed =
        analysis::range_between(-__int128_t{sum.constant}, __int128_t{extent.high} - 1 - sum.constant);
    Range& range = ranges_[sum.terms[0].atom];
    const Range both{std::max(range.low, passed.low), std::min(range.high, passed.high)};
    if (both.low > both.high) return;
    narrowed_.push_back({check, sum.terms[0].atom, range});
    range = both;
  }

  /// Whether a load can be made part of an earlier gather's run, which it then is.
  static bool join(Gather& gather, Value load, std::int64_t constant) {
    constexpr std::int64_t longest_run = 4;
    const __int128_t place = __int128_t{constant} - gather.base.constant;
    if (place >= longest_run || gather.length - place > longest_run) return false;
    if (place < 0) {
      for (auto& [other, its_place] : gather.loads) its_place += static_cast<unsigned>(-place);
      gather.length += static_cast<unsigned>(-place);
      gather.base.constant = constant;
    }
    gather.loads[load] = static_cast<unsigned>(constant - gather.base.constant);
    gather.length = std::max(gather.length, gather.loads[load] + 1);
    return true;
  }

  void add(Value load) {
    const Affine index = indices_.form(kernel_[load].args[0]);
    Gather gather{.base = {.constant = index.constant}, .loads = {{load, 0}}};
    std::vector<std::int64_t> key{static_cast<std::int64_t>(kernel_[load].imm)};
    for (const Affine::Term& term : index.terms) {
      (plan_.lanes.strides[term.atom].uniform() ? gather.base : gather.offset).terms.push_back(term);
      key.insert(key.end(), {term.atom, term.scale});
    }
    if (gather.offset.terms.empty()) return;
    std::vector<Value>& alike = alike_[key];
    std::erase_if(alike, [&](Value earlier) { return !dominates(earlier, load); });
    for (const Value earlier : alike) {
      if (join(gathers_[earlier], load, index.constant)) return;
    }
    const auto [low, high] = gather.offset.extremes(ranges_);
    gather.range = analysis::range_between(low, high);
    gathers_[load] = std::move(gather);
    alike.push_back(load);
  }

  const ir::Kernel& kernel_;
  const analysis::Indices& indices_;
  const Plan& plan_;
  /// As they are at the point that the search has reached.
  std::vector<Range> ranges_;
  std::vector<Narrowed> narrowed_;
  std::map<Value, Gather> gathers_;
  /// The gathers of each buffer and sum of terms.
  std::map<std::vector<std::int64_t>, std::vector<Value>> alike_;
};

}  // namespace

std::map<Value, Gather> find_gathers(const ir::Kernel& kernel, const analysis::Indices& indices,
                                     const Plan& plan) {
  const auto gathers = [&](const ir::Inst& inst) {
    return inst.op == Op::load && plan.lanes.strides[inst.args[0]].varying();
  };
  if (plan.compact || std::ranges::none_of(kernel.insts, gathers)) return {};
  return Finder(kernel, indices, plan).run();
}

}  // namespace weft::cpu
