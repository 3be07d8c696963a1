// Through libpng, because stb neither verifies checksums nor writes 16 bits.
#include <png.h>

#include <stdexcept>

#include "denoise/codecs.h"

namespace denoise {
namespace {

// libpng expects its error handler not to return, and holds nothing that unwinding would leak.
[[noreturn]] void throw_png_error(png_structp /*png*/, const char* message) {
  throw std::runtime_error(std::string("PNG error: ") + message);
}
void ignore_png_warning(png_structp /*png*/, const char* /*message*/) {}

struct PngReader {
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, ignore_png_warning);
  png_infop info = png_create_info_struct(png);
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct PngWriter {
  png_structp png =
      png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, ignore_png_warning);
  png_infop info = png_create_info_struct(png);
  ~PngWriter() { png_destroy_write_struct(&png, &info); }
};

}  // namespace

Picture decode_png(std::string_view bytes) {
  const PngReader reader;
  const auto [png, info] = std::pair(reader.png, reader.info);
  png_set_read_fn(png, &bytes, [](png_structp from, png_bytep data, std::size_t size) {
    auto& unread = *static_cast<std::string_view*>(png_get_io_ptr(from));
    if (size > unread.size()) png_error(from, "the file is cut short");
    unread.remove_prefix(unread.copy(reinterpret_cast<char*>(data), size));
  });
  png_read_png(png, info, PNG_TRANSFORM_EXPAND, nullptr);

  const int type = png_get_color_type(png, info);
  Picture picture{.width = static_cast<int>(png_get_image_width(png, info)),
                  .height = static_cast<int>(png_get_image_height(png, info)),
                  .colours = (type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1,
                  .has_alpha = (type & PNG_COLOR_MASK_ALPHA) != 0,
                  .depth = png_get_bit_depth(png, info)};
  picture.samples.reserve(picture.offset(0, picture.height));
  for (int y = 0; y < picture.height; ++y) {
    const png_byte* row = png_get_rows(png, info)[y];
    for (std::size_t k = 0; k < picture.offset(0, 1); ++k) {
      picture.samples.push_back(picture.depth == 16 ? png_get_uint_16(row + 2 * k) : row[k]);
    }
  }
  return picture;
}

std::string encode_png(const Picture& picture) {
  const PngWriter writer;
  const auto [png, info] = std::pair(writer.png, writer.info);
  std::string bytes;
  const auto append = [](png_structp to, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(to))->append(data, data + size);
  };
  png_set_write_fn(png, &bytes, append, [](png_structp /*to*/) {});

  const int type =
      (picture.colours == 3 ? PNG_COLOR_MASK_COLOR : 0) | (picture.has_alpha ? PNG_COLOR_MASK_ALPHA : 0);
  png_set_IHDR(png, info, picture.width, picture.height, picture.depth, type, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  for (int y = 0; y < picture.height; ++y) {
    std::vector<png_byte> row;
    for (std::size_t k = picture.offset(0, y); k < picture.offset(0, y + 1); ++k) {
      if (picture.depth == 16) row.push_back(picture.samples[k] >> 8);
      row.push_back(picture.samples[k] & 0xff);
    }
    png_write_row(png, row.data());
  }
  png_write_end(png, info);
  return bytes;
}

}  // namespace denoise
