#include "runtime/specialise.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "ir/whole.h"

namespace weft::runtime {
namespace {

/// Bounds that cover two values and their likely successors, if both are modest whole numbers.
std::optional<ir::Param> covering(const ir::Param& declared, ir::Bits first, ir::Bits second) {
  constexpr std::int64_t limit = std::numeric_limits<std::int32_t>::max();
  const auto a = ir::whole_value(first, declared.type);
  const auto b = ir::whole_value(second, declared.type);
  if (!a || !b || std::min(*a, *b) < -limit || std::max(*a, *b) > limit) return std::nullopt;
  const std::int64_t least = std::min(*a, *b);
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

Assumptions Assumptions::widened(const ir::Kernel& kernel, std::span<const ir::Bits> scalars) const {
  Assumptions wider;
  std::map<std::tuple<DType, ir::Bits, ir::Bits>, std::size_t> first_with_history;
  for (const auto& [k, before] : baked_) {
    const ir::Param& param = kernel.params[k];
    if (scalars[k] == before) {
      wider.baked_.push_back({k, before});
      continue;
    }
    const auto [first, fresh] = first_with_history.try_emplace({param.type, before, scalars[k]}, k);
    if (!fresh) {
      wider.merged_.push_back({k, first->second});
    } else if (const auto bounds = covering(param, before, scalars[k])) {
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

}  // namespace weft::runtime
