#include "schedule/cpu/bundles.h"

#include <algorithm>
#include <functional>

#include "analysis/indices.h"
#include "schedule/cpu/plan.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

/// Accesses with the constants of their subscripts, in the order of those.
using Family = std::vector<std::pair<std::int64_t, Value>>;

/// The suitable accesses that are sure to run together, with no mask, and whose subscripts differ only by a
/// constant. No other access to a written buffer comes between those of a family.
std::vector<Family> find_families(const ir::Kernel& kernel, const Plan& plan,
                                  const std::function<bool(const ir::Inst&)>& suits) {
  constexpr std::int64_t largest_constant = ir::max_elements;
  using Terms = std::vector<std::pair<Value, std::int64_t>>;
  const analysis::Indices indices(kernel);
  std::vector<Family> families;
  // The places in `families` of those that may still grow, by buffer.
  std::map<std::uint64_t, std::map<Terms, std::size_t>> open;
  Value masked_until = 0;
  for (Value v = 0; v < kernel.size(); ++v) {
    const ir::Inst& inst = kernel[v];
    if (family_of(inst.op) == ir::Family::control) open.clear();
    if (opens_region(inst.op) && plan.lanes.divergent[v])
      masked_until = std::max(masked_until, kernel.closer(v));
    if (!is_access(inst.op) || v < masked_until) continue;
    const analysis::Affine form = suits(inst) ? indices.form(inst.args[0]) : analysis::Affine{};
    Terms terms;
    for (const auto& [atom, scale] : form.terms) terms.emplace_back(atom, scale);
    const bool joins =
        !terms.empty() && form.constant > -largest_constant && form.constant < largest_constant;
    std::map<Terms, std::size_t>& own = open[inst.imm];
    if (kernel.buffers[inst.imm].written && !(joins && own.contains(terms))) own.clear();
    if (!joins) continue;
    const auto [entry, is_new] = own.try_emplace(terms, families.size());
    if (is_new) families.emplace_back();
    families[entry->second].emplace_back(form.constant, v);
  }
  for (Family& family : families) std::ranges::sort(family);
  return families;
}

/// The distance between the places of neighbouring lanes, if that is one known number.
std::optional<std::int64_t> step_of(const ir::Inst& access, const Plan& plan) {
  const LanePattern* pattern = plan.pattern_of(access);
  if (pattern == nullptr) return plan.lanes.strides[access.args[0]].step;
  const std::int64_t step = pattern->offsets[1];
  for (unsigned lane = 0; lane < pattern->offsets.size(); ++lane) {
    if (pattern->anchors[lane] != 0 || pattern->offsets[lane] != step * lane) return std::nullopt;
  }
  return step;
}

}  // namespace

std::map<Value, Bundle> find_bundles(const ir::Kernel& kernel, const Plan& plan) {
  const auto suits = [&](const ir::Inst& inst) {
    const analysis::Stride& stride = plan.lanes.strides[inst.args[0]];
    const ir::BufferParam& buffer = kernel.buffers[inst.imm];
    return inst.op == Op::load && stride.affine() && !stride.dense() && !buffer.written && buffer.padded &&
           plan.pattern_of(inst) == nullptr;
  };
  std::map<Value, Bundle> bundles;
  for (const Family& loads : find_families(kernel, plan, suits)) {
    for (auto first = loads.begin(); first != loads.end();) {
      const auto column = [lowest = first->first](const auto& load) { return load.first - lowest; };
      const auto last =
          std::find_if(first, loads.end(), [&](const auto& load) { return column(load) >= plan.width; });
      const Value leader = std::ranges::min_element(first, last, {}, &Family::value_type::second)->second;
      for (auto load = first; last - first > 1 && load != last; ++load)
        bundles[load->second] = {leader, static_cast<unsigned>(column(*load))};
      first = last;
    }
  }
  return bundles;
}

std::map<Value, Record> find_records(const ir::Kernel& kernel, const Plan& plan) {
  const auto suits = [&](const ir::Inst& inst) {
    return inst.op == Op::store && !plan.lanes.strides[inst.args[0]].dense();
  };
  std::map<Value, Record> records;
  for (const Family& stores : find_families(kernel, plan, suits)) {
    const auto leaves_gap = [](const auto& a, const auto& b) { return b.first != a.first + 1; };
    if (stores.size() < 2 || std::ranges::adjacent_find(stores, leaves_gap) != stores.end()) continue;
    const ir::Inst& first = kernel[stores.front().second];
    Record record{.stores = {}, .is_packed = step_of(first, plan) == std::ssize(stores)};
    if (!record.is_packed && !plan.lanes.strides[first.args[0]].affine()) continue;
    for (const auto& [place, store] : stores) record.stores.push_back(store);
    record.last = std::ranges::max(record.stores);
    for (const Value store : record.stores) records[store] = record;
  }
  return records;
}

}  // namespace weft::cpu
