#include "schedule/gpu/staging_patterns.h"

#include <algorithm>

#include "analysis/indices.h"
#include "ir/rare.h"
#include "ir/structure.h"
#include "ir/sum_order.h"
#include "schedule/gpu/variation.h"

namespace weft::schedule {
namespace {

using analysis::Indices;
using ir::Inst;
using ir::Kernel;
using ir::no_value;
using ir::Op;
using ir::Value;
using Strides = std::vector<analysis::Stride>;

/// Longer kernels are bound by arithmetic, and would only take longer to compile.
constexpr Value longest = 600;

/// Threads beyond the domain's end repeat the last element, so elements must not own or update memory.
bool can_repeat_elements(const Kernel& kernel) {
  return kernel.size() <= longest && !reads_its_output(kernel) &&
         std::ranges::count(place_locals(kernel), true, &analysis::LocalSize::in_scratch) == 0;
}

/// Whether a store can wait until the end of a loop's round. It must never meet another access of the loop.
bool can_wait(const Kernel& kernel, const Indices& indices, Value loop, Value store) {
  for (Value at = loop + 1; at < kernel.closer(loop); ++at) {
    if (at != store && is_access(kernel[at].op) && indices.may_overlap(store, at, loop)) return false;
  }
  return true;
}

std::vector<Staged> find_runs(const Kernel& kernel, const Indices& indices, Value loop,
                              const Strides& between_threads) {
  const analysis::LoopStrides strides = indices.strides_in(loop);
  const std::vector<bool> precomputable = find_precomputable(kernel, loop + 1);
  std::vector<Staged> runs;
  for (Value at = loop + 1; at < kernel.closer(loop); ++at) {
    const Inst& inst = kernel[at];
    if (inst.op == Op::exit && inst.args[0] == loop) return {};
    if (indices.parent(at) != loop || (inst.op != Op::load && inst.op != Op::store)) continue;
    const Value index = inst.args[0];
    if (!precomputable[index] || !strides[index].contiguous() || between_threads[index].dense()) continue;
    if (inst.op == Op::load || can_wait(kernel, indices, loop, at))
      runs.push_back({.access = at, .loop = loop, .stride = strides[index].step.value_or(0)});
  }
  return runs;
}

/// Gives an access a place of its own in shared memory, if `room` has the bytes.
bool try_staging(const Kernel& kernel, Staged staged, std::int64_t bytes, std::int64_t& room, Grid& grid) {
  if (bytes > room) return false;
  room -= bytes;
  staged.slot = grid.shared.size();
  grid.shared.push_back(kernel.buffers[kernel[staged.access].imm].type);
  grid.staged.push_back(staged);
  return true;
}

std::int64_t bytes_of(const Kernel& kernel, Value access) {
  return static_cast<std::int64_t>(size_of(kernel.buffers[kernel[access].imm].type));
}

}  // namespace

std::optional<std::vector<Value>> find_branches(const Kernel& kernel, Value at) {
  const std::vector<Value> parents = ir::find_parents(kernel);
  std::vector<Value> branches;
  for (Value region = parents[at]; region != no_value; region = parents[region]) {
    if (kernel[region].op != Op::if_) return std::nullopt;
    branches.push_back(region);
  }
  return branches;
}

std::optional<Grid> match_runs(const Kernel& kernel, const GridLimits& limits) {
  // A thread that failed a check would leave the others waiting at a barrier.
  if (std::ranges::none_of(kernel.insts, ir::is_loop, &Inst::op) ||
      std::ranges::count(kernel.insts, Op::check, &Inst::op) != 0 || !can_repeat_elements(kernel)) {
    return std::nullopt;
  }
  const Indices indices(kernel);
  const std::vector<analysis::Range>& ranges = indices.ranges();
  const std::vector<bool> uniform = ir::find_uniforms(kernel);
  const Strides& between_threads = indices.strides_along(0);
  // The emitter turns other branches around the loop into masks, which reduces and locals cannot take.
  const bool can_mask = std::ranges::none_of(
      kernel.insts, [](const Inst& inst) { return inst.op == Op::reduce || inst.op == Op::local; });
  const auto can_be_around = [&](Value branch) {
    return kernel[kernel.closer(branch)].op == Op::end && (can_mask || uniform[kernel[branch].args[0]]);
  };

  Grid grid{.mapping = Mapping::runs, .width = 16, .terms_known = true};
  std::int64_t room = limits.shared_bytes;
  std::vector<Value> counts;
  for (Value loop = 0; loop < kernel.size(); ++loop) {
    if (kernel[loop].op != Op::for_ && kernel[loop].op != Op::reduce) continue;
    const Value count = kernel[loop].args[0];
    // A reduce is a plain loop in the launches where it is brief.
    const bool reduces = kernel[loop].op == Op::reduce;
    if (reduces && (ir::is_pairwise(kernel, loop) || ranges[count].low > ir::sequential_terms)) continue;
    // All threads make as many rounds as the longest run may need.
    if (ranges[count].high < grid.width || (!uniform[count] && ranges[count].high > ir::sequential_terms))
      continue;
    const auto branches = find_branches(kernel, loop);
    if (!branches || !std::ranges::all_of(*branches, can_be_around)) continue;
    bool any = false;
    for (const Staged& run : find_runs(kernel, indices, loop, between_threads)) {
      // Each run has its start and its length there too.
      const std::int64_t bytes = runs_in_group * ((grid.width + 1) * bytes_of(kernel, run.access) + 16);
      any = try_staging(kernel, run, bytes, room, grid) || any;
    }
    if (any && reduces) grid.most_terms = ir::sequential_terms;
    if (any && uniform[count]) counts.push_back(count);
    if (any && !uniform[count]) grid.terms_known = false;
  }
  if (grid.staged.empty() || (grid.most_terms != 0 && counts.empty())) return std::nullopt;
  grid.terms = ir::HostValues(kernel, counts);
  return grid;
}

std::optional<Grid> match_squares(const Kernel& kernel, const GridLimits& limits) {
  if (kernel.domain.size() < 2 || !can_repeat_elements(kernel)) return std::nullopt;
  // Beside a loop one load costs little, and a thread would go through four elements in turn.
  const std::vector<bool> rare = ir::find_rare(kernel);
  for (Value at = 0; at < kernel.size(); ++at) {
    if (ir::is_loop(kernel[at].op) && !rare[at]) return std::nullopt;
  }
  const std::vector<bool> precomputable = find_precomputable(kernel, 0);
  const Indices indices(kernel);
  const auto is_precomputable = [&](Value branch) { return precomputable[kernel[branch].args[0]]; };
  const Strides& between_threads = indices.strides_along(0);

  for (std::size_t axis = 1; axis < kernel.domain.size(); ++axis) {
    const Strides& strides = indices.strides_along(axis);
    Grid grid{.mapping = Mapping::squares, .across = axis};
    std::int64_t room = limits.shared_bytes;
    // After a check, a load is in bounds only for the elements that passed it.
    for (Value at = 0; at < kernel.size() && kernel[at].op != Op::check; ++at) {
      const Value index = kernel[at].args[0];
      if (kernel[at].op != Op::load || !precomputable[index] || !strides[index].contiguous() ||
          between_threads[index].dense()) {
        continue;
      }
      const auto branches = find_branches(kernel, at);
      if (!branches || !std::ranges::all_of(*branches, is_precomputable)) continue;
      try_staging(kernel, {.access = at}, square_side * (square_side + 1) * bytes_of(kernel, at), room, grid);
    }
    if (!grid.staged.empty()) return grid;
  }
  return std::nullopt;
}

}  // namespace weft::schedule
