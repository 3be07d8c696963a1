#include "schedule/gpu/accesses.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "analysis/stride.h"
#include "ir/rare.h"
#include "ir/structure.h"
#include "ir/sum_order.h"
#include "schedule/gpu/grid.h"
#include "schedule/gpu/variation.h"

namespace weft::schedule {
namespace {

using ir::Op;
using ir::Value;

constexpr std::int64_t warp_size = 32;
constexpr std::int64_t line_bytes = 128;

/// Which thread of a tile, along each axis, a thread stands for when it makes a load.
std::array<std::int64_t, 2> tile_lanes(std::int64_t thread, const Staged* staged) {
  const std::int64_t fast = thread % tile_side;
  const std::int64_t slow = thread / tile_side;
  return staged != nullptr && staged->transposed ? std::array{slow, fast} : std::array{fast, slow};
}

class Warp {
 public:
  Warp(const ir::Kernel& kernel, const Grid& grid, std::span<const std::int64_t> domain,
       std::span<const ir::Bits> scalars)
      : kernel_(kernel), grid_(grid), domain_(domain), scalars_(scalars) {
    for (std::size_t axis = domain.size(); axis-- > 0;) {
      const std::int64_t middle = domain[axis] / 2;
      first_ = first_ * domain[axis] + (axis == 0 ? middle / warp_size * warp_size : middle);
    }
  }

  /// Runs every thread. With `staged`, they are making that load for the tile.
  void trace(const Staged* staged) {
    values_.assign(kernel_.size(), {});
    opaque_.assign(kernel_.size(), false);
    // The second round sees what loops carry back in their vars.
    for (int round = 0; round < 2; ++round) {
      for (Value at = 0; at < kernel_.size(); ++at) {
        for (std::int64_t thread = 0; thread < warp_size; ++thread) {
          values_[at].at(thread) = value_of(at, thread, staged);
        }
        follow_data(at);
      }
    }
  }

  [[nodiscard]] std::optional<Scattered> judge(const ir::Inst& access) const {
    Scattered found{.site = access.site, .writes = access.op != Op::load};
    if (opaque_[access.args[0]]) return found;
    const Threads& indices = values_[access.args[0]];
    const std::set<ir::Bits> distinct(indices.begin(), indices.end());
    std::set<ir::Bits> lines;
    for (const ir::Bits index : distinct) lines.insert(index * size_of(access.type) / line_bytes);
    // Allows for the parts of complex numbers, and for two runs that each straddle a line.
    const std::size_t fewest = (distinct.size() * size_of(access.type) - 1) / line_bytes + 1;
    if (lines.size() <= 2 * fewest + 2) return std::nullopt;
    // Where short runs of neighbours lie far apart, the gap between them is what costs.
    const auto gap = [&](std::size_t k) {
      return ir::from_bits<std::int64_t>(indices.at(k + 1) - indices.at(k));
    };
    std::size_t first = 0;
    while (first + 2 < warp_size && analysis::Stride::by(gap(first)).contiguous()) ++first;
    if (first > 0 || gap(0) == gap(1)) found.stride = gap(first);
    return found;
  }

 private:
  using Threads = std::array<ir::Bits, warp_size>;

  [[nodiscard]] std::int64_t position(std::size_t axis, std::int64_t thread, const Staged* staged) const {
    std::int64_t element =
        first_ + (grid_.mapping == Mapping::groups || grid_.mapping == Mapping::tiles ? 0 : thread);
    for (std::size_t before = 0; before < axis; ++before) element /= domain_[before];
    const std::int64_t own = element % domain_[axis];
    if (grid_.mapping != Mapping::tiles) return own;
    return std::min(own + tile_lanes(thread, staged).at(axis), domain_[axis] - 1);
  }

