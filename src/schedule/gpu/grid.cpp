#include "schedule/gpu/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "ir/sum_order.h"
#include "schedule/gpu/grid_patterns.h"
#include "schedule/gpu/staging_patterns.h"

namespace weft::schedule {
namespace {

using ir::Kernel;
using ir::Op;
using ir::Value;

/// Whether the kernel's constants already rule the grid out, so that it need not be compiled.
bool never_suits(const Grid& grid, const Kernel& kernel, const GridLimits& limits) {
  const auto is_constant = [&](Value value) { return kernel[value].op == Op::constant; };
  const bool has_counts_of_data = grid.mapping == Mapping::groups && !grid.terms_known;
  if (!std::ranges::all_of(kernel.domain, is_constant) || !grid.terms.is_constant() || has_counts_of_data)
    return false;
  std::vector<std::int64_t> domain;
  domain.reserve(kernel.domain.size());
  for (const Value extent : kernel.domain) domain.push_back(static_cast<std::int64_t>(kernel[extent].imm));
  // A guard that the passes could not settle fails somewhere.
  return grid.guard != ir::no_value || group_size_for(grid, limits, domain, {}) == 0;
}

std::int64_t size_for_terms(const Grid& grid, const GridLimits& limits, double elements,
                            std::span<const ir::Bits> scalars) {
  // With this few, a thread per element would leave most of the device idle.
  const bool few = elements < static_cast<double>(limits.units * 128);
  if (!grid.terms_known) return few ? ir::block_partials : 0;
  const std::int64_t terms = std::ranges::max(grid.terms.evaluate(scalars));
  if (grid.pairwise) {
    const auto leaves = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(terms));
    return std::clamp(leaves, ir::block_partials, largest_group);
  }
  if (terms <= ir::sequential_terms || !(few || grid.contiguous)) return 0;
  const auto partials = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(terms / ir::partial_terms));
  return std::clamp(partials, ir::block_partials, largest_group);
}

}  // namespace

std::string_view name_of(Mapping mapping) {
  static constexpr auto names =
      std::to_array<std::string_view>({"threads", "batches", "wide", "runs", "groups", "squares", "tiles"});
  return names.at(static_cast<std::size_t>(mapping));
}

std::string to_string(const Grid& grid) {
  static constexpr auto shares = std::to_array<std::string_view>(
      {"{0}, one for each element", "{0}, with {1} elements a thread",
       "{0}, with {1} neighbouring elements a thread",
       "{0}, one for each thread, which go through shared memory {1} steps at a time",
       "{0}, one for each element's sums", "{0}, which are transposed in shared memory",
       "{0} in shared memory, with {1} x {1} elements a thread"});
  return fmt::format(fmt::runtime(shares.at(static_cast<std::size_t>(grid.mapping))), name_of(grid.mapping),
                     grid.width);
}

passes::Prepared prepare_for_grid(Kernel kernel, const GridLimits& limits, std::size_t most_buffers) {
  kernel = passes::finish(passes::restructure(std::move(kernel)), [](const auto&...) { return true; });
  // Groups and tiles coalesce their loads as the data lies.
  const Mapping best = plan_grids(kernel, limits).back().mapping;
  if (best == Mapping::groups || best == Mapping::tiles) return {std::move(kernel), {}};
  passes::Prepared repacked = passes::repack(kernel);
  if (repacked.kernel.buffers.size() > most_buffers) return {std::move(kernel), {}};
  return repacked;
}

std::vector<Grid> plan_grids(const Kernel& kernel, const GridLimits& limits) {
  std::vector<Grid> grids(1);
  if (limits.group_size < largest_group) return grids;
  const auto offer = [&](const std::optional<Grid>& grid) {
    if (grid && !never_suits(*grid, kernel, limits)) grids.push_back(*grid);
  };
  const std::optional<Grid> wide = match_wide(kernel);
  offer(wide ? wide : match_batches(kernel));
  offer(match_runs(kernel, limits));
  offer(match_groups(kernel, limits));
  offer(match_squares(kernel, limits));
  std::ranges::for_each(match_tiles(kernel, limits), offer);
  return grids;
}

std::int64_t group_size_for(const Grid& grid, const GridLimits& limits, std::span<const std::int64_t> domain,
                            std::span<const ir::Bits> scalars) {
  double cells = 1;
  for (std::size_t axis = 0; axis < domain.size(); ++axis)
    cells *= static_cast<double>(cells_along(grid, axis, domain[axis]));
  const auto most_terms = [&] { return std::ranges::max(grid.terms.evaluate(scalars)); };
  const bool fills_device = cells >= static_cast<double>(limits.units * largest_group * 2);
  if (grid.most_terms != 0 && most_terms() > grid.most_terms) return 0;
  switch (grid.mapping) {
    // Small groups spread few elements over more units.
    case Mapping::threads: return std::min(limits.group_size, fills_device ? largest_group : 64);
    case Mapping::batches: return cells >= static_cast<double>(limits.units * 4096) ? largest_group : 0;
    case Mapping::wide: return fills_device ? largest_group : 0;
    // Short runs, or a few, stay in the cache while their threads go through them.
    case Mapping::runs:
      return cells > 4 && (!grid.terms_known || most_terms() >= grid.width) ? runs_in_group : 0;
    case Mapping::groups: return size_for_terms(grid, limits, cells, scalars);
    case Mapping::squares:
      return cells >= static_cast<double>(limits.units) &&
                     std::min(domain[0], domain[grid.across]) * 2 >= square_side
                 ? largest_group
                 : 0;
    case Mapping::tiles: break;
  }
  if (grid.guard != ir::no_value) {
    std::vector<ir::Bits> at_last(scalars.begin(), scalars.end());
    for (const std::int64_t extent : domain) at_last.push_back(extent - 1);
    const std::vector<std::int64_t> sides = grid.guard_sides.evaluate(at_last);
    if (sides[0] >= sides[1]) return 0;
  }
  const bool mostly_full = std::ranges::min(domain) * 4 >= tile_side * grid.width * 3;
  return mostly_full && cells >= static_cast<double>(limits.units) ? tile_side * tile_side : 0;
}

std::int64_t cells_along(const Grid& grid, std::size_t axis, std::int64_t extent) {
  switch (grid.mapping) {
    case Mapping::wide: return extent / grid.width;
    case Mapping::squares: return axis == 0 || axis == grid.across ? (extent - 1) / square_side + 1 : extent;
    case Mapping::tiles: return (extent - 1) / (tile_side * grid.width) + 1;
    default: return extent;
  }
}

std::vector<analysis::LocalSize> place_locals(const Kernel& kernel) {
  // A driver sets private memory aside for every thread that the device can hold, so it must stay small.
  constexpr std::int64_t most_values = 256;
  constexpr std::int64_t most_bytes = 8192;
  std::vector<analysis::LocalSize> locals = analysis::find_local_sizes(kernel, most_values);
  std::int64_t bytes = 0;
  for (analysis::LocalSize& local : locals) {
    if (local.in_scratch) continue;
    const std::int64_t more = local.size * static_cast<std::int64_t>(size_of(local.type));
    local.in_scratch = bytes + more > most_bytes;
    if (!local.in_scratch) bytes += more;
  }
  return locals;
}

}  // namespace weft::schedule
