// The binary layout of DLPack 1's tensor, for building with an older header.
#pragma once
#include <dlpack/dlpack.h>

#include <cstdint>

#ifndef DLPACK_MAJOR_VERSION
struct DLPackVersion {
  std::uint32_t major;
  std::uint32_t minor;
};

struct DLManagedTensorVersioned {
  DLPackVersion version;
  void* manager_ctx;
  void (*deleter)(DLManagedTensorVersioned* self);
  std::uint64_t flags;
  DLTensor dl_tensor;
};
#endif

namespace weft::detail {

constexpr std::uint64_t read_only_flag = 1;
constexpr std::uint64_t copied_flag = 2;

}  // namespace weft::detail
