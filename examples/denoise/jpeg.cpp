#include <fmt/core.h>
#include <libexif/exif-data.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <stdexcept>

#include "denoise/codecs.h"

namespace denoise {
namespace {

/// From 1, which is upright, to 8.
int read_orientation(const unsigned char* bytes, int size) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(exif_data_new_from_data(bytes, size),
                                                                   exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

Picture turn_upright(const Picture& stored, int orientation) {
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Picture upright = stored;
  if (transposed) std::swap(upright.width, upright.height);
  for (int y = 0; y < stored.height; ++y) {
    for (int x = 0; x < stored.width; ++x) {
      const auto from =
          stored.offset(from_right ? stored.width - 1 - x : x, from_bottom ? stored.height - 1 - y : y);
      const auto to = transposed ? upright.offset(y, x) : upright.offset(x, y);
      std::copy_n(&stored.samples[from], stored.channels(), &upright.samples[to]);
    }
  }
  return upright;
}

}  // namespace

Picture decode_jpeg(std::string_view bytes) {
  if (bytes.size() > std::numeric_limits<int>::max()) throw std::runtime_error("JPEG error: over 2 GiB");
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  const int size = static_cast<int>(bytes.size());
  Picture stored;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(data, size, &stored.width, &stored.height, &stored.colours, 0), stbi_image_free);
  if (!pixels) {
    throw std::runtime_error(fmt::format("JPEG error: the file is cut short, broken or of a rare kind ({})",
                                         stbi_failure_reason()));
  }
  stored.samples.assign(pixels.get(), pixels.get() + stored.offset(0, stored.height));
  return turn_upright(stored, read_orientation(data, size));
}

std::string encode_jpeg(const Picture& picture) {
  const int white = picture.white();
  std::vector<unsigned char> pixels(picture.samples.size());
  std::ranges::transform(picture.samples, pixels.begin(),
                         [&](int sample) { return (sample * 255 + white / 2) / white; });
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  constexpr int quality = 95;
  if (stbi_write_jpg_to_func(append, &bytes, picture.width, picture.height, picture.channels(), pixels.data(),
                             quality) == 0) {
    throw std::runtime_error("JPEG error: the picture cannot be encoded");
  }
  return bytes;
}

}  // namespace denoise
