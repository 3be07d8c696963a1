// How much of the host's memory this process can really have. Linux promises more than that, and kills the
// process that uses it, so a successful allocation proves nothing.
#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace weft::platform {

/// In bytes.
struct MemoryFigures {
  std::int64_t total = 0;
  std::int64_t available = 0;
};

/// The machine's memory, within the limits of the process and of its control groups, and less a small
/// reserve. The files of /proc and /sys are read below `root`.
[[nodiscard]] MemoryFigures host_memory(const std::string& root = "");

/// Whether the caller may take this much more.
[[nodiscard]] bool host_has_room(std::size_t bytes);
/// What `ulimit -v` and `-d` leave, if either is set. They count pages that are never written too.
[[nodiscard]] std::optional<std::int64_t> spare_addresses();

/// Linux counts a page as used only once it is written. These two record large blocks that have been
/// allocated but perhaps not written, so that the same free memory is not promised twice.
void note_host_block(void* memory, std::size_t bytes);
void forget_host_block(void* memory, std::size_t bytes) noexcept;

}  // namespace weft::platform
