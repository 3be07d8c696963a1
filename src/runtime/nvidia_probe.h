#pragma once

namespace weft::runtime {

/// Whether NVIDIA's driver is installed, and does not deny having a GPU. It is asked here, not by the cuda
/// plug-in, because that may be the part which is missing.
[[nodiscard]] bool has_nvidia_gpu();

}  // namespace weft::runtime
