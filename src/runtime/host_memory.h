// How much of the host's memory this process can really have. Linux promises more than that, and kills the
// process that uses it, so a successful allocation proves nothing.
#pragma once
#include <cstddef>
#include <string>

#include "runtime/backend.h"

namespace weft::runtime {

/// The machine's memory, within the limits of the process and of its control groups. The files of /proc and
/// /sys are read below `root`.
[[nodiscard]] MemoryFigures host_memory(const std::string& root = "");

/// Whether the caller may take this much more, and leave enough to compile a kernel and report an error.
[[nodiscard]] bool host_has_room(std::size_t bytes);
/// For a copy that leaves the device. Throws Code::out_of_memory if emptying the pool makes no room.
void require_host_room(Context& device, std::size_t bytes);

/// The system counts pages once they are written. Until then, these two keep count of a large block.
void note_host_block(void* memory, std::size_t bytes);
void forget_host_block(void* memory, std::size_t bytes) noexcept;

}  // namespace weft::runtime
