// Opens cuBLAS, cuSOLVER and cuFFT. Their functions are the same in CUDA 12 and 13, so one build serves both.
#pragma once
#include <cstdint>
#include <vector>

namespace weft::cuda {

enum class Component : std::uint8_t { nvjitlink, cublas_lt, cublas, cusparse, cusolver, cufft };

/// What the libraries must run on.
struct Platform {
  int driver_version = 0;
  int architecture = 0;
};

/// For the GPU with this number in the driver.
[[nodiscard]] Platform platform_of(int ordinal);

/// A handle for each of `wanted`, from the first installation that suits and has them all. Its `dependencies`
/// are opened first, in order, since the loader may not know their folders. Throws Code::device_unavailable.
[[nodiscard]] std::vector<void*> open_components(Platform platform, const std::vector<Component>& wanted,
                                                 const std::vector<Component>& dependencies);

}  // namespace weft::cuda
