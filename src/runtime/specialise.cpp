#include "runtime/specialise.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "ir/whole.h"

namespace weft::runtime {
namespace {

/// Bounds that cover some values and their likely successors, if all are modest whole numbers.
std::optional<ir::Param> covering(const ir::Param& declared, std::span<const ir::Bits> values) {
  constexpr std::int64_t limit = std::numeric_limits<std::int32_t>::max();
  std::int64_t least = limit;
  for (const ir::Bits value : values) {
    const auto whole = ir::whole_value(value, declared.type);
    if (!whole || *whole < -limit || *whole > limit) return std::nullopt;
    least = std::min(least, *whole);
  }
  ir::Param param = declared;
  param.bounded = true;
  param.low = least < 0 ? -limit : std::min<std::int64_t>(least, 1);
  param.high = limit;
  if (declared.bounded) {
    param.low = std::max(param.low, declared.low);
    param.high = std::min(param.high, declared.high);
  }
  return param;
}

}  // namespace

Assumptions::Assumptions(const ir::Kernel& kernel, std::span<const ir::Bits> scalars) {
  for (std::size_t k = 0; k < scalars.size(); ++k) {
    const ir::Param& param = kernel.params[k];
    if (param.bakeable && (!is_float(param.type) || ir::whole_value(scalars[k], param.type))) {
      baked_.push_back({k, scalars[k]});
    }
  }
}

Assumptions Assumptions::widened(const ir::Kernel& kernel,
                                 std::span<const std::vector<ir::Bits>> later) const {
  Assumptions wider;
  std::map<std::pair<DType, std::vector<ir::Bits>>, std::size_t> first_with_history;
  for (const auto& [k, before] : baked_) {
    const ir::Param& param = kernel.params[k];
    std::vector history{before};
    for (const std::vector<ir::Bits>& scalars : later) history.push_back(scalars[k]);
    if (std::ranges::count(history, before) == std::ssize(history)) {
      wider.baked_.push_back({k, before});
      continue;
    }
    const auto [first, fresh] = first_with_history.try_emplace({param.type, history}, k);
    if (!fresh) {
      wider.merged_.push_back({k, first->second});
    } else if (const auto bounds = covering(param, history)) {
      wider.bounded_.push_back({k, *bounds});
    }
  }
  return wider;
}

bool Assumptions::hold_for(std::span<const ir::Bits> scalars) const {
  using std::ranges::all_of;
  return all_of(baked_, [&](const Baked& b) { return scalars[b.param] == b.value; }) &&
         all_of(merged_, [&](const Merged& m) { return scalars[m.param] == scalars[m.equal]; }) &&
         all_of(bounded_, [&](const Bounded& b) { return within_bounds(b.bounds, scalars[b.param]); });
}

ir::Kernel Assumptions::applied_to(ir::Kernel kernel) const {
  std::vector<std::pair<ir::Op, std::uint64_t>> replacement(kernel.params.size());
  for (std::size_t k = 0; k < replacement.size(); ++k) replacement[k] = {ir::Op::param, k};
  for (const auto& [param, value] : baked_) replacement[param] = {ir::Op::constant, value};
  for (const auto& [param, equal] : merged_) replacement[param].second = equal;
  for (const auto& [param, bounds] : bounded_) kernel.params[param] = bounds;
  for (ir::Inst& inst : kernel.insts) {
    if (inst.op == ir::Op::param) std::tie(inst.op, inst.imm) = replacement[inst.imm];
  }
  return kernel;
}

bool gains_from_assumptions(const ir::Kernel& kernel) {
  using ir::Op;
  return std::ranges::any_of(kernel.insts, [&](const ir::Inst& inst) {
    if (inst.op == Op::for_ || inst.op == Op::reduce) return true;
    if (inst.type != i64) return false;
    return inst.op == Op::div || inst.op == Op::rem ||
           (inst.op == Op::cast && is_float(kernel[inst.args[0]].type));
  });
}

}  // namespace weft::runtime
