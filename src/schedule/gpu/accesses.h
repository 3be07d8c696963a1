// Finds the accesses to memory in which neighbouring threads of a GPU do not touch neighbouring values.
#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ir/kernel.h"
#include "schedule/scattered.h"

namespace weft::schedule {

struct Grid;

/// Traces the addresses of one warp from the middle of a launch, at the first step of each loop. An access
/// is coalesced if it touches about as few cache lines as its values could fill, and does not follow data.
[[nodiscard]] std::vector<Scattered> find_uncoalesced(const ir::Kernel& kernel, const Grid& grid,
                                                      std::span<const std::int64_t> domain,
                                                      std::span<const ir::Bits> scalars);

}  // namespace weft::schedule
