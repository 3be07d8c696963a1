// Compiled kernels on disk, shared by processes. Whatever goes wrong here only costs a compilation.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/key.h"

namespace weft::runtime {

/// The cache is cut into folders by key, and each is trimmed alone, so that a write scans few files.
inline constexpr std::uintmax_t cache_folders = 64;
inline constexpr std::uintmax_t cache_folder_bytes = std::uintmax_t{8} << 20;

/// Nothing if the entry is absent or damaged.
[[nodiscard]] std::optional<std::string> read_cached(const Key& key);
/// Writes the entry whole or not at all, and drops the least recently used ones that no longer fit.
void write_cached(const Key& key, std::string_view binary);

}  // namespace weft::runtime
