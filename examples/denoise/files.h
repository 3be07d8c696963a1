// Picture files. Failures are thrown as std::runtime_error, in one line that names the file.
#pragma once
#include <filesystem>

#include "denoise/picture.h"

namespace denoise {

/// Reads a PNG or a JPEG, whatever its name.
[[nodiscard]] Picture read_picture(const std::filesystem::path& path);

/// Whether the extension asks for a JPEG.
[[nodiscard]] bool names_jpeg(const std::filesystem::path& path);

/// Throws now if a picture like this one could not be written there later. Changes nothing.
void check_writable(const std::filesystem::path& path, const Picture& picture);

/// The extension picks the format. An existing file is replaced only once the new one is complete.
void write_picture(const std::filesystem::path& path, const Picture& picture);

}  // namespace denoise
