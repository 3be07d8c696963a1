#include "schedule/gpu/grid_patterns.h"

#include <algorithm>

#include "analysis/indices.h"
#include "ir/rare.h"
#include "ir/structure.h"
#include "ir/sum_order.h"
#include "schedule/gpu/variation.h"

namespace weft::schedule {
namespace {

using ir::Inst;
using ir::Kernel;
using ir::no_value;
using ir::Op;
using ir::Value;

/// Longer kernels are bound by arithmetic, and would only take longer to compile.
constexpr Value longest_streaming = 128;

/// The loads in a loop that move to a neighbouring place at each step.
std::vector<Value> find_unit_steps(const Kernel& kernel, Value loop) {
  const analysis::LoopStrides strides = analysis::Indices(kernel).strides_in(loop);
  std::vector<Value> loads;
  for (Value at = loop + 1; at < kernel.closer(loop); ++at) {
    if (kernel[at].op == Op::load && strides[kernel[at].args[0]].contiguous()) loads.push_back(at);
  }
  return loads;
}

/// Whether a load in the reduce moves by one place a step, from a start that differs between elements.
bool reads_along(const Kernel& kernel, Value reduce, const std::vector<unsigned>& varies) {
  return std::ranges::any_of(find_unit_steps(kernel, reduce),
                             [&](Value load) { return (varies[load] & along_first) != 0; });
}

/// Neighbouring threads take neighbouring rows of a load along axis 0, and neighbouring steps of one along
/// axis 1. Whether the data lies the other way, and a thread can work out another's index.
bool is_better_transposed(const Kernel& kernel, const Staged& staged, const std::vector<unsigned>& varies) {
  // Another thread's index is out of bounds if that thread has failed a check.
  if (std::ranges::count(kernel.insts, Op::check, &Inst::op) != 0) return false;
  for (const Value at : find_staging_work(kernel, staged, varies, true)) {
    if (!is_scalar_op(kernel[at].op) && !is_leaf(kernel[at].op)) return false;
  }
  const bool along_steps = std::ranges::count(find_unit_steps(kernel, staged.loop), staged.access) != 0;
  return along_steps == (staged.axis == 0);
}

void find_guard(const Kernel& kernel, const std::vector<analysis::Range>& ranges, Grid& grid) {
  if (kernel.insts.back().op != Op::end) return;
  const Value guard = kernel.insts.back().args[0];
  if (kernel[guard].op != Op::if_) return;
  const Inst& test = kernel[kernel[guard].args[0]];
  const std::vector<bool> invariant = ir::find_invariants(kernel);
  if (test.op != Op::lt || kernel[test.args[0]].type != i64 || !invariant[test.args[1]]) return;

  // The test can then fail only toward the end of the domain.
  const analysis::Indices indices(kernel);
  const auto is_positive = [&](Value factor) {
    return ranges[factor].low >= 0 && (invariant[factor] || kernel[factor].op == Op::index);
  };
  const auto never_falls = [&](const analysis::Affine::Term& term) {
    const Inst& atom = kernel[term.atom];
    const bool is_product = atom.op == Op::mul && is_positive(atom.args[0]) && is_positive(atom.args[1]);
    return term.scale > 0 && (is_positive(term.atom) || is_product);
  };
  if (ranges[test.args[0]].low < 0 || !std::ranges::all_of(indices.form(test.args[0]).terms, never_falls))
    return;

  Kernel on_host = kernel;
  on_host.params.resize(kernel.params.size() + kernel.domain.size());
  for (Inst& inst : on_host.insts) {
    if (inst.op == Op::index) inst = {.op = Op::param, .type = i64, .imm = kernel.params.size() + inst.imm};
  }
  grid.guard = guard;
  grid.guard_sides = ir::HostValues(on_host, std::span(test.args).first(2));
}

/// Whether a thread can take a rare branch for each element in which its condition may differ.
bool can_take_apart(const Kernel& kernel, const Grid& grid, Value branch) {
  const unsigned axes = grid.varies[branch] | with_data;
  for (Value at = branch; at < kernel.closer(branch); ++at) {
    const bool writes_outside = kernel[at].op == Op::write && kernel[at].args[0] < branch;
    if (writes_outside ? (grid.varies[at] | with_data) != axes : (grid.varies[at] & ~axes) != 0) return false;
  }
  return true;
}

bool has_uniform_control(const Kernel& kernel, const Grid& grid) {
  for (Value at = 0; at < kernel.size(); ++at) {
    if (ir::opens_rare(kernel, at)) {
      if (!can_take_apart(kernel, grid, at)) return false;
      at = kernel.closer(at);
    }
    const bool branches = opens_region(kernel[at].op) || kernel[at].op == Op::exit;
    if (branches && at != grid.guard && grid.varies[at] != 0) return false;
  }
  return true;
}

/// The loads that a counted loop may make ahead of time, provided that both axes have some.
std::vector<Staged> find_staged(const Kernel& kernel, Value loop, const std::vector<unsigned>& varies) {
  std::vector<Staged> staged;
  // Values that follow from the counter, and from what the loop does not change.
  const std::vector<bool> precomputable = find_precomputable(kernel, loop + 1);
  for (Value at = loop + 1; at < kernel.closer(loop); ++at) {
    if (ir::opens_rare(kernel, at)) at = kernel.closer(at);
    const Inst& inst = kernel[at];
    if (opens_region(inst.op) || inst.op == Op::exit || inst.op == Op::check) return {};
    const unsigned axes = varies[at] & ~with_data;
    if (inst.op == Op::load && precomputable[inst.args[0]] && (axes == along_first || axes == along_others)) {
      staged.push_back({.access = at, .loop = loop, .axis = axes == along_first ? 0U : 1U});
    }
  }
  for (Staged& item : staged) item.transposed = is_better_transposed(kernel, item, varies);
  const auto rows = std::ranges::count(staged, 0U, &Staged::axis);
  if (rows == 0 || rows == std::ssize(staged)) return {};
  return staged;
}

void assign_slots(const Kernel& kernel, std::vector<Staged> staged, Grid& grid) {
  std::vector<bool> taken(grid.shared.size());
  for (Staged& item : staged) {
    const DType type = kernel[item.access].type;
    while (item.slot < taken.size() && (taken[item.slot] || grid.shared[item.slot] != type)) ++item.slot;
    if (item.slot < taken.size()) {
      taken[item.slot] = true;
    } else {
      grid.shared.push_back(type);
      taken.push_back(true);
    }
    grid.staged.push_back(item);
  }
}

/// A long floating sum keeps a pending result for each level of its tree, and for each of a thread's
/// elements. To hold those in registers a thread takes fewer elements, so brief sums get a grid of their own.
std::vector<Grid> by_length_of_sums(const Kernel& kernel, const std::vector<analysis::Range>& ranges,
                                    Grid grid) {
  constexpr std::int64_t most_long_terms = 15 * ir::block_terms;
  const std::vector<bool> uniform = ir::find_uniforms(kernel);
  const std::vector<bool> rare = ir::find_rare(kernel);
  std::vector<Value> counts;
  bool may_be_brief = true;
  for (Value at = 0; at < kernel.size(); ++at) {
    if (kernel[at].op != Op::reduce || rare[at] || !is_float(kernel[kernel.closer(at)].type)) continue;
    counts.push_back(kernel[at].args[0]);
    may_be_brief = may_be_brief && ranges[counts.back()].low <= ir::sequential_terms;
  }
  if (counts.empty()) return {grid};
  Grid narrow = grid;
  narrow.width = 2;
  const auto may_fit = [&](Value count) { return uniform[count] && ranges[count].low <= most_long_terms; };
  if (!std::ranges::all_of(counts, may_fit)) return {narrow};
  grid.terms = narrow.terms = ir::HostValues(kernel, counts);
  grid.most_terms = ir::sequential_terms;
  narrow.most_terms = most_long_terms;
  return may_be_brief ? std::vector{narrow, grid} : std::vector{narrow};
}

}  // namespace

std::vector<Value> find_staging_work(const Kernel& kernel, const Staged& staged,
                                     const std::vector<unsigned>& varies, bool transposed) {
  std::vector<bool> needed(staged.access);
  needed[kernel[staged.access].args[0]] = true;
  std::vector<Value> work;
  for (Value at = staged.access; at-- > 0;) {
    const bool moved = transposed && (varies[at] & ~with_data) != 0;
    if (!needed[at] || (at <= staged.loop && !moved)) continue;
    work.push_back(at);
    ir::for_each_operand(kernel[at], [&](Value operand) { needed[operand] = true; });
  }
  std::ranges::reverse(work);
  return work;
}

std::optional<Grid> match_wide(const Kernel& kernel) {
  if (kernel.domain.size() != 1 || kernel.size() > longest_streaming) return std::nullopt;
  Grid grid{.mapping = Mapping::wide, .width = 4, .varies = find_variation(kernel)};
  for (const Inst& inst : kernel.insts) {
    if (is_scalar_op(inst.op) || is_leaf(inst.op)) continue;
    if (inst.op != Op::load && inst.op != Op::store) return std::nullopt;
    if (kernel[inst.args[0]].op == Op::index) {
      if (size_of(inst.type) == 8) grid.width = 2;
    } else if (kernel.buffers[inst.imm].written || (grid.varies[inst.args[0]] & along_first) != 0) {
      return std::nullopt;
    }
  }
  return grid;
}

std::optional<Grid> match_batches(const Kernel& kernel) {
  const auto streams = [](const Inst& inst) {
    return (is_expression(inst.op) || inst.op == Op::store) && !is_math(inst.op);
  };
  if (kernel.size() > longest_streaming || !std::ranges::all_of(kernel.insts, streams) ||
      std::ranges::count(kernel.insts, Op::load, &Inst::op) == 0) {
    return std::nullopt;
  }
  return Grid{.mapping = Mapping::batches, .width = 4};
}

std::optional<Grid> match_groups(const Kernel& kernel, const GridLimits& limits) {
  if (std::ranges::count(kernel.insts, Op::reduce, &Inst::op) == 0 || reads_its_output(kernel) ||
      std::ranges::count(place_locals(kernel), true, &analysis::LocalSize::in_scratch) != 0) {
    return std::nullopt;
  }
  const std::vector<analysis::Range> ranges = analysis::find_ranges(kernel);
  const std::vector<Value> parents = ir::find_parents(kernel);
  const std::vector<bool> invariant = ir::find_invariants(kernel);
  const std::vector<unsigned> varies = find_variation(kernel);
  const std::int64_t most = limits.shared_bytes / (8 * (largest_group + tree_levels));

  Grid grid{.mapping = Mapping::groups};
  std::vector<Value> counts;
  bool repeats = false;
  for (Value at = 0; at < kernel.size(); ++at) {
    if (ir::opens_rare(kernel, at)) at = kernel.closer(at);
    const Inst& inst = kernel[at];
    if (inst.op == Op::reduce && parents[at] == no_value &&
        ranges[inst.args[0]].high > ir::sequential_terms && std::ssize(grid.reduces) < most) {
      grid.reduces.push_back(at);
      if (invariant[inst.args[0]]) counts.push_back(inst.args[0]);
      grid.pairwise |= ir::is_pairwise(kernel, at);
      grid.contiguous |= reads_along(kernel, at, varies);
      at = kernel.closer(at);
    } else {
      repeats |= ir::is_loop(inst.op);
    }
  }
  if (grid.reduces.empty()) return std::nullopt;
  grid.contiguous &= !repeats;
  grid.terms = ir::HostValues(kernel, counts);
  grid.terms_known = counts.size() == grid.reduces.size();
  return grid;
}

std::vector<Grid> match_tiles(const Kernel& kernel, const GridLimits& limits) {
  // Each instruction is written out once for each of a thread's elements.
  constexpr Value longest = 400;
  constexpr Value longest_at_full_width = 120;
  // With fewer steps, the barriers cost more than the loads that they save.
  constexpr std::int64_t fewest_steps = 8;
  if (kernel.domain.size() != 2 || kernel.size() > longest || reads_its_output(kernel) ||
      std::ranges::count(kernel.insts, Op::local, &Inst::op) != 0) {
    return {};
  }
  Grid grid{.mapping = Mapping::tiles, .varies = find_variation(kernel)};
  const std::vector<analysis::Range> ranges = analysis::find_ranges(kernel);
  find_guard(kernel, ranges, grid);
  if (!has_uniform_control(kernel, grid)) return {};
  for (Value at = 0; at < kernel.size(); ++at) {
    if (ir::opens_rare(kernel, at)) at = kernel.closer(at);
    const Inst& inst = kernel[at];
    if ((inst.op == Op::for_ || inst.op == Op::reduce) && ranges[inst.args[0]].high >= fewest_steps) {
      assign_slots(kernel, find_staged(kernel, at, grid.varies), grid);
    }
  }
  if (grid.staged.empty()) return {};
  std::int64_t bytes = 0;
  for (const DType type : grid.shared) bytes += static_cast<std::int64_t>(size_of(type));
  const auto usual = std::ranges::count(ir::find_rare(kernel), false);
  for (grid.width = usual <= longest_at_full_width ? 4 : 2; grid.width > 1; grid.width /= 2) {
    if (bytes * tile_side * (tile_side * grid.width + 1) < limits.shared_bytes)
      return by_length_of_sums(kernel, ranges, grid);
  }
  return {};
}

}  // namespace weft::schedule