  [[nodiscard]] std::int64_t counter(Value loop, std::int64_t thread, const Staged* staged) const {
    if (std::ranges::count(grid_.reduces, loop) != 0) return thread;
    if (staged == nullptr || staged->loop != loop) return 0;
    const ir::Bits terms = values_[kernel_[loop].args[0]][0];
    const bool interleaved = kernel_[loop].op == Op::reduce && is_float(kernel_[kernel_.closer(loop)].type) &&
                             std::cmp_greater(terms, ir::sequential_terms);
    return tile_lanes(thread, staged).at(1 - staged->axis) * (interleaved ? ir::block_partials : 1);
  }

  [[nodiscard]] ir::Bits value_of(Value at, std::int64_t thread, const Staged* staged) const {
    const ir::Inst& inst = kernel_[at];
    switch (inst.op) {
      case Op::constant: return inst.imm;
      case Op::param: return scalars_[inst.imm];
      case Op::index: return position(inst.imm, thread, staged);
      case Op::for_:
      case Op::reduce: return counter(at, thread, staged);
      case Op::var:
      case Op::read: return values_[inst.args[0]].at(thread);
      default: break;
    }
    if (!is_scalar_op(inst.op)) return 0;
    std::array<ir::Bits, 3> operands{};
    for (int k = 0; k < inst.arity(); ++k) operands.at(k) = values_[inst.args.at(k)].at(thread);
    return evaluate(inst.op, kernel_[inst.args.at(inst.arity() - 1)].type, inst.type, operands);
  }

  [[nodiscard]] bool differs(Value value) const {
    return opaque_[value] || std::ranges::count(values_[value], values_[value][0]) != warp_size;
  }

  void follow_data(Value at) {
    const ir::Inst& inst = kernel_[at];
    if (inst.op == Op::for_ || inst.op == Op::reduce) return;
    const bool assigns = inst.op == Op::write || inst.op == Op::store_local;
    const bool untraced = inst.op == Op::load || inst.op == Op::load_local || inst.op == Op::store_local ||
                          (inst.op == Op::yield && std::ranges::count(grid_.reduces, inst.args[0]) == 0);
    ir::for_each_operand(inst, [&](Value operand) {
      if (untraced ? differs(operand) : opaque_[operand]) opaque_[assigns ? inst.args[0] : at] = true;
    });
  }

  const ir::Kernel& kernel_;
  const Grid& grid_;
  std::span<const std::int64_t> domain_;
  std::span<const ir::Bits> scalars_;
  /// The number of the first thread's element.
  std::int64_t first_ = 0;
  std::vector<Threads> values_;
  /// It follows from data that differs between the threads.
  std::vector<bool> opaque_;
};

}  // namespace

std::vector<Scattered> find_uncoalesced(const ir::Kernel& kernel, const Grid& grid,
                                        std::span<const std::int64_t> domain,
                                        std::span<const ir::Bits> scalars) {
  std::vector<Scattered> found;
  // It is only chosen for kernels that move neighbouring vectors.
  if (grid.mapping == Mapping::wide) return found;
  Warp warp(kernel, grid, domain, scalars);
  const auto judge = [&](Value at) {
    if (const std::optional<Scattered> access = warp.judge(kernel[at])) found.push_back(*access);
  };
  // Runs and squares stage an access only if that coalesces it.
  if (grid.mapping == Mapping::tiles) {
    for (const Staged& staged : grid.staged) {
      warp.trace(&staged);
      judge(staged.access);
    }
  }
  warp.trace(nullptr);
  const std::vector<Value> parents = ir::find_parents(kernel);
  for (Value at = 0; at < kernel.size(); ++at) {
    if (ir::opens_rare(kernel, at)) at = kernel.closer(at);
    // The first or last value of a run, outside its loop, is one of many.
    const auto covers = [&](const Staged& staged) {
      return staged.access == at ||
             (grid.mapping == Mapping::runs && kernel[staged.access].imm == kernel[at].imm &&
              parents[at] == parents[staged.loop]);
    };
    if (is_access(kernel[at].op) && std::ranges::none_of(grid.staged, covers)) judge(at);
  }
  return found;
}

}  // namespace weft::schedule
