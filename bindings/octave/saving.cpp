#include "saving.h"

#include <octave/Cell.h>
#include <octave/file-ops.h>
#include <octave/load-save.h>
#include <octave/unwind-prot.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>

#include "authors.h"
#include "forwarder.h"

namespace weft::binding {
namespace {

namespace fs = std::filesystem;
using Saving = octave::load_save_system;
using Write = std::function<void(const fs::path&)>;

[[noreturn]] void fail_to_write(const fs::path& file) {
  error("save: could not write '%s'; the disk may be full", file.c_str());
}

/// Octave does not notice a failed write, but one more would fail too.
bool has_room(const fs::path& file) {
  const std::uintmax_t size = fs::file_size(file);
  const bool written = (std::ofstream(file, std::ios::app) << '\n' << std::flush).good();
  fs::resize_file(file, size);
  return written;
}

void append_or_keep(const fs::path& file, const Write& write) {
  const std::uintmax_t size = fs::file_size(file);
  try {
    write(file);
    if (!has_room(file)) fail_to_write(file);
  } catch (...) {
    fs::resize_file(file, size);
    throw;
  }
}

std::optional<fs::path> new_file_in(const fs::path& folder) {
  std::string name = folder / ".save-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) return std::nullopt;
  close(descriptor);
  return name;
}

void replace_or_keep(const fs::path& file, const Write& write) {
  const std::optional<fs::path> beside = new_file_in(file.parent_path());
  const std::optional<fs::path> draft = beside ? beside : new_file_in(fs::temp_directory_path());
  if (!draft) fail_to_write(file);
  const octave::unwind_action discard([&] { unlink(draft->c_str()); });
  write(*draft);
  if (!has_room(*draft)) fail_to_write(file);
  // Renaming cannot fail halfway, but must not part the file from its owner or from its other names.
  struct stat old{};
  if (beside && stat(file.c_str(), &old) == 0 && old.st_nlink == 1 &&
      chown(draft->c_str(), old.st_uid, old.st_gid) == 0 && chmod(draft->c_str(), old.st_mode) == 0 &&
      rename(draft->c_str(), file.c_str()) == 0) {
    return;
  }
  std::ofstream copy(file, std::ios::binary);
  if (!fs::is_empty(*draft)) copy << std::ifstream(*draft, std::ios::binary).rdbuf();
  if (!copy.flush()) fail_to_write(file);
}

/// Octave empties a file before it finds out whether the values can be written.
class Saver final : public Forwarder {
 public:
  using Forwarder::Forwarder;

  octave_value_list execute(octave::tree_evaluator& evaluator, int nargout,
                            const octave_value_list& args) override {
    octave::load_save_format format = Saving::TEXT;
    bool append = false;
    bool as_floats = false;
    bool zipped = false;
    Saving::parse_save_options(interpreter().get_load_save_system().save_default_options(), format, append,
                               as_floats, zipped);
    const string_vector words = args.make_argv();
    const string_vector names = Saving::parse_save_options(words, format, append, as_floats, zipped);

    // The other formats cannot name a type of ours, so they get the values.
    std::optional<HostView> view;
    if (format.type() != Saving::TEXT && format.type() != Saving::BINARY) view.emplace();

    const std::string name = names.empty() ? "-" : names(0);
    const bool mistaken = names.numel() == 1 && name.find_first_of("*?[") != std::string::npos;
    const fs::path file = octave::sys::file_ops::tilde_expand(name);
    if (name == "-" || mistaken || access(file.c_str(), W_OK) != 0 || !fs::is_regular_file(file)) {
      return forward(evaluator, nargout, args);
    }
    const Write write = [&](const fs::path& target) {
      string_vector redirected = words;
      octave_idx_type k = 0;
      while (words(k) != name) ++k;
      redirected(k) = target.native();
      forward(evaluator, 0, Cell(redirected));
    };
    try {
      (append ? append_or_keep : replace_or_keep)(fs::canonical(file), write);
    } catch (const fs::filesystem_error& problem) {
      error("save: could not write '%s': %s", name.c_str(), problem.code().message().c_str());
    }
    return {};
  }
};

}  // namespace

void take_over_save() { Forwarder::install(new Saver("save")); }

}  // namespace weft::binding
