// Loads and stores that are contiguous pieces and shuffles; see lane_patterns.h and bundles.h in
// schedule/cpu.
#pragma once
#include "backends/cpu/codegen/access.h"

namespace weft::cpu {

/// A subscript that follows a pattern.
struct PatternedIndex {
  const Pack& all;
  const LanePattern& pattern;
  /// Computes one lane's subscript.
  std::function<Node(unsigned)> in_lane;
};

[[nodiscard]] Pack load_pattern(Group& group, const Storage& buffer, const PatternedIndex& index);
void store_pattern(Group& group, const Storage& buffer, const PatternedIndex& index, const Pack& value);

/// Pack k holds the values k places after an affine subscript plus `offset`, for each k below the width.
/// The buffer must be padded, and no mask in force.
[[nodiscard]] std::vector<Pack> load_transposed(Group& group, const Storage& buffer, const Pack& index,
                                                std::int64_t offset);

/// Stores field k at k places after a subscript, which is `first` in lane 0. Unless the records are packed,
/// it must be affine. No mask may be in force.
void store_record(Group& group, const Storage& buffer, const Pack& index, Node first,
                  const std::vector<Pack>& fields, bool packed);

/// Constants that repeat from lane to lane.
[[nodiscard]] Pack repeat_across_lanes(Group& group, DType type, std::span<const ir::Bits> period);
/// Each lane's position along the lane axis, given the first's, in a plan with a period.
[[nodiscard]] Pack folded_position(Group& group, Node first);

/// One lane of an i64. Index arithmetic is done again on scalars, so that its vectors need not be computed.
/// `position` is that of lane 0 along the lane axis.
[[nodiscard]] Node value_in_lane(Group& group, const ir::Kernel& kernel, Node position,
                                 const std::vector<Pack>& values, ir::Value value, unsigned lane);

}  // namespace weft::cpu
