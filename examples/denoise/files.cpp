#include "denoise/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "denoise/codecs.h"

namespace fs = std::filesystem;

namespace denoise {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

void require(bool holds, const char* complaint) {
  if (!holds) throw std::runtime_error(complaint);
}

/// For calls that set errno.
void require(bool succeeded) { require(succeeded, std::strerror(errno)); }

/// Runs `action`, and adds the file's name to any error.
template <class Action>
auto on_file(const char* verb, const fs::path& path, const Action& action) {
  std::string reason;
  try {
    return action();
  } catch (const fs::filesystem_error& error) {
    reason = error.code().message();
  } catch (const std::runtime_error& error) {
    reason = error.what();
  }
  throw std::runtime_error(fmt::format("cannot {} '{}': {}", verb, path.string(), reason));
}

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

bool is_opaque(const Picture& picture) {
  if (!picture.has_alpha) return true;
  for (std::size_t alpha = picture.colours; alpha < picture.samples.size(); alpha += picture.channels()) {
    if (picture.samples[alpha] != picture.white()) return false;
  }
  return true;
}

/// A new file beside the one that it will replace. It is removed unless `commit` succeeds.
class Replacement {
 public:
  explicit Replacement(const fs::path& path)
      : target_(fs::weakly_canonical(fs::absolute(path))),
        draft_(target_.parent_path() / fmt::format(".denoise-{}.part", getpid())) {
    if (fs::exists(target_)) {
      require(fs::is_regular_file(target_), "it is not an ordinary file");
      require(access(target_.c_str(), W_OK) == 0);
    }
    file_.reset(std::fopen(draft_.c_str(), "wbx"));
    require(file_ != nullptr);
  }
  ~Replacement() { std::remove(draft_.c_str()); }

  void commit(std::string_view bytes) {
    if (fs::exists(target_)) fs::permissions(draft_, fs::status(target_).permissions());
    require(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size() &&
            std::fflush(file_.get()) == 0 && fsync(fileno(file_.get())) == 0);
    fs::rename(draft_, target_);
  }

 private:
  fs::path target_;
  fs::path draft_;
  File file_;
};

}  // namespace

Picture read_picture(const fs::path& path) {
  return on_file("read", path, [&] {
    const File file(std::fopen(path.c_str(), "rb"));
    require(file != nullptr);
    std::string bytes;
    const auto read_more = [&] {
      std::array<char, 1 << 16> block{};
      bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
      require(std::ferror(file.get()) == 0);
    };
    read_more();
    const bool png = bytes.starts_with("\x89PNG");
    require(png || bytes.starts_with("\xff\xd8"), "it is not a PNG or JPEG picture");
    while (std::feof(file.get()) == 0) read_more();
    return png ? decode_png(bytes) : decode_jpeg(bytes);
  });
}

bool names_jpeg(const fs::path& path) {
  return extension_of(path) == ".jpg" || extension_of(path) == ".jpeg";
}

void check_writable(const fs::path& path, const Picture& picture) {
  on_file("write", path, [&] {
    if (names_jpeg(path)) {
      require(is_opaque(picture), "JPEG cannot hold this picture's transparency; use .png");
      require(std::max(picture.width, picture.height) <= 65500, "JPEG cannot hold so long a side; use .png");
    } else {
      require(extension_of(path) == ".png", "the name must end in .png, .jpg or .jpeg");
    }
    const Replacement trial(path);
  });
}

void write_picture(const fs::path& path, const Picture& picture) {
  check_writable(path, picture);
  on_file("write", path, [&] {
    const std::string bytes = names_jpeg(path) ? encode_jpeg(picture) : encode_png(picture);
    Replacement(path).commit(bytes);
  });
}

}  // namespace denoise
