#include "for_clang_tidy.h"

#include "source_lines.h"

#include <octave/defaults.h>
#include <octave/interpreter.h>

#include <set>

#include "authors.h"

namespace weft::binding {

detail::SourceLocation current_line() {
  // Locations point at these for as long as arrays live.
  static auto& files = *new std::set<std::string>;
  static const std::string stock = octave::config::fcn_file_dir() + "/";
  const std::string package = package_folder() + "/";
  for (const octave::frame_info& frame :
       octave::interpreter::the_interpreter()->get_evaluator().backtrace_info()) {
    const std::string file = frame.file_name().empty() ? frame.fcn_name() : frame.file_name();
    if (frame.line() <= 0 || file.starts_with(stock) || file.starts_with(package)) continue;
    return {files.insert(file).first->c_str(), static_cast<std::uint32_t>(frame.line())};
  }
  return {};
}

}  // namespace weft::binding
