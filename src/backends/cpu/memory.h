// Host memory for buffers and scratch.
#pragma once
#include <cstddef>

#include "runtime/backend.h"

namespace weft::cpu {

/// Aligned and padded as frame.h says. Null if the machine does not have that much memory.
[[nodiscard]] void* allocate_padded(std::size_t bytes);
void release_padded(void* memory, std::size_t bytes) noexcept;

[[nodiscard]] runtime::MemoryFigures memory_figures();

}  // namespace weft::cpu
