// How a kernel's elements map onto the threads and groups of a GPU.
#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/local_sizes.h"
#include "ir/invariant.h"
#include "passes/pipeline.h"
#include "schedule/gpu/accesses.h"

namespace weft::schedule {

/// In rising order of preference.
enum class Mapping : std::uint8_t {
  /// A thread per element, neighbours along axis 0. It suits every kernel.
  threads,
  /// A thread per `width` elements of a short kernel, a group's size apart. With one load under way each,
  /// the threads that fit on a GPU cannot keep its memory busy.
  batches,
  /// A thread per `width` neighbouring elements of a streaming kernel, moved as one vector.
  wide,
  /// A thread per element whose loop reads through a run of memory of its own, such as a column. The group
  /// moves `width` steps of all its runs at a time, through shared memory.
  runs,
  /// A group per element, whose threads share the terms of its long reduces.
  groups,
  /// A group per square of axis 0 and another axis, along which a load lies. The load goes through shared
  /// memory, as in a transpose.
  squares,
  /// A group per square of a 2-D domain, and `width` by `width` elements per thread. What a loop loads for
  /// a whole row or column goes through shared memory.
  tiles,
};

[[nodiscard]] std::string_view name_of(Mapping mapping);

struct GridLimits {
  /// Multiprocessors, or compute units.
  std::int64_t units = 1;
  std::int64_t group_size = 1;
  std::int64_t shared_bytes = 0;
};

inline constexpr std::int64_t largest_group = 256;
/// A tile's threads form a square of this side, and stage this many steps of a loop at once.
inline constexpr std::int64_t tile_side = 16;
inline constexpr std::int64_t square_side = 32;
inline constexpr std::int64_t runs_in_group = 64;
/// Enough for the tree that combines the partial results of any reduce.
inline constexpr std::int64_t tree_levels = 64;

/// A load, or for runs a store too, that goes through shared memory.
struct Staged {
  ir::Value access = ir::no_value;
  ir::Value loop = ir::no_value;
  /// For tiles: the only axis on which its index depends.
  unsigned axis = 0;
  /// Its place in Grid::shared. A tile's different loops use the same places.
  std::size_t slot = 0;
  /// For tiles: the threads exchange their places along the two axes, which coalesces it.
  bool transposed = false;
  /// For runs: how far it moves at each step.
  std::int64_t stride = 0;
};

/// Bits of Grid::varies.
inline constexpr unsigned along_first = 1;
inline constexpr unsigned along_others = 2;
inline constexpr unsigned with_data = 4;

struct Grid {
  Mapping mapping = Mapping::threads;
  std::int64_t width = 1;
  /// For wide and tiles: what each value depends on.
  std::vector<unsigned> varies{};

  /// The counts that the host knows: of the shared reduces, of the staged loops of runs, or of the floating
  /// reduces of tiles.
  ir::HostValues terms{};
  bool terms_known = false;
  /// For runs and tiles, unless it is 0: the grid suits only launches where none of those counts is larger.
  std::int64_t most_terms = 0;

  /// For groups: the reduces that are shared, all outside every region, and whether one is pairwise.
  std::vector<ir::Value> reduces{};
  bool pairwise = false;
  /// For groups: neighbouring terms are neighbours in memory, and there is no other loop to repeat.
  bool contiguous = false;

  /// For runs, squares and tiles.
  std::vector<Staged> staged{};
  std::vector<DType> shared{};
  /// For squares: the other axis.
  std::size_t across = 0;
  /// For tiles: an `if (a < b)` around the rest of the kernel, such as cuts a split domain's last row short.
  /// The grid ignores it, and suits only launches where it holds at the last element, and so at all.
  ir::Value guard = ir::no_value;
  /// Its a and b, given the scalars followed by an element's position.
  ir::HostValues guard_sides{};
};

/// Its name, and what a thread does.
[[nodiscard]] std::string to_string(const Grid& grid);

/// Runs the passes, but keeps the reduces that may be long, which a grid may share out.
[[nodiscard]] passes::Prepared prepare_for_grid(ir::Kernel kernel, const GridLimits& limits,
                                                std::size_t most_buffers);

/// The grids that may suit some launch of a prepared kernel, starting with `threads`.
[[nodiscard]] std::vector<Grid> plan_grids(const ir::Kernel& kernel, const GridLimits& limits);

/// The threads in each group of a launch, or 0 if the grid does not suit it.
[[nodiscard]] std::int64_t group_size_for(const Grid& grid, const GridLimits& limits,
                                          std::span<const std::int64_t> domain,
                                          std::span<const ir::Bits> scalars);

/// What a thread computes to find a staged load's index, in order. The rest is at hand outside the loop.
[[nodiscard]] std::vector<ir::Value> find_staging_work(const ir::Kernel& kernel, const Staged& staged,
                                                       const std::vector<unsigned>& varies, bool transposed);

/// The extent of a domain's axis in the grid's cells: elements, whole vectors, squares or tiles.
[[nodiscard]] std::int64_t cells_along(const Grid& grid, std::size_t axis, std::int64_t extent);

/// Whether a cell has a group to itself, rather than a thread.
constexpr bool is_cooperative(Mapping mapping) { return mapping >= Mapping::groups; }

/// Which locals are private arrays and which live in scratch memory.
[[nodiscard]] std::vector<analysis::LocalSize> place_locals(const ir::Kernel& kernel);

}  // namespace weft::schedule
