// Host memory for buffers and scratch.
#pragma once
#include <cstddef>

namespace weft::cpu {

/// Aligned and padded as frame.h says. Null if the machine does not have that much memory.
[[nodiscard]] void* allocate_padded(std::size_t bytes);
void release_padded(void* memory, std::size_t bytes) noexcept;

}  // namespace weft::cpu
