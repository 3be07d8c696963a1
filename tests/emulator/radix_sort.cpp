// A host sort for the test copy of the `cub` plug-in. The real one needs CUDA's runtime, which calls private
// interfaces of the driver.
#include "backends/cuda_libraries/radix_sort.h"

#include <numeric>

#include "emulator/library.h"

namespace weft::cub {
namespace {

using emulator::device_array;
using emulator::junk;

template <class Key>
void enqueue_sort(const RadixSort& sort, void* workspace, std::size_t workspace_bytes) {
  const std::int64_t count = sort.count;
  const std::int64_t numbered = sort.positions != nullptr ? count : 0;
  const auto keys = device_array<Key>(sort.keys, count);
  const auto spare_keys = device_array<Key>(sort.spare_keys, count);
  const auto positions = device_array<std::int64_t>(sort.positions, numbered);
  const auto spare_positions = device_array<std::int64_t>(sort.spare_positions, numbered);
  const auto scratch = device_array<char>(workspace, workspace_bytes);
  emulator::enqueue(static_cast<CUstream>(sort.stream), [=] {
    std::fill_n(scratch.get(), workspace_bytes, junk);
    std::memset(spare_keys.get(), junk, count * sizeof(Key));
    if (numbered == 0) return std::sort(keys.get(), keys.get() + count);
    std::iota(positions.get(), positions.get() + count, 0);
    std::stable_sort(positions.get(), positions.get() + count,
                     [key = keys.get()](std::int64_t a, std::int64_t b) { return key[a] < key[b]; });
    // With positions, the keys may end in either buffer.
    std::memset(keys.get(), junk, count * sizeof(Key));
    std::memset(spare_positions.get(), junk, count * sizeof(std::int64_t));
  });
}

}  // namespace

const char* run(const RadixSort& sort, void* workspace, std::size_t& workspace_bytes) {
  const CUresult result = emulator::call("cub::DeviceRadixSort", emulator::Needs::context, [&] {
    // Arbitrary, but it grows with the keys.
    const auto needed = static_cast<std::size_t>(256 + sort.count / 16);
    if (workspace == nullptr) {
      workspace_bytes = needed;
      return;
    }
    emulator::require(workspace_bytes >= needed, "the workspace is too small");
    const auto enqueue = sort.key_bytes == 4 ? enqueue_sort<std::uint32_t> : enqueue_sort<std::uint64_t>;
    enqueue(sort, workspace, workspace_bytes);
  });
  return result == CUDA_SUCCESS ? nullptr : "the mock refuses";
}

}  // namespace weft::cub
