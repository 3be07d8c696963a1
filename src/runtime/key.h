// Cache keys.
#pragma once
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "ir/kernel.h"

namespace weft::runtime {

/// 128 bits, so equal keys are taken to mean equal contents.
using Key = std::array<std::uint64_t, 2>;

[[nodiscard]] Key key_of(std::string_view bytes);
/// Covers everything in the kernel but its sites.
[[nodiscard]] Key key_of(const ir::Kernel& kernel);
[[nodiscard]] std::string to_hex(const Key& key);

/// Identifies the build of the loaded file that holds `address`, by the linker's build id.
[[nodiscard]] Key build_of(const void* address);

}  // namespace weft::runtime
