// Files that several processes may use at once, and the files that this process has loaded. A failure is
// returned or ignored, and never thrown.
#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace weft::platform {

/// The user's folder for caches, by the XDG rules. Empty if there is none.
[[nodiscard]] std::filesystem::path user_cache_folder();

[[nodiscard]] std::optional<std::string> read_file(const std::filesystem::path& path);
/// Replaces a file, so that a reader sees either all of the new contents or none. Only the user may read it.
[[nodiscard]] bool write_atomically(const std::filesystem::path& path, std::string_view contents);
/// Removes the files with the oldest modification times, until the rest take at most this much of the disk.
void trim_folder(const std::filesystem::path& folder, std::uintmax_t max_bytes);

/// The absolute path of the loaded library that holds `address`. The loader may know it by a relative one, so
/// ask before the program can change its working folder.
[[nodiscard]] std::filesystem::path library_path(const void* address);
/// The ELF notes of that library, which include the linker's build id.
[[nodiscard]] std::string library_notes(const void* address);

}  // namespace weft::platform
