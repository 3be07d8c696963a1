#pragma once
#include <cstdint>
#include <optional>

namespace weft::schedule {

/// An access that is neither a CPU's whole vector nor coalesced on a GPU.
struct Scattered {
  std::uint32_t site = 0;
  bool writes = false;
  /// How many values apart the neighbours are, if that is regular and known.
  std::optional<std::int64_t> stride{};
};

}  // namespace weft::schedule
