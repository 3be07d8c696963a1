// Two facts that libvips 8.14 does not report, although it misreads a picture for want of them.
#pragma once
#include <cstdint>
#include <optional>
#include <string_view>

namespace denoise {

[[nodiscard]] bool is_animated_png(std::string_view bytes);

/// The number in a tag of a TIFF's first page.
[[nodiscard]] std::optional<std::uint64_t> tiff_tag(std::string_view bytes, unsigned tag);

}  // namespace denoise
