// What the host and a compiled kernel agree on.
#pragma once
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "analysis/stride.h"
#include "runtime/backend.h"
#include "schedule/cpu/target.h"

namespace weft::cpu {

/// A load with a dense stride reads whole vectors, whichever lanes are active. Some lane always is, so the
/// load strays less than this many bytes from its buffer.
inline constexpr std::size_t padding = most_lanes * analysis::Stride::widest_dense * sizeof(double);

/// One for each thread of a launch.
struct Frame {
  const std::int64_t* domain = nullptr;
  const ir::Bits* scalars = nullptr;
  const runtime::Memory* buffers = nullptr;
  const std::atomic<std::uint32_t>* cancellations = nullptr;
  std::uint32_t cancellations_at_start = 0;
  /// A multiple of `alignment`, so that every local in scratch memory is aligned.
  std::int64_t capacity = 0;
  void* scratch = nullptr;
  /// A store bypasses the caches if its address has none of these bits.
  std::uint64_t cached_address_bits = ~std::uint64_t{0};
  /// Other threads update the same buffers, so updates must be atomic.
  bool shares_updates = true;
  /// A strip takes 2^strip_shift steps of each loop; see strip_mine.h.
  std::int64_t strip_shift = 0;
  /// What the groups of a tile keep between strips, one group after another.
  void* kept = nullptr;

  /// Set by a failing check: the lowest lane that failed it. A lower one might fail a later check.
  std::int64_t lane = 0;
  std::uint32_t check = 0;
  std::array<ir::Bits, 3> values{};
  /// Set by a local that outgrows the capacity.
  std::int64_t needed = 0;
};

using Status = runtime::Outcome::Status;

/// Runs a tile, which is not empty: positions [first, last) along the lane axis, in each of the rows
/// [first_row, last_row). Rows number the positions along all the other axes. Stops at the first trouble.
using Entry = Status (*)(Frame* frame, std::int64_t first, std::int64_t last, std::int64_t first_row,
                         std::int64_t last_row);
inline constexpr const char* entry_name = "weft_kernel";
/// An entry with this attribute is compiled with -enable-misched=false.
inline constexpr const char* keeps_order_attribute = "weft-keeps-order";
/// One with this attribute is compiled without the passes that move or share values between blocks.
inline constexpr const char* long_attribute = "weft-is-long";
/// One with this attribute goes through `vectorize_loops`.
inline constexpr const char* vectorize_attribute = "weft-vectorize";

}  // namespace weft::cpu
