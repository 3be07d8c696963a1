// Picture files. Failures are thrown as std::runtime_error, in one line that names the file.
#pragma once
#include <filesystem>
#include <string>

#include "denoise/picture.h"

namespace denoise {

/// The contents tell the format, whatever the name.
[[nodiscard]] Picture read_picture(const std::filesystem::path& path);

/// Throws now if a picture like this one could not be written there later. Changes nothing. Returns a
/// sentence on what the format would lose, if anything.
[[nodiscard]] std::string check_writable(const std::filesystem::path& path, const Picture& picture);

/// The extension picks the format. An existing file is replaced only once the new one is complete.
void write_picture(const std::filesystem::path& path, const Picture& picture);

}  // namespace denoise
