// How a kernel runs on the CPU: the choices that shape its code and its launches.
#pragma once
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "analysis/lanes.h"
#include "schedule/cpu/bundles.h"
#include "schedule/cpu/lane_patterns.h"
#include "schedule/cpu/strip_mine.h"
#include "schedule/cpu/target.h"

namespace weft::cpu {

/// Where a local lives. Value i of all lanes comes before value i + 1, and a uniform local has one lane.
struct Placement {
  /// The number of values that it has room for on the stack, or 0 if it is in scratch memory.
  std::int64_t stack_values = 0;
  /// In scratch memory it starts this many bytes, times the capacity, from the beginning.
  std::int64_t scratch_offset = 0;
  /// Or it lasts from one strip to the next, this many bytes into what its group keeps.
  std::optional<std::int64_t> kept_offset{};

  [[nodiscard]] bool in_scratch() const { return stack_values == 0 && !kept_offset; }
};

/// When a loop looks whether the launch was cancelled.
enum class Poll : std::uint8_t { never, at_end, each_step };

struct Border;

struct Plan {
  std::size_t lane_axis = 0;
  /// Above 1, lanes run through the axes before the lane axis too, which have this many elements together;
  /// see fold_short_axes.h.
  unsigned period = 1;
  analysis::Lanes lanes{};
  /// A group is `interleave` vectors of `width` lanes, so that each hides the others' latency.
  /// With a width of 1, the code is scalar and every value is uniform.
  unsigned width = 1;
  unsigned interleave = 1;
  unsigned most_interleave = most_lanes;
  /// Each element of the kernel stands for this many along an axis; see unroll_and_jam.h.
  unsigned jammed_rows = 1;
  std::size_t jammed_axis = 1;
  /// If set, the kernel serves only the groups in the interior; see split_interior.h.
  std::shared_ptr<const Border> border{};
  std::optional<Strips> strips{};
  /// The body is so large that scattered accesses are written as loops.
  bool compact = false;
  /// LLVM's scheduler would separate chains that were interleaved on purpose.
  bool keeps_order = false;
  /// It has so many blocks that LLVM must not keep values alive across them all, which takes quadratic time.
  bool is_long = false;
  /// The kernel has one element, so the back end may spread the steps of its loops over the lanes.
  bool vectorizes_loops = false;

  std::map<ir::Value, std::vector<ir::Bits>> periodic{};
  /// By subscript, by load and by store.
  std::map<ir::Value, LanePattern> patterns{};
  std::map<ir::Value, Bundle> bundles{};
  std::map<ir::Value, Record> records{};
  /// For each loop.
  std::vector<Poll> polls{};
  /// Each if_ whose first branch is so brief that the registers are better spent on it than on the second.
  std::set<ir::Value> favoured{};
  /// For each subtraction: how many vectors do it as a fused multiply-add, which spares the busier adders.
  std::vector<unsigned> fused_vectors{};
  /// For each buffer: it is a result that is stored once, so a large one may bypass the caches.
  std::vector<bool> streams{};
  /// Scalar loads that also ask for memory further on, since a loop whose end is mispredicted looks too
  /// little ahead.
  std::set<ir::Value> prefetched{};
  std::map<ir::Value, Placement> locals{};
  /// Bytes for each unit of capacity.
  std::int64_t scratch_bytes = 0;
  /// For each group of a tile that is strip-mined.
  std::int64_t kept_bytes = 0;

  /// Roughly, the instructions that one group executes.
  double group_work = 0;
  /// Some loop's length is unknown, so `group_work` is a guess.
  bool open_ended = false;
  /// Successive rows are likely to read the same cache lines, so tiles should be narrow.
  bool rows_share_data = false;

  [[nodiscard]] unsigned group_size() const { return width * interleave; }
  /// A group holds whole periods, so its last lanes may never be used.
  [[nodiscard]] unsigned used_lanes() const { return group_size() / period * period; }
  [[nodiscard]] double work_per_element() const { return group_work / (used_lanes() * jammed_rows); }
  /// That of a load's or a store's subscript, if it is to be used.
  [[nodiscard]] const LanePattern* pattern_of(const ir::Inst& inst) const;
};

/// What runs the groups that fail the test for the interior.
struct Border {
  ir::Kernel test;
  ir::Kernel kernel;
  Plan plan;
};

/// Along one axis a store with a pattern would have no two lanes side by side.
[[nodiscard]] inline bool may_follow_pattern(const ir::Inst& inst, const Plan& plan) {
  return inst.op == ir::Op::load || (inst.op == ir::Op::store && plan.period > 1);
}

/// How far a lane is from lane 0 along the lane axis or one before it, in a plan with a period.
[[nodiscard]] std::int64_t position_of_lane(const ir::Kernel& kernel, const Plan& plan, std::size_t axis,
                                            unsigned lane);

/// Axis 0, unless it is known to leave most lanes empty and a later one is longer.
[[nodiscard]] std::size_t choose_lane_axis(const ir::Kernel& kernel);

enum class Style : std::uint8_t { vector, scalar };

/// Plans a kernel as it is. `plan` says how it was jammed or strip-mined, or which axes to fold.
[[nodiscard]] Plan plan_for(const ir::Kernel& kernel, const Target& target, Style style, Plan plan = {});

}  // namespace weft::cpu
