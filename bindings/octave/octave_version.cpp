#include "octave_version.h"
#include "for_clang_tidy.h"

#include <octave/ov-usr-fcn.h>
#include <octave/quit.h>
#include <octave/version.h>

namespace weft::binding {

int first_line_of(const octave_user_function& function) {
#if OCTAVE_MAJOR_VERSION >= 10
  return function.beg_pos().line();
#else
  return function.beginning_line();
#endif
}

// These are of type sig_atomic_t in Octave 7 and 8, and std::atomic in Octave 10.
bool has_pending_signal() { return octave_signal_caught != 0; }
bool has_pending_interrupt() { return octave_interrupt_state > 0; }

// The rest is as Octave 7 behaves. It gives these two messages no identifier, so only their text tells them.

bool is_truncation(const octave::execution_exception& error) {
  if (error.identifier() == truncation_id) return true;
  // Where Octave reads an integer, it catches that error and raises another.
  const std::string message = error.message();
  return message.find("_value (): wrong type argument") != std::string::npos &&
         (message.ends_with("matrix'") || message.ends_with("range'"));
}

bool reports_unsaved_value(const std::string& warning) {
  return warning.find("wrong type argument") != std::string::npos ||
         warning.find("unable to save") != std::string::npos;
}

bool ignores_option(const std::string& function, const std::string& option, int nargout) {
  return (function.starts_with("mov") && option == "omitnan") ||
         (function == "unique" && option == "stable" && nargout > 2);
}

}  // namespace weft::binding
