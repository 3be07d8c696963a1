// CUB's radix sort, which nvcc compiles apart from the rest of Weft.
#pragma once
#include <cstddef>
#include <cstdint>

namespace weft::cub {

struct RadixSort {
  /// Unsigned, of 4 or 8 bytes each. The result is left in `keys`, unless there are positions.
  void* keys;
  void* spare_keys;
  std::size_t key_bytes;
  /// Both null, or room for as many as there are keys.
  std::int64_t* positions;
  std::int64_t* spare_positions;
  std::int64_t count;
  void* stream;
};

/// Queues the sort; or with a null workspace, only sets the bytes that it needs. Returns null, or an error.
[[nodiscard]] const char* run(const RadixSort& sort, void* workspace, std::size_t& workspace_bytes);

}  // namespace weft::cub
