#include <cub/device/device_radix_sort.cuh>

#include "radix_sort.h"

namespace weft::cub {
namespace {

using ::cub::DeviceRadixSort;
using ::cub::DoubleBuffer;

__global__ void number(std::int64_t* positions, std::int64_t count) {
  const std::int64_t step = std::int64_t{gridDim.x} * blockDim.x;
  for (std::int64_t k = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; k < count; k += step)
    positions[k] = k;
}

/// The passes go back and forth between two buffers, and may end in either.
template <class T>
cudaError_t bring_home(DoubleBuffer<T>& buffers, std::int64_t count, cudaStream_t stream) {
  if (buffers.selector == 0) return cudaSuccess;
  return cudaMemcpyAsync(buffers.Alternate(), buffers.Current(), count * sizeof(T), cudaMemcpyDeviceToDevice,
                         stream);
}

template <class Key>
cudaError_t run_as(const RadixSort& sort, void* workspace, std::size_t& bytes) {
  const auto stream = static_cast<cudaStream_t>(sort.stream);
  constexpr int bits = 8 * sizeof(Key);
  DoubleBuffer<Key> keys(static_cast<Key*>(sort.keys), static_cast<Key*>(sort.spare_keys));
  if (sort.positions == nullptr) {
    const cudaError_t status = DeviceRadixSort::SortKeys(workspace, bytes, keys, sort.count, 0, bits, stream);
    return status != cudaSuccess || workspace == nullptr ? status : bring_home(keys, sort.count, stream);
  }
  if (workspace != nullptr) {
    number<<<1024, 256, 0, stream>>>(sort.positions, sort.count);
    if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) return status;
  }
  DoubleBuffer<std::int64_t> positions(sort.positions, sort.spare_positions);
  const cudaError_t status =
      DeviceRadixSort::SortPairs(workspace, bytes, keys, positions, sort.count, 0, bits, stream);
  return status != cudaSuccess || workspace == nullptr ? status : bring_home(positions, sort.count, stream);
}

}  // namespace

const char* run(const RadixSort& sort, void* workspace, std::size_t& workspace_bytes) {
  const cudaError_t status = sort.key_bytes == 4 ? run_as<std::uint32_t>(sort, workspace, workspace_bytes)
                                                 : run_as<std::uint64_t>(sort, workspace, workspace_bytes);
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

}  // namespace weft::cub
