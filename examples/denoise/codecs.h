// Pictures to and from the bytes of a file. Failures are thrown as std::runtime_error.
#pragma once
#include <string>
#include <string_view>

#include "denoise/picture.h"

namespace denoise {

/// Palettes and depths below 8 bits are expanded, and a transparent colour becomes alpha.
[[nodiscard]] Picture decode_png(std::string_view bytes);
[[nodiscard]] std::string encode_png(const Picture& picture);

/// Turns the picture upright, as its Exif orientation says.
[[nodiscard]] Picture decode_jpeg(std::string_view bytes);
/// Rounds to 8 bits, and ignores alpha.
[[nodiscard]] std::string encode_jpeg(const Picture& picture);

}  // namespace denoise
